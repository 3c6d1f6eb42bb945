"""report."""

from pathlib import Path
from typing import Annotated

import typer

from floodloss.cli.options import Json, database
from floodloss.cli.output import say, show


def report(
    name: Annotated[str, typer.Argument(help="A study that has succeeded.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", dir_okay=False, help="The .html file to write.")
    ],
    json: Json = False,
) -> None:
    """Write a study's findings and figures as one page that needs no network."""
    from floodloss.reporting import document

    request = document.WriteReport.of(study=name, file=output)
    with database() as db:
        written = document.write(db, request)
    lines = [*written["findings"], *written["caveats"], "", f"Wrote {output}."]
    show(written, json, lambda _: say(*lines))
