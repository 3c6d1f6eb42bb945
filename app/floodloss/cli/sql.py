"""sql."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from floodloss.cli.options import Json, Output, database
from floodloss.cli.output import done, show

if TYPE_CHECKING:
    from floodloss.db.reader import Result


def sql(
    query: Annotated[str, typer.Argument(help="One SELECT over the schemas report and datasets.")],
    output: Output = None,
    timeout: Annotated[float, typer.Option(min=0.1, help="Seconds before it is stopped.")] = 300,
    json: Json = False,
) -> None:
    """Query the results, through a login that can only read."""
    from floodloss.db import reader

    with database() as db, reader.read(db, query, timeout) as result:
        deliver(result, output, json)


def deliver(result: "Result", output: Path | None, json: bool) -> None:
    if output:
        from floodloss.reporting import export

        rows = export.write(result, output)
        done(f"Wrote {rows:,} rows to {output}.", json, file=output, rows=rows)
    else:
        show([dict(zip(result.types, row, strict=True)) for row in result.rows()], json)
