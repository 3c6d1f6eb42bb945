"""Getting results out: exports of SQL queries, charts, and the pages of reports."""
