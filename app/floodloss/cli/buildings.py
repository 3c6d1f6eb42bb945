"""load buildings, and the commands for building collections."""

from typing import Annotated

import typer

from floodloss.cli.options import (
    Crs,
    File,
    Json,
    Layer,
    Name,
    NameOption,
    Replace,
    Synthetic,
    database,
)
from floodloss.cli.output import Row, done, label, notes, progress, say, show, table
from floodloss.cli.usage import App
from floodloss.errors import BadInput

app = App("List, show and delete building collections.")


def load(
    file: File,
    name: NameOption,
    residential: Annotated[
        str,
        typer.Option(
            metavar="RULE",
            help="How homes are told from other buildings: `default` goes by the tag, then size, "
            "then land use; `landuse` only by whether it lies in landuse=residential.",
            show_default=False,
        ),
    ] = "default",
    bbox: Annotated[
        str | None,
        typer.Option(
            metavar="W,S,E,N", help="Load only this box, in degrees: west,south,east,north."
        ),
    ] = None,
    region: Annotated[str | None, typer.Option(help="Load only this loaded region.")] = None,
    crs: Crs = None,
    layer: Layer = None,
    id_column: Annotated[str | None, typer.Option(help="The column of unique ids.")] = None,
    replace: Replace = False,
    synthetic: Synthetic = False,
    json: Json = False,
) -> None:
    """Load and measure footprints: OpenStreetMap, GeoPackage, Shapefile, GeoJSON and others."""
    from floodloss.ingest import buildings

    if bbox and bbox.count(",") != 3:
        raise BadInput("--bbox takes four numbers, west,south,east,north, as in 6.0,50.7,6.2,50.9.")
    request = buildings.LoadBuildings.of(
        name=name,
        residential=residential,
        bbox=bbox.split(",") if bbox else None,
        region=region,
        crs=crs,
        layer=layer,
        id_column=id_column,
        replace=replace,
        synthetic=synthetic,
    )
    with database() as db, progress() as report:
        summary = buildings.load(db, file, request, report)
    show(summary, json, _render)


@app.command("list")
def list_(json: Json = False) -> None:
    """List the collections."""
    with database() as db:
        show(db.rows("buildings.list"), json)


@app.command("show")
def show_(name: Name, json: Json = False) -> None:
    """Show how a collection's buildings are classed, and what was rejected."""
    from floodloss.ingest import buildings

    with database() as db:
        show(buildings.describe(db, name), json, _render)


@app.command()
def delete(name: Name, json: Json = False) -> None:
    """Delete a collection that no survey is matched to."""
    from floodloss.ingest import buildings

    with database() as db:
        buildings.delete(db, name)
    done(f"Deleted buildings {name!r}.", json, deleted=name)


def _render(summary: Row) -> None:
    say(f"{summary['name']}{label(summary)}: {summary['buildings']:,} buildings", "")
    unknown = {"residential": "unknown"}
    table([row | unknown if row["rule"] is None else row for row in summary["classes"]])
    if summary["rejected"]:
        say("", f"{summary['rejected']:,} objects were rejected (see report.rejected_buildings):")
        table(summary["reasons"])
    notes(summary)
