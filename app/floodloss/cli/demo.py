"""demo: synthetic files, taken through the ordinary commands."""

import shlex
import shutil
import sys
from contextlib import redirect_stdout
from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import typer

from floodloss.cli.options import Json, database, file_option
from floodloss.cli.output import Row, say, show
from floodloss.cli.tokens import sign_in_link

NAME = "synthetic-demo"
SEED = 2021
RECORDS = 1800
VALUE_PER_M2 = 2000


def demo(
    osm: Annotated[
        Path | None,
        file_option("Simulate the survey on these footprints."),
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Score on 100 random splits, in place of 20.")
    ] = False,
    json: Json = False,
) -> None:
    """Go from a survey to a model and its losses, on a synthetic town."""
    from floodloss.assessment import submission
    from floodloss.demo import flood, river, town
    from floodloss.models import store
    from floodloss.reporting.assessment import summary
    from floodloss.settings import home
    from floodloss.stack import services
    from floodloss.studies import results

    def run(*words: object) -> None:
        from floodloss.cli import app

        command = [str(word) for word in words]
        with redirect_stdout(sys.stderr if json else sys.stdout):
            say("", f"$ floodloss {shlex.join(command)}")
            if code := app(command, standalone_mode=False):  # Ctrl-C comes back as a code.
                raise typer.Exit(code)

    def derived(name: str) -> dict[str, Any]:
        hazards = [f"{name}-{years}y" for years in river.LEVELS_M]
        return {"model": f"{name}-model", "assessment": f"{name}-losses", "hazards": hazards}

    folder = home() / "demo"
    footprints, survey = osm or folder / "synthetic-town.osm.pbf", folder / "synthetic-survey.csv"
    design = folder / "synthetic-study.toml"
    with database() as db:
        names = (NAME if number == 1 else f"{NAME}-{number}" for number in count(1))
        name = next(n for n in names if not db.one("demo.is_taken", name=n, **derived(n))["taken"])
        model, assessment, hazards = derived(name).values()
        if not db.rows("workers.list"):
            services.start_worker(db)
        folder.mkdir(parents=True, exist_ok=True)
        text = files("floodloss.demo").joinpath("study.toml").read_text(encoding="utf-8")
        text = text.replace("repeats = 20", "repeats = 100") if full else text
        design.write_text(text, encoding="utf-8")
        if not osm:
            town.write(footprints, SEED)

        afresh = ("--name", name, "--replace")
        run("load", "buildings", footprints, *afresh, "--synthetic")
        flood.write_survey(db, name, survey, RECORDS, SEED)
        run("load", "survey", survey, *afresh, "--synthetic")
        run("match", name, "--buildings", name)
        if db.first("studies.lock", name=name):
            results.delete(db, name)
        if db.first("assessments.lock", name=assessment):
            submission.delete(db, assessment)
        if db.first("models.lock", name=model):
            store.delete(db, model)
        run("dataset", "create", name, "--survey", name, "--replace")
        run("study", "run", design, "--dataset", name, *afresh)
        run("train", model, "--dataset", name)
        for years, hazard in zip(river.LEVELS_M, hazards, strict=True):
            river.write_map(db, name, path := folder / f"synthetic-{years}y.tif", years)
            about = ("--unit", "m", "--return-period", years, "--synthetic", "--replace")
            run("load", "hazard", path, "--name", hazard, *about)
        what = ("--buildings", name, "--hazard", *hazards, "--model", model)
        run("assess", assessment, *what, "--value-per-m2", VALUE_PER_M2, "--currency", "EUR")
        study = results.describe(db, name) | {"folder": folder, "rule": flood.RULE}
        study["assessment"] = summary.describe(db, assessment)
    services.start_server()
    show(study | {"sign_in_url": sign_in_link()}, json, _render)


def _render(study: Row) -> None:
    from floodloss.reporting.assessment import summary

    assessment = study["assessment"]
    mae = {row["model"]: row["mean"] for row in study["scores"] if row["metric"] == "mae"}

    def against(model: str) -> str:
        change = mae["footprints"] / mae[model] - 1
        direction = "more" if change > 0 else "less"
        return f"{mae[model]:.4f}   footprints err {abs(change):.0%} {direction}"

    floodloss = "floodloss" if shutil.which("floodloss") else shlex.quote(sys.argv[0])
    say(
        "",
        "These losses are synthetic, so they say nothing of real floods. They follow the rule",
        f"  loss ratio = {study['rule']}.",
        "",
        "Mean absolute error of the loss ratio, on buildings that the forest had not seen:",
        f"  depth and footprints            {mae['footprints']:.4f}",
        f"  depth and shuffled footprints   {against('shuffled_footprints')}",
        f"  depth alone                     {against('depth_alone')}",
        "Shuffled footprints are the fair yardstick: any extra columns help a one-column forest.",
        "",
        "A model of these losses, applied to three synthetic floods of a river, in EUR:",
        f"  {summary.annual(assessment)[0]}",
        "",
        f"The files are in {study['folder']}. Try next:",
        f'  {floodloss} sql "SELECT model, metric, mean, sd FROM report.scores"',
        f"  {floodloss} study run footprints --dataset {study['dataset']} --name paper --quick",
        f"  {floodloss} report {study['study']} -o demo.html",
        f"  {floodloss} report {assessment['assessment']} -o losses.html",
        f"  {floodloss} demo --osm your-town.osm.pbf",
        f"  {floodloss} load survey your-survey.csv --name mine --dry-run",
        f"  {floodloss} down    (stops the database, the worker and the server)",
        "",
        "See it all in the console, with this link, which works once:",
        f"  {study['sign_in_url']}",
    )
