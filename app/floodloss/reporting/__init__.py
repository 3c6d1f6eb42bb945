"""Getting results out: exports of SQL queries, and the charts and page of a study."""
