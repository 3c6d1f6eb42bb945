"""The options that choose buildings, and tell a model about them."""

from typing import Annotated, Any

import typer

from floodloss.cli.options import pairs

VALUES, MODEL = "What the buildings are worth", "What the model is told"


def option(panel: str, help_text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help_text, rich_help_panel=panel, **more)


Pairs = list[str] | None
AllBuildings = Annotated[
    bool, typer.Option("--all-buildings", help="Include non-residential buildings.")
]
ValuePerM2 = Annotated[
    float | None, option(VALUES, "A building's value for each m² of footprint.", metavar="MONEY")
]
PerStorey = Annotated[
    bool, option(VALUES, "Multiply --value-per-m2 by the storeys.", "--per-storey")
]
ValueColumn = Annotated[
    str | None, option(VALUES, "The attribute that holds each building's value.")
]
Constants = Annotated[
    Pairs,
    option(MODEL, "Give every building this value of a predictor.", "--set", metavar="NAME=VALUE"),
]
Use = Annotated[
    Pairs,
    option(MODEL, "Take a predictor from an attribute of another name.", metavar="NAME=ATTRIBUTE"),
]
Fill = Annotated[
    Pairs,
    option(MODEL, "A predictor's value for the buildings that lack it.", metavar="NAME=VALUE"),
]


def stocktaking(
    all_buildings: bool,
    value_per_m2: float | None,
    per_storey: bool,
    value_column: str | None,
    constants: Pairs,
    use: Pairs,
    fill: Pairs,
) -> dict[str, Any]:
    return {
        "all_buildings": all_buildings,
        "value_per_m2": value_per_m2,
        "per_storey": per_storey,
        "value_column": value_column,
        "constants": pairs("--set", constants),
        "use": pairs("--use", use),
        "fill": pairs("--fill", fill),
    }
