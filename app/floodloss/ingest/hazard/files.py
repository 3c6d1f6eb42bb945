"""Opening one band of a raster file."""

import math
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import rasterio
from rasterio.errors import NotGeoreferencedWarning, RasterioError
from rasterio.io import DatasetReader

from floodloss.errors import BadInput, unknown
from floodloss.hazards.grid import Grid
from floodloss.ingest.hazard import text_grids
from floodloss.ingest.vectors import parse_crs

# Most other formats can name further files or URLs for GDAL to read.
SELF_CONTAINED = ["GTiff", "AAIGrid"]
NO_SIDECARS = {"GDAL_DISABLE_READDIR_ON_OPEN": "EMPTY_DIR", "GDAL_PAM_ENABLED": "NO"}
CACHE_BYTES = 64 * 2**20
MAX_BLOCK_CELLS = 100_000_000


@dataclass(frozen=True)
class Band:
    file: str
    dataset: Any
    index: int
    grid: Grid


@contextmanager
def opened(
    path: Path,
    trusted: bool,
    crs: str | None,
    layer: str | None = None,
    band: int | None = None,
    otherwise: str | None = None,
) -> Iterator[Band]:
    """Unless the file is `trusted`, nothing but the file itself is read.

    `crs` overrules the file's CRS, and `otherwise` stands in where it declares none.
    """
    with ExitStack() as stack:
        settings = text_grids.AS_FLOATS | ({} if trusted else NO_SIDECARS)
        stack.enter_context(rasterio.Env(GDAL_CACHEMAX=CACHE_BYTES, **settings))
        source = stack.enter_context(text_grids.readable(path.absolute(), with_sidecars=trusted))
        dataset = stack.enter_context(_open(str(source), path.name, trusted))
        _check_texts(dataset, {path.resolve()})
        layers = {name.rpartition(":")[2].strip("/"): name for name in dataset.subdatasets}
        if layer:
            if layer not in layers:
                raise unknown("layer", layer, layers)
            dataset = stack.enter_context(_open(layers[layer], path.name, trusted))
        elif len(layers) > 1 or not dataset.count:
            raise BadInput(f"{path.name} has layers {', '.join(layers)}. Choose with --layer.")
        index = _band(dataset, path.name, band)
        if math.prod(dataset.block_shapes[index - 1]) > MAX_BLOCK_CELLS:
            raise BadInput(
                f"{path.name} is stored in blocks of over {MAX_BLOCK_CELLS:,} cells, so it cannot "
                "be read by window. Save it as a tiled GeoTIFF."
            )
        declared = dataset.crs and dataset.crs.to_wkt(version="WKT2_2019")
        yield Band(
            path.name, dataset, index, _grid(dataset, path.name, crs or declared or otherwise)
        )


def _open(source: str, name: str, trusted: bool) -> Any:
    try:
        dataset = _quietly(source, None if trusted else SELF_CONTAINED)
    except RasterioError as error:
        kind = (
            "raster that GDAL reads" if trusted else "GeoTIFF or ASCII grid, as an upload must be"
        )
        raise BadInput(f"{name} is no {kind}: {str(error).replace(source, name)}") from error
    # GDAL would open the file that this tag names as soon as it looks for a mask.
    if not trusted and dataset.get_tag_item("OVERVIEW_FILE", "OVERVIEWS"):
        dataset.close()
        raise BadInput(f"{name} refers to another file, for its overviews. Save it without them.")
    return dataset


def _check_texts(dataset: Any, seen: set[Path]) -> None:
    """An XYZ file, and the text files that a VRT is made of, however deep."""
    if dataset.driver == "XYZ":
        text_grids.check_points(Path(dataset.name))
    for name in dataset.files if dataset.driver == "VRT" else ():
        if (part := Path(name).resolve()).is_file() and part not in seen:
            seen.add(part)
            text_grids.check_grid(part)
            with suppress(RasterioError), _quietly(name, ["VRT", "XYZ"]) as inner:
                _check_texts(inner, seen)


def _quietly(source: str, drivers: list[str] | None) -> Any:
    with warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning):
        return DatasetReader(source, driver=drivers)


def _band(dataset: Any, name: str, band: int | None) -> int:
    kinds = [kind.name for kind in dataset.colorinterp]
    if band is None and kinds[:3] == ["red", "green", "blue"]:
        raise BadInput(f"{name} is a picture, with colours in place of values. Export raw data.")
    if band is None and len(kinds) - kinds.count("alpha") > 1:
        raise BadInput(f"{name} has {dataset.count} bands. Choose with --band.")
    if (band := band or 1) > dataset.count:
        raise BadInput(f"{name} has no band {band}: it has {dataset.count}.")
    if dataset.dtypes[band - 1].startswith("complex"):
        raise BadInput(f"{name} holds complex numbers, which cannot be depths or levels.")
    return band


def _grid(dataset: Any, name: str, crs: str | None) -> Grid:
    if dataset.transform.is_identity or dataset.transform.is_degenerate:
        raise BadInput(f"{name} does not say where its cells lie. Georeference it.")
    system = parse_crs(crs, name)
    grid = Grid(system.to_wkt(), tuple(dataset.transform)[:6], dataset.width, dataset.height)
    if not (system.is_projected or system.is_geographic) or not grid.cell_m2() > 0:
        raise BadInput(
            f"Coordinates such as ({dataset.transform.c:.10g}, {dataset.transform.f:.10g}) of "
            f"{name} are not on Earth in {system.name}. Name the right CRS with --crs."
        )
    return grid
