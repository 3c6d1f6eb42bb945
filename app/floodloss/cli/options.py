"""Options and arguments that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from floodloss.db import Database

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
File = Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="The file to read.")]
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
Decimal = Annotated[str | None, typer.Option(help="The decimal mark: . or ,")]
MappingFile = Annotated[
    Path | None,
    typer.Option(exists=True, dir_okay=False, help="A TOML file on how to read the columns."),
]
Detach = Annotated[bool, typer.Option("--detach", help="Queue the job, and do not wait for it.")]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", dir_okay=False, help="Write a .csv, .xlsx, .parquet or .gpkg."),
]


def listed(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]


def group(help_text: str) -> typer.Typer:
    return typer.Typer(
        help=help_text, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )


def database() -> "Database":
    """Connect, first starting the local database if it is needed."""
    from floodloss.stack.services import open_database

    return open_database()
