"""load regions, and the commands for regions."""

from typing import Annotated

import typer

from floodloss.cli.options import Crs, File, Json, Layer, Name, Replace, database
from floodloss.cli.output import done, progress, show
from floodloss.cli.usage import App

app = App("List and delete regions.")


def load(
    file: File,
    name_column: Annotated[str, typer.Option(help="The column that holds the regions' names.")],
    crs: Crs = None,
    layer: Layer = None,
    replace: Replace = False,
    json: Json = False,
) -> None:
    """Load named polygons, which may nest. Observations are assigned to those they lie in."""
    from floodloss.ingest import regions

    request = regions.LoadRegions.of(name_column=name_column, crs=crs, layer=layer, replace=replace)
    with database() as db, progress() as report:
        loaded = regions.load(db, file, request, report)
    show(loaded, json)


@app.command("list")
def list_(json: Json = False) -> None:
    """List the regions, with the number of observations in each."""
    with database() as db:
        show(db.rows("regions.list"), json)


@app.command()
def delete(name: Name, json: Json = False) -> None:
    """Delete a region. Datasets keep the regions that they were made with."""
    from floodloss.ingest import regions

    with database() as db:
        regions.delete(db, name)
    done(f"Deleted region {name!r}.", json, deleted=name)
