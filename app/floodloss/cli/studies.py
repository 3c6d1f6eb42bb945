"""study run, list, show and delete."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from floodloss.cli import jobs
from floodloss.cli.options import Detach, Json, Name, NameOption, Replace, database
from floodloss.cli.output import done, show
from floodloss.cli.usage import App

app = App("Run experiments on a dataset, and read their results.")


@app.command()
def run(
    study: Annotated[
        str,
        typer.Argument(
            help="footprints (do building shapes improve on depth?), events (does a model hold in "
            "another flood?), or your own TOML file."
        ),
    ],
    dataset: Annotated[str, typer.Option(help="The dataset to learn from.")],
    name: NameOption,
    quick: Annotated[
        bool, typer.Option("--quick", help="Fewer trees and splits. The results say so.")
    ] = False,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="In place of the file's seed.")
    ] = None,
    group_by: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The column of groups, such as flood_type or region."),
    ] = None,
    min_group_rows: Annotated[
        int | None,
        typer.Option(metavar="N", help="Skip groups with fewer rows.", show_default="20"),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check it and show the work, but queue nothing.")
    ] = False,
    replace: Replace = False,
    detach: Detach = False,
    json: Json = False,
) -> None:
    """Queue a study, wait for it, and print its results."""
    from floodloss.cli import study_summary
    from floodloss.studies import results, submission
    from floodloss.studies.design import Design

    changes = {"seed": seed, "group_by": group_by, "min_group_rows": min_group_rows}
    design = Design.find(study).model_dump() | {k: v for k, v in changes.items() if v is not None}
    request = submission.RunStudy.of(
        name=name, dataset=dataset, design=design, quick=quick, replace=replace, dry_run=dry_run
    )
    with database() as db:
        expected = submission.submit(db, request)
        if dry_run:
            show(expected, json, study_summary.render_dry_run)
            return
        with redirect_stdout(sys.stderr):
            study_summary.render_plan(expected)
    if finished := jobs.follow(detach, json, **expected):
        with database() as db:
            show({**finished, **results.describe(db, name)}, json, study_summary.render)


@app.command("list")
def list_(json: Json = False) -> None:
    """List the studies."""
    with database() as db:
        show(db.rows("studies.list"), json)


@app.command("show")
def show_(
    name: Name,
    results_only: Annotated[
        bool,
        typer.Option(
            "--results", help="Show the results of your own study named footprints or events."
        ),
    ] = False,
    json: Json = False,
) -> None:
    """Show a study's results. For footprints or events, print the file, to copy and edit."""
    from floodloss.cli import study_summary
    from floodloss.studies import results
    from floodloss.studies.builtin import BUILT_IN

    if name in BUILT_IN and not results_only:
        text = BUILT_IN[name].read_text(encoding="utf-8")
        show({"name": name, "toml": text}, json, lambda _: print(text, end=""))
        return
    with database() as db:
        show(results.describe(db, name), json, study_summary.render)


@app.command()
def delete(name: Name, json: Json = False) -> None:
    """Delete a study with its job and results."""
    from floodloss.studies import results

    with database() as db:
        results.delete(db, name)
    done(f"Deleted study {name!r}.", json, deleted=name)
