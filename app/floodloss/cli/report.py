"""report."""

from pathlib import Path
from typing import Annotated

import typer

from floodloss.cli.options import Json, database, output_option
from floodloss.cli.output import say, show


def report(
    name: Annotated[str, typer.Argument(help="A study, a model or an assessment.")],
    file: Annotated[Path, output_option("The .html file to write.")],
    kind: Annotated[
        str | None, typer.Option(help="study, model or assessment, if the name is shared.")
    ] = None,
    json: Json = False,
) -> None:
    """Write findings and figures as one page that needs no network."""
    from floodloss import reports

    request = reports.WriteReport.of(name=name, file=file, kind=kind)
    with database() as db:
        written = reports.write(db, request)
    lines = [*written["findings"], *written["caveats"], "", f"Wrote {file}."]
    show(written, json, lambda _: say(*lines))
