"""Options and arguments that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from floodloss.errors import BadInput

if TYPE_CHECKING:
    from floodloss.db import Database


def output_option(help_text: str) -> Any:
    return typer.Option("--output", "-o", dir_okay=False, metavar="FILE", help=help_text)


def file_option(help_text: str, *flags: str) -> Any:
    return typer.Option(*flags, exists=True, dir_okay=False, metavar="FILE", help=help_text)


Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
File = Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="The file to read.")]
Name = Annotated[str, typer.Argument(help="Its name, as `list` shows it.")]
NewName = Annotated[str, typer.Argument(help="The name to keep it under.")]
Model = Annotated[str, typer.Argument(help="A model's name: see `floodloss model list`.")]
Buildings = Annotated[str, typer.Option(help="The name that you loaded the buildings under.")]
Survey = Annotated[str, typer.Argument(help="The name that you loaded the survey under.")]
NameOption = Annotated[str, typer.Option("--name", help="The name to keep it under.")]
Replace = Annotated[bool, typer.Option("--replace", help="Replace what has this name now.")]
Synthetic = Annotated[
    bool, typer.Option("--synthetic", help="Label it, and all results from it, as synthetic.")
]
Crs = Annotated[
    str | None,
    typer.Option(
        help="The coordinates' CRS, such as EPSG:25832, if the file's is missing or wrong."
    ),
]
Layer = Annotated[str | None, typer.Option(help="The layer to read, if the file has several.")]
Sheet = Annotated[str | None, typer.Option(help="The sheet to read, if the file has several.")]
Decimal = Annotated[
    str | None, typer.Option(metavar="MARK", help="The file's decimal mark: . or ,")
]
MappingFile = Annotated[Path | None, file_option("A TOML file on how to read the columns.")]
DepthUnit = Annotated[str | None, typer.Option(help="The depths' unit: m, cm, mm, ft or in.")]
Buffer = Annotated[
    float,
    typer.Option(
        "--buffer", metavar="METRES", help="The greatest distance from a point to its building."
    ),
]
Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]
Detach = Annotated[bool, typer.Option("--detach", help="Queue the job, and do not wait for it.")]
Output = Annotated[Path | None, output_option("Write a .csv, .xlsx, .parquet or .gpkg file.")]
Overwrite = Annotated[bool, typer.Option("--replace", help="Overwrite the file.")]


def listed(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]


def pairs(flag: str, given: list[str] | None, key: str = "name") -> dict[str, str]:
    parts = [each.partition("=") for each in given or ()]
    named = {name.strip(): value for name, sign, value in parts if sign}
    if len(named) < len(parts):
        raise BadInput(f"{flag} takes {key.upper()}=VALUE, once for each {key}.")
    return named


def database() -> "Database":
    """Connect, first starting the local database if it is needed."""
    from floodloss.stack.services import open_database

    return open_database()
