"""Getting results out: exports of SQL queries."""
