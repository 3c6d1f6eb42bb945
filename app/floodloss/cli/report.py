"""report."""

from pathlib import Path
from typing import Annotated

import typer

from floodloss.cli.options import Json, database
from floodloss.cli.output import say, show


def report(
    name: Annotated[str, typer.Argument(help="A study, a model or an assessment.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", dir_okay=False, help="The .html file to write.")
    ],
    kind: Annotated[
        str | None, typer.Option(help="study, model or assessment, if the name is shared.")
    ] = None,
    json: Json = False,
) -> None:
    """Write findings and figures as one page that needs no network."""
    from floodloss import reports

    request = reports.WriteReport.of(name=name, file=output, kind=kind)
    with database() as db:
        written = reports.write(db, request)
    lines = [*written["findings"], *written["caveats"], "", f"Wrote {output}."]
    show(written, json, lambda _: say(*lines))
