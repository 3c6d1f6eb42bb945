"""train, predict and recalibrate, and the commands for stored models."""

from pathlib import Path
from typing import Annotated

import typer

from floodloss.cli import jobs, model_summary
from floodloss.cli.options import (
    Decimal,
    DepthUnit,
    Detach,
    File,
    Json,
    Layer,
    MappingFile,
    Model,
    Name,
    NameOption,
    NewName,
    Output,
    Sheet,
    database,
    listed,
    output_option,
)
from floodloss.cli.output import done, say, show
from floodloss.cli.usage import App
from floodloss.errors import BadInput

app = App("List, show, export, import and delete models.")

Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same model.")]
Features = Annotated[
    str,
    typer.Option(
        metavar="A,B,C",
        help="The predictors. @measures stands for the nine footprint measures.",
        show_default="all",
    ),
]
Undamaged = Annotated[
    bool,
    typer.Option("--includes-undamaged", help="The survey covers undamaged flooded buildings too."),
]


def train(
    name: NewName,
    dataset: Annotated[str, typer.Option(help="The dataset to learn from.")],
    features: Features = "",
    learner: Annotated[
        str, typer.Option(help="forest, xgboost, or a curve: sqrt, linear, power or polynomial.")
    ] = "forest",
    includes_undamaged: Undamaged = False,
    seed: Seed = 1,
    detach: Detach = False,
    json: Json = False,
) -> None:
    """Fit, cross-validate and store a model with calibrated intervals."""
    from floodloss.models import store, training

    request = training.Train.of(
        name=name,
        dataset=dataset,
        features=listed(features),
        learner=learner,
        includes_undamaged=includes_undamaged,
        seed=seed,
    )
    with database() as db:
        job_id = training.submit(db, request)
    if jobs.follow(detach, json, job_id=job_id):
        with database() as db:
            show(store.describe(db, name), json, model_summary.render)


def predict(
    model: Model,
    file: Annotated[
        Path | None,
        typer.Argument(exists=True, dir_okay=False, help="A table of depths and other predictors."),
    ] = None,
    dataset: Annotated[str | None, typer.Option(help="A dataset, in place of a file.")] = None,
    output: Output = None,
    value_column: Annotated[
        str | None, typer.Option(help="The column of the buildings' values.", show_default="value")
    ] = None,
    mapping: MappingFile = None,
    depth_unit: DepthUnit = None,
    decimal: Decimal = None,
    sheet: Sheet = None,
    layer: Layer = None,
    json: Json = False,
) -> None:
    """Predict each row's loss ratio, with its interval, and each flood's total."""
    from floodloss.ingest.survey.mapping import Mapping
    from floodloss.models import prediction
    from floodloss.reporting import export

    options = {"depth_unit": depth_unit, "decimal": decimal, "sheet": sheet, "layer": layer}
    if bool(file) == bool(dataset):
        raise BadInput("Give either a file or --dataset.")
    if dataset and (mapping or any(options.values())):
        raise BadInput("The options on how to read a file do not go with --dataset.")
    if file and output and output.exists() and output.samefile(file):
        raise BadInput(f"The predictions would overwrite {file.name}. Give -o another file.")
    request = prediction.Predict.of(
        model=model, value_column=value_column, mapping=Mapping.combined(mapping, **options)
    )
    with database() as db:
        if file:
            predictions = prediction.for_file(db, file, request)
        else:
            predictions = prediction.for_dataset(db, str(dataset), request)
    result = predictions.result()
    if output:
        export.write(result, output)
        delivered: dict[str, object] = {"file": output}
    else:
        delivered = {"predictions": list(result.records())}
    show(predictions.summary | delivered, json, model_summary.render_predictions)


def recalibrate(
    model: Model,
    dataset: Annotated[
        str, typer.Option(help="A dataset of local observations, ideally 20 to 100.")
    ],
    name: NameOption,
    includes_undamaged: Undamaged = False,
    seed: Seed = 1,
    json: Json = False,
) -> None:
    """Make a new model that fits an existing one to a small local survey."""
    from floodloss.models import recalibration

    request = recalibration.Recalibrate.of(
        model=model, dataset=dataset, name=name, includes_undamaged=includes_undamaged, seed=seed
    )
    with database() as db:
        show(recalibration.recalibrate(db, request), json, model_summary.render)


@app.command("list")
def list_(json: Json = False) -> None:
    """List the models, the built-in curves among them."""
    from floodloss.models import store

    with database() as db:
        show(store.listed(db), json)


@app.command("show")
def show_(name: Name, json: Json = False) -> None:
    """Show a model's predictors, origin and held-out scores."""
    from floodloss.models import store

    with database() as db:
        show(store.describe(db, name), json, model_summary.render)


@app.command()
def export(
    name: Name,
    output: Annotated[Path, output_option("The new file.")],
    json: Json = False,
) -> None:
    """Write a model as one file. A forest's file reveals its training rows."""
    from floodloss.models import store

    with database() as db:
        written = store.export(db, name, output)
    show(written, json, lambda _: say(f"Wrote {output}.", *filter(None, [written["reveals"]])))


@app.command("import")
def import_(file: File, name: NameOption, json: Json = False) -> None:
    """Store a model that floodloss has exported."""
    from floodloss.models import store

    with database() as db:
        imported = store.import_file(db, file, store.ImportModel.of(name=name))
    show(imported, json, model_summary.render)


@app.command()
def delete(name: Name, json: Json = False) -> None:
    """Delete a model that no assessment rests on."""
    from floodloss.models import store

    with database() as db:
        store.delete(db, name)
    done(f"Deleted model {name!r}.", json, deleted=name)
