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
from floodloss.cli.output import print_error, set_up
from floodloss.cli.usage import App
from floodloss.errors import BadInput, Failure

app = App(
    "Learn flood damage from surveys and building footprints, and apply it to flood maps.\n\n"
    "Try `floodloss demo`. Add --help to any command for its options."
)
load = App("Load a file: buildings, a survey, a hazard, regions, attributes or corrections.")
load.command("buildings")(buildings.load)
load.command("survey")(surveys.load)
load.command("regions")(regions.load)
load.command("hazard")(hazards.load)
load.command("attributes")(building_attributes.load)
load.command("corrections")(corrections.load)


def _add(section: str, *commands: Callable[..., None], **groups: App) -> None:
    for command in commands:
        app.command(rich_help_panel=section)(command)
    for name, group in groups.items():
        app.add_typer(group, name=name, rich_help_panel=section)


_add("Start here", demo.demo, load=load)
_add("Learn from surveys", match.match, dataset=datasets.app, study=studies.app)
_add("Learn from surveys", models.train, models.recalibrate)
_add("Estimate losses", models.predict, assessments.assess, report.report)
_add("What is stored", sql.sql, buildings=buildings.app, regions=regions.app, survey=surveys.app)
_add("What is stored", corrections=corrections.app, hazard=hazards.app, model=models.app)
_add("What is stored", curve=curves.app, assessment=assessments.app, jobs=jobs.app)
_add("The local stack", stack.up, stack.down, stack.status, stack.doctor)
_add("Deployment", processes.serve, processes.worker, processes.migrate)
_add("Deployment", backups.backup, backups.restore, login=logins.app, token=tokens.app)


@app.callback(invoke_without_command=True)
def _root(version: bool = typer.Option(False, "--version", help="Print the version.")) -> None:
    if version:
        print(__version__)
        raise typer.Exit


def main() -> None:
    set_up()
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
        return Failure(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    raise error
