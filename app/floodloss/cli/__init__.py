"""The command line. Each command parses, calls one operation and renders.

Commands import what they need when they run, so that `--help` is quick.
"""

import sys
from collections.abc import Callable

import typer

from floodloss import __version__
from floodloss.cli import (
    assessments,
    backups,
    building_attributes,
    buildings,
    corrections,
    curves,
    datasets,
    demo,
    hazards,
    jobs,
    logins,
    match,
    models,
    processes,
    regions,
    report,
    sql,
    stack,
    studies,
    surveys,
    tokens,
)
from floodloss.cli.options import group
from floodloss.cli.output import print_error, use_utf8
from floodloss.errors import BadInput, Failure

app = group("Learn flood damage from surveys and building footprints. Try `floodloss demo`.")
load = group("Load a file: buildings, a survey, a hazard, regions, attributes or corrections.")
load.command("buildings")(buildings.load)
load.command("survey")(surveys.load)
load.command("regions")(regions.load)
load.command("hazard")(hazards.load)
load.command("attributes")(building_attributes.load)
load.command("corrections")(corrections.load)


def _add(panel: str, *commands: Callable[..., None]) -> None:
    for command in commands:
        app.command(rich_help_panel=panel)(command)


_add("Work", demo.demo, match.match, assessments.assess, sql.sql, report.report)
_add("Work", models.train, models.predict, models.recalibrate)
_add("The local stack", stack.up, stack.down, stack.status, stack.doctor)
_add("Deployment", processes.serve, processes.worker, processes.migrate)
_add("Deployment", backups.backup, backups.restore)
for name, subcommands in {
    "load": load,
    "buildings": buildings.app,
    "survey": surveys.app,
    "regions": regions.app,
    "corrections": corrections.app,
    "dataset": datasets.app,
    "study": studies.app,
    "models": models.app,
    "hazard": hazards.app,
    "assessment": assessments.app,
    "curves": curves.app,
    "jobs": jobs.app,
}.items():
    app.add_typer(subcommands, name=name, rich_help_panel="Work")
app.add_typer(logins.app, name="login", rich_help_panel="Deployment")
app.add_typer(tokens.app, name="token", rich_help_panel="Deployment")


@app.callback(invoke_without_command=True)
def _root(version: bool = typer.Option(False, "--version", help="Print the version.")) -> None:
    if version:
        print(__version__)
        raise typer.Exit


def main() -> None:
    use_utf8()
    try:
        app(prog_name="floodloss")
    except Exception as error:
        failure = _as_failure(error)
        print_error(str(failure))
        sys.exit(2 if isinstance(failure, BadInput) else 1)


def _as_failure(error: Exception) -> Failure:
    """Faults of the surroundings get one line too. Any other is a bug, and keeps its traceback."""
    import psycopg

    if isinstance(error, Failure):
        return error
    if isinstance(error, psycopg.Error):
        cause = error.diag.message_primary or " ".join(str(error).split())
        return Failure(f"The database says: {cause}\nTry `floodloss doctor`.")
    if isinstance(error, OSError):
        return Failure(str(error))
    raise error
