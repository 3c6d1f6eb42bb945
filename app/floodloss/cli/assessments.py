"""assess, and the commands for assessments."""

from pathlib import Path
from typing import Annotated

import typer

from floodloss.cli import assessment_summary, jobs
from floodloss.cli.options import (
    Buildings,
    Detach,
    Json,
    Name,
    NewName,
    Output,
    Replace,
    database,
    output_option,
)
from floodloss.cli.output import deliver, done, show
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
from floodloss.cli.usage import App
from floodloss.errors import BadInput

app = App("Show, compare, export and delete assessments.")


ANNUAL = "Expected annual damage"


def assess(
    name: NewName,
    buildings: Buildings,
    hazards: Annotated[
        list[str],
        typer.Option(
            "--hazard",
            metavar="HAZARD...",
            help="Loaded flood maps. Several with return periods give annual damage.",
        ),
    ],
    model: Annotated[
        str, typer.Option(help="Your own, or one such as jrc-europe: see `floodloss model list`.")
    ],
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
    constants: Constants = None,
    use: Use = None,
    fill: Fill = None,
    raise_floors_m: Annotated[
        float,
        option(MODEL, "Raise every building by this much.", "--raise-floors", metavar="METRES"),
    ] = 0,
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
            metavar="P",
        ),
    ] = None,
    interpolation: Annotated[
        str,
        option(
            ANNUAL, "How loss runs between the maps' probabilities: linear or log.", metavar="RULE"
        ),
    ] = "linear",
    tail: Annotated[
        bool,
        option(ANNUAL, "Whether floods rarer than the last map lose as much as it, or nothing."),
    ] = True,
    no_loss_at: Annotated[
        float | None,
        option(ANNUAL, "The loss rises from 0 at this return period.", metavar="YEARS"),
    ] = None,
    protection: Annotated[
        float | None,
        option(
            ANNUAL, "Floods more frequent than this return period lose nothing.", metavar="YEARS"
        ),
    ] = None,
    replace: Replace = False,
    detach: Detach = False,
    json: Json = False,
) -> None:
    """Apply a model to flood maps: the loss of each building, and expected annual damage.

    Say what the buildings are worth, with --value-per-m2 or --value-column.
    """
    from floodloss.assessment import submission
    from floodloss.assessment.request import Assess
    from floodloss.reporting.assessment import summary

    request = Assess.of(
        name=name,
        buildings=buildings,
        hazards=hazards,
        model=model,
        **stocktaking(all_buildings, value_per_m2, per_storey, value_column, constants, use, fill),
        currency=currency,
        price_year=price_year,
        basis=basis,
        raise_floors_m=raise_floors_m,
        sampling=sampling,
        damage_probability=_by_depth(damage_probability),
        ead={"interpolation": interpolation, "tail": tail}
        | {"no_loss_at": no_loss_at, "protection": protection},
        replace=replace,
    )
    with database() as db:
        queued = submission.submit(db, request)
    if finished := jobs.follow(detach, json, **queued):
        with database() as db:
            show({**finished, **summary.describe(db, name)}, json, assessment_summary.render)


@app.command("list")
def list_(json: Json = False) -> None:
    """List the assessments."""
    with database() as db:
        show(db.rows("assessments.list"), json)


@app.command("show")
def show_(name: Name, json: Json = False) -> None:
    """Show an assessment's totals."""
    from floodloss.reporting.assessment import summary

    with database() as db:
        show(summary.describe(db, name), json, assessment_summary.render)


@app.command("export")
def export_(
    name: Name,
    output: Annotated[Path, output_option("A .gpkg, .parquet, .csv or .xlsx file.")],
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
    before: Annotated[str, typer.Argument(help="The assessment to start from.")],
    after: Annotated[str, typer.Argument(help="The one with the measure, such as a levee.")],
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
            show(comparison.compare(db, request), json, assessment_summary.render_comparison)


@app.command()
def delete(name: Name, json: Json = False) -> None:
    """Delete an assessment with its job and results."""
    from floodloss.assessment import submission

    with database() as db:
        submission.delete(db, name)
    done(f"Deleted assessment {name!r}.", json, deleted=name)


def _by_depth(given: str | None) -> list[list[str]] | str | None:
    if not given or ":" not in given:
        return given
    steps = [step.split(":") for step in given.split(",")]
    if any(len(step) != 2 for step in steps):
        raise BadInput("--damage-probability takes DEPTH:PROBABILITY pairs, as in 0:0.3,1:1.")
    return steps
