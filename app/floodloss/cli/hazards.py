"""load hazard, and the commands for hazards."""

import re
from pathlib import Path
from typing import Annotated

import typer

from floodloss.cli.options import Crs, Json, Layer, Name, NameOption, Replace, Synthetic, database
from floodloss.cli.output import Row, done, label, notes, progress, say, show, table
from floodloss.cli.usage import App
from floodloss.errors import BadInput

app = App("List, show and delete flood maps.")


def load(
    file: Annotated[Path, typer.Argument(exists=True, help="The raster to read.")],
    name: NameOption,
    unit: Annotated[
        str, typer.Option(help="The unit of the depths or water levels: m, cm, mm or ft.")
    ],
    return_period: Annotated[
        float | None,
        typer.Option(metavar="YEARS", help="Such as 100. Expected annual damage needs it."),
    ] = None,
    terrain: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            exists=True,
            help="Ground heights, for a map that holds water levels and not depths.",
        ),
    ] = None,
    terrain_unit: Annotated[
        str | None, typer.Option(help="The terrain's unit, if it differs from --unit.")
    ] = None,
    further: Annotated[
        list[str] | None,
        typer.Option(
            "--raster", metavar="NAME:UNIT=FILE", help="A further predictor: velocity:m/s=v.tif."
        ),
    ] = None,
    nodata: Annotated[
        list[float] | None, typer.Option(metavar="VALUE", help="A cell value that means unknown.")
    ] = None,
    dry: Annotated[
        list[float] | None, typer.Option(metavar="VALUE", help="A cell value that means dry.")
    ] = None,
    keep: Annotated[
        list[float] | None,
        typer.Option(metavar="VALUE", help="A real cell value that looks like a no-data code."),
    ] = None,
    nodata_is_dry: Annotated[
        bool, typer.Option("--nodata-is-dry", help="The map leaves dry land empty.")
    ] = False,
    max_depth: Annotated[
        float | None,
        typer.Option(
            metavar="METRES", help="Accept depths up to this, however unlikely they look."
        ),
    ] = None,
    crs: Crs = None,
    layer: Layer = None,
    band: Annotated[
        int | None, typer.Option(metavar="N", help="The band to read, if it has several.")
    ] = None,
    replace: Replace = False,
    synthetic: Synthetic = False,
    json: Json = False,
) -> None:
    """Load a flood map: any raster that GDAL reads, of depths or of water levels."""
    from floodloss.ingest.hazard import loading

    rasters = [_further(given) for given in further or ()]
    if len({quantity for quantity, _, _ in rasters}) < len(rasters):
        raise BadInput("Two further rasters have the same name.")
    request = loading.LoadHazard.of(
        name=name,
        unit=unit,
        return_period=return_period,
        terrain_unit=terrain_unit,
        further={quantity: its_unit for quantity, its_unit, _ in rasters},
        nodata=nodata or (),
        dry=dry or (),
        keep=keep or (),
        nodata_is_dry=nodata_is_dry,
        max_depth=max_depth,
        crs=crs,
        layer=layer,
        band=band,
        replace=replace,
        synthetic=synthetic,
    )
    paths = {quantity: path for quantity, _, path in rasters}
    with database() as db, progress() as report:
        summary = loading.load(db, file, request, report, terrain, paths, trusted=True)
    show(summary, json, _render)


@app.command("list")
def list_(json: Json = False) -> None:
    """List the flood maps."""
    with database() as db:
        show(db.rows("hazards.list"), json)


@app.command("show")
def show_(name: Name, json: Json = False) -> None:
    """Show a flood map's cells, and how it was read."""
    from floodloss.hazards import store

    with database() as db:
        show(store.describe(db, name), json, _render)


@app.command()
def delete(name: Name, json: Json = False) -> None:
    """Delete a flood map that no assessment rests on."""
    from floodloss.hazards import store

    with database() as db:
        store.delete(db, name)
    done(f"Deleted hazard {name!r}.", json, deleted=name)


def _further(given: str) -> tuple[str, str, Path]:
    if not (parts := re.fullmatch(r"([^:=]+):([^=]+)=(.+)", given)):
        raise BadInput(f"--raster takes NAME:UNIT=FILE, as in velocity:m/s=v.tif, not {given!r}.")
    return parts[1], parts[2], Path(parts[3]).expanduser()


def _render(hazard: Row) -> None:
    years = f", return period {hazard['return_period']:g} years" if hazard["return_period"] else ""
    say(f"{hazard['name']}{label(hazard)}: {hazard['width']:,} × {hazard['height']:,} cells{years}")
    say("")
    table([hazard], ["wet_cells", "dry_cells", "no_data_cells", "max_depth_m", "stored_bytes"])
    say("", "Read with: " + ", ".join(f"{key} {v}" for key, v in hazard["settings"].items()))
    notes(hazard)
