"""Alembic migrations: tables, indexes and constraints."""
