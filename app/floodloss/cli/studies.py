"""study run, list, show and delete."""

from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from floodloss.cli import jobs
from floodloss.cli.options import Detach, Json, NameOption, Replace, database, group
from floodloss.cli.output import Row, done, label, say, show, table

app = group("Run experiments on a dataset, and read their scores.")

HEADLINE = ("mae", "mbe", "mse", "hit_rate", "qr", "interval_score", "crps")


@app.command()
def run(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A study's TOML file.")],
    dataset: Annotated[str, typer.Option(help="The dataset to learn from.")],
    name: NameOption,
    seed: Annotated[int | None, typer.Option(help="In place of the file's seed.")] = None,
    replace: Replace = False,
    detach: Detach = False,
    json: Json = False,
) -> None:
    """Queue a study, wait for it, and print its scores."""
    from floodloss.cli import waiting
    from floodloss.jobs import lifecycle
    from floodloss.studies import results, submission
    from floodloss.studies.design import Design

    design = Design.from_toml(file).model_dump() | ({} if seed is None else {"seed": seed})
    request = submission.RunStudy.of(name=name, dataset=dataset, design=design, replace=replace)
    with database() as db:
        job = lifecycle.find(db, submission.submit(db, request))
        waiting.dispatch(db)
    if detach:
        show(job | {"job_id": job["id"]}, json, jobs.render)
        return
    finished = waiting.wait(job["id"])
    with database() as db:
        show({**finished, **results.describe(db, name)}, json, _render)


@app.command("list")
def list_(json: Json = False) -> None:
    """List the studies."""
    with database() as db:
        show(db.rows("studies.list"), json)


@app.command("show")
def show_(name: str, json: Json = False) -> None:
    """Show a study's scores."""
    from floodloss.studies import results

    with database() as db:
        show(results.describe(db, name), json, _render)


@app.command()
def delete(name: str, json: Json = False) -> None:
    """Delete a study with its job and results."""
    from floodloss.studies import results

    with database() as db:
        results.delete(db, name)
    done(f"Deleted study {name!r}.", json, deleted=name)


def _render(study: Row) -> None:
    about = f"dataset {study['dataset']}, seed {study['seed']}"
    say(f"{study['study']}{label(study)}: {study['status']} ({about})")
    for experiment, scores in groupby(study["scores"], lambda score: score["experiment"]):
        rows: dict[str, dict[str, object]] = {}
        for score in scores:
            row = rows.setdefault(score["model"], {"model": score["model"]})
            if score["metric"] in HEADLINE:
                row |= {score["metric"]: round(score["mean"], 4), "splits": score["repeats"]}
        say("", f"{experiment}: means over the splits")
        in_order = [rows[model] for model in study["settings"]["models"] if model in rows]
        table(in_order, ["model", *HEADLINE, "splits"])
