"""curve import and export."""

from pathlib import Path
from typing import Annotated

import typer

from floodloss.cli import model_summary
from floodloss.cli.options import (
    Decimal,
    File,
    Json,
    Model,
    NameOption,
    Sheet,
    database,
    output_option,
)
from floodloss.cli.output import notes, say, show
from floodloss.cli.stocktaking import (
    AllBuildings,
    Constants,
    Fill,
    PerStorey,
    Use,
    ValueColumn,
    ValuePerM2,
    stocktaking,
)
from floodloss.cli.usage import App

app = App("Exchange depth-damage curves with Delft-FIAT, DamageScanner and CLIMADA.")

Format = Annotated[str, typer.Option(help="The tool: fiat, damagescanner or climada.")]


@app.command("import")
def import_(
    file: File,
    name: NameOption,
    format: Format,
    curve: Annotated[
        str | None, typer.Option(help="The curve to read, if the file has several.")
    ] = None,
    unit: Annotated[
        str | None, typer.Option(help="The depths' unit, such as m or ft, if the file omits it.")
    ] = None,
    datum: Annotated[
        str | None,
        typer.Option(
            help="What depths are measured from: ground or floor.", show_default="the tool's"
        ),
    ] = None,
    decimal: Decimal = None,
    sheet: Sheet = None,
    json: Json = False,
) -> None:
    """Store another tool's curve as a model."""
    from floodloss.exchange import importing

    request = importing.ImportCurve.of(
        name=name,
        format=format,
        curve=curve,
        unit=unit,
        datum=datum,
        decimal=decimal,
        sheet=sheet,
    )
    with database() as db:
        show(importing.import_curve(db, file, request), json, model_summary.render)


@app.command()
def export(
    model: Model,
    output: Annotated[Path, output_option("The new file.")],
    format: Format,
    curve: Annotated[
        str | None, typer.Option(help="The curve's name in the file, such as a building type.")
    ] = None,
    buildings: Annotated[
        str | None, typer.Option(help="Average over these loaded buildings.")
    ] = None,
    dataset: Annotated[str | None, typer.Option(help="Average over this dataset.")] = None,
    floor_height_m: Annotated[
        float | None,
        typer.Option(
            "--floor-height",
            metavar="METRES",
            help="Needed if only the model, or only the tool, measures depths from the floor.",
        ),
    ] = None,
    all_buildings: AllBuildings = False,
    value_per_m2: ValuePerM2 = None,
    per_storey: PerStorey = False,
    value_column: ValueColumn = None,
    constants: Constants = None,
    use: Use = None,
    fill: Fill = None,
    json: Json = False,
) -> None:
    """Write a model as a curve: its mean loss over a stock of buildings, at each depth."""
    from floodloss.exchange import exporting

    request = exporting.ExportCurve.of(
        model=model,
        format=format,
        curve=curve,
        buildings=buildings,
        dataset=dataset,
        floor_height_m=floor_height_m,
        **stocktaking(all_buildings, value_per_m2, per_storey, value_column, constants, use, fill),
    )
    with database() as db:
        written = exporting.export_curve(db, output, request)
    stock = f", the mean over {written['stock']}," if written["stock"] else ""
    show(written, json, lambda _: say(f"Wrote curve {written['curve']}{stock} to {output}."))
    if not json:
        notes(written)
