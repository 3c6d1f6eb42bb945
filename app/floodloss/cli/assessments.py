"""assess, and the commands for assessments."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from floodloss.cli import jobs
from floodloss.cli.options import Detach, Json, Output, Replace, database, group
from floodloss.cli.output import Row, done, label, notes, say, show, table
from floodloss.cli.sql import deliver
from floodloss.cli.stocktaking import (
    MODEL,
    VALUES,
    AllBuildings,
    Constants,
    Fill,
    PerStorey,
    Use,
    ValueColumn,
    ValuePerM2,
    option,
    stocktaking,
)
from floodloss.errors import BadInput

app = group("Show, compare, export and delete assessments.")


ANNUAL = "Expected annual damage"


def assess(
    name: Annotated[str, typer.Argument(help="The name to keep the results under.")],
    buildings: Annotated[str, typer.Option(help="The building collection.")],
    hazard: Annotated[
        list[str],
        typer.Option(help="A loaded flood map. Several with return periods give annual damage."),
    ],
    model: Annotated[str, typer.Option(help="Your own, or one such as jrc-europe.")],
    more_hazards: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="HAZARD")] = None,
    all_buildings: AllBuildings = False,
    value_per_m2: ValuePerM2 = None,
    per_storey: PerStorey = False,
    value_column: ValueColumn = None,
    currency: Annotated[
        str | None, option(VALUES, "A label, such as EUR. Nothing is converted.")
    ] = None,
    price_year: Annotated[int | None, option(VALUES, "A label: the year of the prices.")] = None,
    basis: Annotated[
        str | None, option(VALUES, "A label: replacement, depreciated or market.")
    ] = None,
    constant: Constants = None,
    use: Use = None,
    fill: Fill = None,
    raise_floors: Annotated[float, option(MODEL, "Raise every building by these metres.")] = 0,
    sampling: Annotated[
        str | None,
        option(
            MODEL, "The depth under a footprint: max, mean or point.", show_default="the model's"
        ),
    ] = None,
    damage_probability: Annotated[
        str | None,
        option(
            MODEL,
            "The chance that a wet building is damaged: 0.8, or by depth in metres: 0:0.3,1:1.",
        ),
    ] = None,
    interpolation: Annotated[
        str, option(ANNUAL, "Of loss between the maps' probabilities: linear or log.")
    ] = "linear",
    tail: Annotated[bool, option(ANNUAL, "Rarer floods lose as much as the rarest map.")] = True,
    no_loss_at: Annotated[
        float | None, option(ANNUAL, "The loss rises from 0 at this return period.")
    ] = None,
    protection: Annotated[
        float | None, option(ANNUAL, "Floods more frequent than this return period lose nothing.")
    ] = None,
    replace: Replace = False,
    detach: Detach = False,
    json: Json = False,
) -> None:
    """Apply a model to flood maps: the loss of each building, and expected annual damage."""
    from floodloss.assessment import submission
    from floodloss.assessment.request import Assess
    from floodloss.cli import waiting
    from floodloss.jobs import lifecycle
    from floodloss.reporting.assessment import summary

    by_depth = damage_probability and ":" in damage_probability
    request = Assess.of(
        name=name,
        buildings=buildings,
        hazards=[*hazard, *(more_hazards or ())],
        model=model,
        **stocktaking(all_buildings, value_per_m2, per_storey, value_column, constant, use, fill),
        currency=currency,
        price_year=price_year,
        basis=basis,
        raise_floors_m=raise_floors,
        sampling=sampling,
        damage_probability=[pair.split(":") for pair in str(damage_probability).split(",")]
        if by_depth
        else damage_probability,
        ead={"interpolation": interpolation, "tail": tail}
        | {"no_loss_at": no_loss_at, "protection": protection},
        replace=replace,
    )
    with database() as db:
        queued = submission.submit(db, request)
        if detach:
            waiting.dispatch(db)
            show(lifecycle.find(db, queued["job_id"]) | queued, json, jobs.render)
            return
    finished = waiting.wait(queued["job_id"])
    with database() as db:
        show({**finished, **summary.describe(db, name)}, json, _render)


@app.command("list")
def list_(json: Json = False) -> None:
    """List the assessments."""
    with database() as db:
        show(db.rows("assessments.list"), json)


@app.command("show")
def show_(name: str, json: Json = False) -> None:
    """Show an assessment's totals."""
    from floodloss.reporting.assessment import summary

    with database() as db:
        show(summary.describe(db, name), json, _render)


@app.command("export")
def export_(
    name: str,
    output: Annotated[
        Path, typer.Option("--output", "-o", dir_okay=False, help=".gpkg, .parquet, .csv or .xlsx.")
    ],
    what: Annotated[
        str, typer.Option("--table", help="losses, totals, regions, annual or annual-regions.")
    ] = "losses",
    json: Json = False,
) -> None:
    """Write an assessment's results to a file."""
    from floodloss.assessment import export

    with database() as db, export.results(db, name, what) as result:
        deliver(result, output, json)


@app.command()
def compare(
    before: str,
    after: str,
    output: Output = None,
    annual: Annotated[
        bool, typer.Option("--annual", help="Write expected annual damage, not each map's loss.")
    ] = False,
    json: Json = False,
) -> None:
    """Compare two assessments in total; or, with -o, building by building."""
    from floodloss.assessment import comparison, export

    request = comparison.Compare.of(before=before, after=after)
    if annual and not output:
        raise BadInput("--annual chooses what -o writes. Add -o FILE.")
    with database() as db:
        if output:
            with export.changes(db, request, annual) as result:
                deliver(result, output, json)
        else:
            show(comparison.compare(db, request), json, _render_comparison)


@app.command()
def delete(name: str, json: Json = False) -> None:
    """Delete an assessment with its job and results."""
    from floodloss.assessment import submission

    with database() as db:
        submission.delete(db, name)
    done(f"Deleted assessment {name!r}.", json, deleted=name)


def _figures(rows: Sequence[Row]) -> None:
    """A table whose columns, after the first, are numbers as text."""
    _, *columns = rows[0]
    widths = {key: max(len(key), *(len(row[key]) for row in rows)) for key in columns}
    table([{**row, **{key: row[key].rjust(widths[key]) for key in columns}} for row in rows])


def _render(assessment: Row) -> None:
    from floodloss.reporting.assessment import summary

    about, title = dict(assessment), f"{assessment['assessment']}{label(assessment)}"
    if not about["totals"]:
        say(f"{title}: job {about['job_id']} is {about['status']}, so there are no results.")
        return
    say(
        f"{title}: {about['model']} on {about['buildings']:,} buildings of {about['collection']}",
        f"Depth is {summary.SAMPLINGS[about['sampling']]}.",
        summary.prices(about),
        "",
    )
    _figures(summary.table(about))
    say(*["", *annual, ""] if (annual := summary.annual(about)) else [""])
    notes(assessment)


def _render_comparison(compared: Row) -> None:
    from floodloss.reporting.assessment.summary import money

    def line(title: str, change: Row) -> Row:
        return {
            "": title,
            **{key: money(change[key]) for key in ("before", "after", "change")},
            "%": f"{change['change'] / change['before']:+.1%}" if change["before"] else "",
            "buildings better": f"{change['better']:,}",
            "worse": f"{change['worse']:,}",
        }

    rows = [
        line(" → ".join(dict.fromkeys((row["hazard_before"], row["hazard_after"]))), row)
        for row in compared["hazards"]
    ]
    say(f"From {compared['before']} to {compared['after']}{label(compared)}", "")
    _figures(rows + ([line("expected annual damage", compared["ead"])] if compared["ead"] else []))
    notes(compared)
