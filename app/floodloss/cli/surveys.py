"""load survey, and the commands for surveys."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from floodloss.cli.options import (
    Crs,
    Decimal,
    DepthUnit,
    File,
    Json,
    Layer,
    MappingFile,
    Name,
    NameOption,
    Replace,
    Sheet,
    Synthetic,
    database,
)
from floodloss.cli.output import Row, done, label, notes, progress, say, show, table
from floodloss.cli.usage import App
from floodloss.errors import BadInput

app = App("List, show and delete surveys.")


def load(
    file: File,
    name: NameOption,
    mapping: MappingFile = None,
    preset: Annotated[str | None, typer.Option(help="nfip, for FEMA's insurance claims.")] = None,
    depth_unit: DepthUnit = None,
    depth_from: Annotated[
        str | None,
        typer.Option(
            metavar="HAZARD",
            help="A loaded flood map, to give depths to records that have only a position.",
        ),
    ] = None,
    depth_under: Annotated[
        str | None,
        typer.Option(
            metavar="BUILDINGS", help="With --depth-from: the deepest water under these buildings."
        ),
    ] = None,
    depth_at_point: Annotated[
        bool,
        typer.Option("--depth-at-point", help="With --depth-from: the water at each position."),
    ] = False,
    loss_unit: Annotated[
        str | None, typer.Option(help="The loss ratios' unit: ratio or percent.")
    ] = None,
    decimal: Decimal = None,
    sheet: Sheet = None,
    crs: Crs = None,
    layer: Layer = None,
    replace: Replace = False,
    append: Annotated[bool, typer.Option("--append", help="Add records to the survey.")] = False,
    correct: Annotated[
        bool, typer.Option("--correct", help="Change the survey's records, by record_id.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show how each column is read, and store nothing.")
    ] = False,
    write_mapping: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            dir_okay=False,
            help="Also write how the columns are read, to edit and give to --mapping.",
        ),
    ] = None,
    synthetic: Synthetic = False,
    json: Json = False,
) -> None:
    """Load damage records: CSV, TSV, xlsx, ods, Parquet, or a file of points.

    A record needs a depth (depth_m, depth_cm, depth_ft) and a loss (loss_ratio, or loss and value).
    To be matched to a building it needs lon and lat, or an address. Other columns are kept as
    possible predictors. If your headers differ, start with --write-mapping.
    """
    from floodloss.ingest.survey import surveys
    from floodloss.ingest.survey.mapping import Mapping

    modes = [
        m for m, on in {"replace": replace, "append": append, "correct": correct}.items() if on
    ]
    if len(modes) > 1:
        raise BadInput("Choose one of --replace, --append and --correct.")
    if write_mapping and (preset or write_mapping.exists()):
        raise BadInput("--write-mapping needs the name of a new file, and no --preset.")
    options = {"depth_unit": depth_unit, "loss_unit": loss_unit, "decimal": decimal}
    options |= {"sheet": sheet, "crs": crs, "layer": layer}
    request = surveys.LoadSurvey.of(
        name=name,
        mapping=Mapping.combined(mapping, **options),
        preset=preset,
        depth_from=depth_from,
        depth_under=depth_under,
        depth_at_point=depth_at_point,
        mode=modes[0] if modes else "new",
        synthetic=synthetic,
        dry_run=dry_run,
    )

    def keep_draft(text: str) -> None:
        if write_mapping:
            write_mapping.write_text(text, encoding="utf-8")
            print(f"Wrote {write_mapping}. Edit it, and pass it as --mapping.", file=sys.stderr)

    with database() as db, progress() as report:
        summary = surveys.load(db, file, request, report, keep_draft)
    show(summary, json, _render)


@app.command("list")
def list_(json: Json = False) -> None:
    """List the surveys."""
    with database() as db:
        show(db.rows("surveys.list"), json)


@app.command("show")
def show_(name: Name, json: Json = False) -> None:
    """Show a survey's attributes, and how many records each step kept."""
    from floodloss.ingest.survey import surveys

    with database() as db:
        show(surveys.describe(db, name), json, _render)


@app.command("set-aside")
def set_aside(name: Name, json: Json = False) -> None:
    """List the rows that were not loaded, as they were typed, each with the reason."""
    with database() as db:
        show(db.rows("surveys.set_aside", id=db.named("surveys", "survey", name)["id"]), json)


@app.command()
def delete(name: Name, json: Json = False) -> None:
    """Delete a survey. Datasets made from it stay."""
    from floodloss.ingest.survey import surveys

    with database() as db:
        surveys.delete(db, name)
    done(f"Deleted survey {name!r}.", json, deleted=name)


def _render(summary: Row) -> None:
    counts = f"{summary['observations']:,} observations, {summary['set_aside']:,} set aside"
    say(f"{summary['name']}{label(summary)}: {counts}", "")
    if summary["columns"]:
        table(summary["columns"])
        say("")
    table(summary["funnel"])
    notes(summary)
    if summary.get("dry_run"):
        say("", "This was a dry run: nothing was stored.")
    elif summary["set_aside"]:
        command = f"floodloss survey set-aside {shlex.quote(summary['name'])}"
        say("", f"`{command}` lists the rows that were set aside.")
