"""A raster's cells in the database. Above 0 is wet, 0 is dry, and NaN is no data."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from psycopg.rows import tuple_row

from floodloss.db import Database
from floodloss.db.queries import query
from floodloss.hazards.grid import TILE, Grid

DIGITS = 5  # Cells are float32, in which 35 cm is not quite 0.35 m.
FETCHED_AT_ONCE = 64
CODEC = pa.Codec("zstd", compression_level=1)

Cells = NDArray[np.float32]


def write(db: Database, raster_id: int, grid: Grid, top: int, left: int, cells: Cells) -> None:
    """Store a window that is one tile high, and starts at a tile's corner."""
    first = top // TILE * grid.tiles_across + left // TILE
    rows = [
        (raster_id, number, None if np.isnan(tile).all() else _packed(tile))
        for number, start in enumerate(range(0, cells.shape[1], TILE), start=first)
        if (tile := cells[:, start : start + TILE]).any()
    ]
    if rows:
        with db.cursor().copy(query("hazards.copy_tiles")) as copy:
            copy.set_types(["bigint", "integer", "bytea"])
            for row in rows:
                copy.write_row(row)


def read(db: Database, raster_id: int, grid: Grid, numbers: list[int]) -> Iterator[Cells]:
    """The tiles, in the order asked for, with few in memory at a time."""
    for start in range(0, len(numbers), FETCHED_AT_ONCE):
        wanted = numbers[start : start + FETCHED_AT_ONCE]
        with db.cursor(row_factory=tuple_row).copy(
            query("hazards.tiles"), {"id": raster_id, "numbers": wanted}
        ) as copy:
            copy.set_types(["integer", "bytea"])
            stored = {row[0]: row[1] for row in copy.rows()}
        for number in wanted:
            row, column = divmod(number, grid.tiles_across)
            shape = min(TILE, grid.height - row * TILE), min(TILE, grid.width - column * TILE)
            if packed := stored.get(number):
                yield _unpacked(packed, shape)
            else:
                yield np.full(shape, np.nan if number in stored else 0, np.float32)


def _packed(tile: Cells) -> bytes:
    """Neighbours share their high bytes, so these compress better side by side."""
    planes = np.ascontiguousarray(tile, "<f4").view(np.uint8).reshape(-1, 4).T
    packed: bytes = CODEC.compress(planes.tobytes(), asbytes=True)
    return packed


def _unpacked(packed: bytes, shape: tuple[int, int]) -> Cells:
    planes = np.frombuffer(CODEC.decompress(packed, 4 * shape[0] * shape[1]), np.uint8)
    return np.stack(list(planes.reshape(4, -1)), axis=1).view("<f4").reshape(shape)
