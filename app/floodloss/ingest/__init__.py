"""From files to tables: buildings, surveys, flood maps, regions and building attributes."""
