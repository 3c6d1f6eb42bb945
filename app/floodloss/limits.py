"""How large an input may be. docs/limits.md states each of these."""

from floodloss.errors import BadInput

TABLE_BYTES = 4_000_000_000
ROWS = 5_000_000
COLUMNS = 1_000
CELLS = 300_000_000
SHEET_CELLS = 50_000_000  # A workbook is held in memory with all its empty cells.
LEVELS = 10_000
VERTICES = 20_000
STUDY_UNITS = 200_000
STUDY_FITS = 5_000_000
TRANSFERS = 250_000


def check(subject: str, count: int, most: int, things: str, remedy: str) -> None:
    """
    >>> check("a.csv", 1001, 1000, "columns", "Delete some.")
    Traceback (most recent call last):
    floodloss.errors.BadInput: a.csv is past the limit of 1,000 columns. Delete some.
    """
    if count > most:
        raise BadInput(f"{subject} is past the limit of {most:,} {things}. {remedy}")


def check_table(subject: str, rows: int, columns: int) -> None:
    check(subject, columns, COLUMNS, "columns", "Leave out those that are not needed.")
    check(subject, rows, ROWS, "rows", "Use a part of it.")
    check(subject, rows * columns, CELLS, "cells", "Use fewer of its rows or columns.")
