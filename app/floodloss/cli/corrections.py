"""load corrections, and corrections export, list and delete."""

from pathlib import Path
from typing import Annotated

import typer

from floodloss.cli.options import Crs, File, Json, Layer, database, group
from floodloss.cli.output import done, show

app = group("Review a match in QGIS, and manage your corrections of it.")


def load(
    file: File,
    survey: Annotated[str, typer.Option(help="The survey whose match they correct.")],
    sheet: Annotated[str | None, typer.Option(help="The sheet of a workbook.")] = None,
    decimal: Annotated[str | None, typer.Option(help="The decimal mark: . or ,")] = None,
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
    survey: str,
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False, help="A .gpkg file.")],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the file.")] = False,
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
def list_(survey: str, json: Json = False) -> None:
    """List a survey's corrections."""
    with database() as db:
        show(db.rows("corrections.list", survey=db.named("surveys", "survey", survey)["id"]), json)


@app.command()
def delete(
    survey: str,
    record_ids: Annotated[list[str] | None, typer.Argument(help="The records.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Of every record.")] = False,
    json: Json = False,
) -> None:
    """Delete corrections."""
    from floodloss.matching import corrections

    if bool(record_ids) == everything:
        raise typer.BadParameter("Give either record ids or --all.")
    with database() as db:
        count = corrections.delete(db, survey, record_ids or None)
    done(f"Deleted {count:,} corrections. Match the survey again.", json, deleted=count)
