"""From files to tables: buildings, surveys, regions and building attributes."""
