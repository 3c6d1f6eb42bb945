"""dataset create, list, show and delete."""

from typing import Annotated

import typer

from floodloss.cli.options import Json, Name, NewName, Replace, Synthetic, database, listed
from floodloss.cli.output import Row, done, label, notes, say, show, table
from floodloss.cli.usage import App

app = App("Freeze surveys or a query as training data.")


@app.command()
def create(
    name: NewName,
    surveys: Annotated[
        list[str] | None,
        typer.Option("--survey", metavar="SURVEY...", help="One or more loaded surveys."),
    ] = None,
    sql: Annotated[
        str | None,
        typer.Option(metavar="QUERY", help="In place of --survey: a SELECT over the report views."),
    ] = None,
    keep_unmatched: Annotated[
        bool, typer.Option("--keep-unmatched", help="Keep observations that found no building.")
    ] = False,
    target: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The column to predict.", show_default="loss_ratio"),
    ] = None,
    features: Annotated[str, typer.Option(metavar="A,B,C", help="The only predictors.")] = "",
    groups: Annotated[str, typer.Option(metavar="A,B", help="More columns to group by.")] = "",
    building: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN", help="The column that names a building.", show_default="source_id"
        ),
    ] = None,
    replace: Replace = False,
    synthetic: Synthetic = False,
    json: Json = False,
) -> None:
    """Freeze rows under a name. Later changes to their source do not touch them."""
    from floodloss.datasets import datasets

    request = datasets.CreateDataset.of(
        name=name,
        surveys=surveys or (),
        sql=sql,
        keep_unmatched=keep_unmatched,
        target=target,
        features=listed(features),
        groups=listed(groups),
        building=building,
        replace=replace,
        synthetic=synthetic,
    )
    with database() as db:
        show(datasets.create(db, request), json, _render)


@app.command("list")
def list_(json: Json = False) -> None:
    """List the datasets."""
    with database() as db:
        show(db.rows("datasets.list"), json)


@app.command("show")
def show_(name: Name, json: Json = False) -> None:
    """Show a dataset's columns and their roles."""
    from floodloss.datasets import datasets

    with database() as db:
        show(datasets.describe(db, name), json, _render)


@app.command()
def delete(name: Name, json: Json = False) -> None:
    """Delete a dataset that no study or model rests on."""
    from floodloss.datasets import datasets

    with database() as db:
        datasets.delete(db, name)
    done(f"Deleted dataset {name!r}.", json, deleted=name)


def _render(summary: Row) -> None:
    say(f"{summary['name']}{label(summary)}: {summary['rows']:,} rows, hash {summary['hash'][:12]}")
    say("")
    table(summary["columns"], ["name", "kind", "unit", "role", "missing"])
    notes(summary)
