"""Jobs: rows in PostgreSQL, run in stages of leased units. Redis only wakes the workers."""
