"""load attributes."""

from typing import Annotated

import typer

from floodloss.cli.options import (
    Buffer,
    Buildings,
    Crs,
    Decimal,
    File,
    Json,
    Layer,
    MappingFile,
    Sheet,
    database,
)
from floodloss.cli.output import Row, progress, say, show, table

LISTED_ROWS = 20


def load(
    file: File,
    buildings: Buildings,
    key: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN", help="The file's column of building ids.", show_default="source_id"
        ),
    ] = None,
    on: Annotated[
        str | None,
        typer.Option(
            metavar="ATTRIBUTE", help="Join on this attribute of the buildings, not on their ids."
        ),
    ] = None,
    buffer_m: Buffer = 5,
    mapping: MappingFile = None,
    decimal: Decimal = None,
    sheet: Sheet = None,
    crs: Crs = None,
    layer: Layer = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite values that the buildings have now.")
    ] = False,
    json: Json = False,
) -> None:
    """Join storeys, floor heights or values to buildings, from a table or a file of points."""
    from floodloss.ingest import building_attributes
    from floodloss.ingest.survey.mapping import Mapping

    request = building_attributes.LoadAttributes.of(
        buildings=buildings,
        mapping=Mapping.combined(mapping, decimal=decimal, sheet=sheet, crs=crs, layer=layer),
        key=key,
        on=on,
        buffer_m=buffer_m,
        replace=replace,
    )
    with database() as db, progress() as report:
        summary = building_attributes.load(db, file, request, report)
    show(summary, json, _render)


def _render(summary: Row) -> None:
    say(f"{summary['buildings']:,} buildings were given: {', '.join(summary['attributes'])}")
    if aside := summary["set_aside"]:
        say("", f"{len(aside):,} of {summary['rows']:,} rows were set aside:")
        table(aside[:LISTED_ROWS])
        if len(aside) > LISTED_ROWS:
            say("… and more. --json lists them all.")
