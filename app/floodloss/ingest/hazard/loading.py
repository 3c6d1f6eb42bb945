"""Loading a hazard."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from rasterio.windows import Window

from floodloss.columns import STANDARD
from floodloss.db import Database, Row
from floodloss.errors import BadInput
from floodloss.hazards import store, tiles
from floodloss.hazards.grid import TILE
from floodloss.ingest.hazard import files, plausibility
from floodloss.ingest.hazard.cells import HUGE, Codes, Reader
from floodloss.ingest.hazard.levels import Depths
from floodloss.ingest.values import METRES
from floodloss.requests import Name, Progress, Request

MAX_CELLS = 10_000_000_000
WINDOW_WIDTH = 8 * TILE

Unit = Literal["m", "cm", "mm", "ft"]


class LoadHazard(Request):
    name: Name
    unit: Unit
    return_period: Annotated[float, Field(gt=0)] | None = None
    terrain_unit: Unit | None = None
    further: dict[Name, Name] = Field(default_factory=dict)
    """The unit of each further raster, by its quantity: {"velocity": "m/s"}."""
    nodata: tuple[float, ...] = ()
    dry: tuple[float, ...] = ()
    keep: tuple[float, ...] = ()
    nodata_is_dry: bool = False
    max_depth: Annotated[float, Field(gt=0)] | None = None
    crs: str | None = None
    layer: str | None = None
    band: Annotated[int, Field(ge=1)] | None = None
    synthetic: bool = False
    replace: bool = False


def load(
    db: Database,
    path: Path,
    request: LoadHazard,
    progress: Progress,
    terrain: Path | None = None,
    further: Mapping[str, Path] | None = None,
    trusted: bool = False,
) -> Row:
    """Load the files in one transaction. With `terrain`, `path` holds water levels.

    Only `trusted` files, which are the caller's own and no upload, may be of any format.
    """
    further = further or {}
    _check(request, terrain, further)
    codes = Codes(request.nodata, request.dry, request.keep, request.nodata_is_dry)
    with ExitStack() as stack, db.transaction():
        main = files.opened(path, trusted, request.crs, request.layer, request.band)
        water = Reader(stack.enter_context(main), codes, METRES[request.unit])

        def beside(file: Path, codes: Codes, factor: float = 1) -> Reader:
            band = files.opened(file, trusted, None, otherwise=request.crs)
            return Reader(stack.enter_context(band), codes, factor)

        # They count only where there is water, so a gap in one is never dry land.
        with_gaps = replace(codes, nodata_is_dry=False)
        others = {quantity: beside(file, with_gaps) for quantity, file in further.items()}
        depths: Reader | Depths = water
        if terrain:
            # Ground is never dry or wet: where it has one of the codes for dry, it is unknown.
            unknown = (*request.nodata, *(code for code in request.dry if code))
            factor = METRES[request.terrain_unit or request.unit]
            ground = beside(terrain, Codes(unknown, keep=request.keep), factor)
            depths = Depths(water, ground)
        for source in (depths, *others.values()):
            if (cells := source.grid.width * source.grid.height) > MAX_CELLS:
                raise BadInput(f"A raster may have {MAX_CELLS:,} cells, not {cells:,}. Clip it.")

        hazard_id = _create(db, request, terrain)
        census = _store(db, hazard_id, store.DEPTH, "m", path.name, depths, progress)
        water.refuse_codes()
        if isinstance(depths, Depths):
            ground.refuse_codes(may_be_dry=False)
            if depths.flooded_by_zero and 0 not in request.keep:
                raise BadInput(
                    f"{path.name} has a level of exactly 0 in {depths.flooded_by_zero:,} cells "
                    "whose ground is below 0. Add --dry 0 if that means dry, or else --keep 0."
                )
        plausibility.check(census, path.name, request.unit, bool(terrain), request.max_depth)
        for quantity, reader in others.items():
            unit = request.further[quantity]
            _store(db, hazard_id, quantity, unit, reader.band.file, reader, progress)
            reader.refuse_codes()
            reader.refuse_negatives()
        summary = store.describe(db, request.name)
    return summary | {"notes": _notes(summary, request)}


def _check(request: LoadHazard, terrain: Path | None, further: Mapping[str, Path]) -> None:
    if request.terrain_unit and not terrain:
        raise BadInput("--terrain-unit needs --terrain.")
    if further.keys() != request.further.keys():
        raise BadInput("Each further raster needs both a unit and a file.")
    if taken := sorted(further.keys() & STANDARD.keys()):
        raise BadInput(f"{taken[0]} is a standard column. Give that further raster another name.")
    said = [*set(request.nodata), *set(request.dry), *set(request.keep)]
    if twice := [code for code in said if said.count(code) > 1]:
        raise BadInput(f"Give {twice[0]:g} to only one of --nodata, --dry and --keep.")


def _create(db: Database, request: LoadHazard, terrain: Path | None) -> int:
    db.reserve("hazard", request.name)
    if request.replace and db.first("hazards.lock", name=request.name):
        store.delete(db, request.name)
    about = request.model_dump(include={"name", "return_period", "synthetic"})
    settings = request.model_dump(exclude={*about, "replace"}, exclude_defaults=True)
    settings |= {"terrain": terrain.name} if terrain else {}
    if not (created := db.first("hazards.create", **about, settings=settings)):
        raise BadInput(f"A hazard named {request.name!r} exists. To swap it, add --replace.")
    return int(created["id"])


def _store(
    db: Database,
    hazard_id: int,
    quantity: str,
    unit: str,
    file: str,
    source: Reader | Depths,
    progress: Progress,
) -> plausibility.Census:
    grid, census = source.grid, plausibility.Census()
    about = {"hazard_id": hazard_id, "quantity": quantity, "unit": unit, "source": file}
    place = vars(grid) | {"transform": list(grid.transform)}
    raster_id = db.one("hazards.add_raster", **about, **place)["id"]
    for top in range(0, grid.height, TILE):
        progress(f"reading {file}: {top / grid.height:.0%}")
        for left in range(0, grid.width, WINDOW_WIDTH):
            size = min(WINDOW_WIDTH, grid.width - left), min(TILE, grid.height - top)
            values = source.read(Window(left, top, *size))
            if values.any():
                cells = values.clip(0, HUGE).round(tiles.DIGITS).astype(np.float32)
                census.add(cells)
                tiles.write(db, raster_id, grid, top, left, cells)
    if census.no_data_cells == grid.width * grid.height:
        remedy = " If that means dry, add --nodata-is-dry." * (quantity == store.DEPTH)
        raise BadInput(f"{file} gives no data in any cell.{remedy}")
    db.run("hazards.count_cells", id=raster_id, **vars(census))
    return census


def _notes(summary: Row, request: LoadHazard) -> list[str]:
    notes = []
    if not summary["wet_cells"]:
        notes.append("No cell is wet.")
    if summary["no_data_cells"] and not request.nodata_is_dry:
        notes.append(
            "Buildings on cells with no data get no loss, not a loss of 0. If this map leaves dry "
            "land empty, load it again with --nodata-is-dry --replace."
        )
    return notes
