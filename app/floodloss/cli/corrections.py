"""load corrections, and corrections export, list and delete."""

from pathlib import Path
from typing import Annotated

import typer

from floodloss.cli.options import (
    Crs,
    Decimal,
    File,
    Json,
    Layer,
    Overwrite,
    Sheet,
    Survey,
    database,
    output_option,
)
from floodloss.cli.output import done, show
from floodloss.cli.usage import App
from floodloss.errors import BadInput

app = App("Review a match in QGIS, and manage your corrections of it.")


def load(
    file: File,
    survey: Annotated[str, typer.Option(help="The survey whose match they correct.")],
    sheet: Sheet = None,
    decimal: Decimal = None,
    crs: Crs = None,
    layer: Layer = None,
    json: Json = False,
) -> None:
    """Load an edited export, or a table of record_id with source_id, lon and lat, or exclude."""
    from floodloss.matching import corrections

    request = corrections.LoadCorrections.of(
        survey=survey, sheet=sheet, decimal=decimal, crs=crs, layer=layer
    )
    with database() as db:
        counts = corrections.load(db, file, request)
    done(
        f"{survey}: {counts['buildings']:,} buildings, {counts['positions']:,} positions and "
        f"{counts['exclusions']:,} exclusions stored; {counts['unchanged']:,} rows change nothing. "
        "Match the survey again to apply them.",
        json,
        **counts,
    )


@app.command()
def export(
    survey: Survey,
    output: Annotated[Path, output_option("A .gpkg file.")],
    replace: Overwrite = False,
    json: Json = False,
) -> None:
    """Write the unmatched and doubtful records, with their addresses, for editing in QGIS."""
    from floodloss.matching import review

    with database() as db:
        counts = review.export(db, survey, output, replace)
    done(
        f"Wrote {counts['unmatched']:,} unmatched and {counts['doubtful']:,} doubtful records to "
        f"{output}. It holds people's addresses.",
        json,
        **counts,
    )


@app.command("list")
def list_(survey: Survey, json: Json = False) -> None:
    """List a survey's corrections."""
    with database() as db:
        show(db.rows("corrections.list", survey=db.named("surveys", "survey", survey)["id"]), json)


@app.command()
def delete(
    survey: Survey,
    record_ids: Annotated[
        list[str] | None, typer.Argument(metavar="RECORD...", help="Their record ids.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Delete all of the survey's corrections.")
    ] = False,
    json: Json = False,
) -> None:
    """Delete corrections."""
    from floodloss.matching import corrections

    if bool(record_ids) == everything:
        raise BadInput("Give either record ids or --all.")
    with database() as db:
        count = corrections.delete(db, survey, record_ids or None)
    done(f"Deleted {count:,} corrections. Match the survey again.", json, deleted=count)
