"""sql."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from floodloss.cli.options import Json, Output, database
from floodloss.cli.output import done, show, table
from floodloss.errors import BadInput

if TYPE_CHECKING:
    from floodloss.db.reader import Result


def sql(
    query: Annotated[
        str | None,
        typer.Argument(
            help="One SELECT over the schemas report and datasets, or a named query. "
            "Leave it out to list those.",
            show_default=False,
        ),
    ] = None,
    where: Annotated[
        list[str] | None, typer.Option(help="Narrow a named query: COLUMN=VALUE.")
    ] = None,
    show_text: Annotated[
        bool, typer.Option("--show", help="Print the query's SQL, and do not run it.")
    ] = False,
    output: Output = None,
    timeout: Annotated[float, typer.Option(min=0.1, help="Seconds before it is stopped.")] = 300,
    json: Json = False,
) -> None:
    """Query the results, through a login that can only read."""
    from floodloss.db import reader
    from floodloss.reporting import named

    if query is None:
        if where or output or show_text:
            raise BadInput("Give a query. `floodloss sql` alone lists the named ones.")
        listed = [vars(each) for each in named.queries().values()]
        show(listed, json, lambda rows: table(rows, ["name", "purpose"]))
        return
    statement = named.RunQuery.of(query=query, where=_pairs(where or [])).statement()
    if show_text:
        show({"sql": statement}, json, lambda _: print(statement.strip()))
        return
    with database() as db, reader.read(db, statement, timeout) as result:
        deliver(result, output, json)


def _pairs(conditions: list[str]) -> dict[str, str]:
    pairs = dict(each.split("=", 1) for each in conditions if "=" in each)
    if len(pairs) < len(conditions):
        raise BadInput("--where is COLUMN=VALUE, once for each column.")
    return pairs


def deliver(result: "Result", output: Path | None, json: bool) -> None:
    if output:
        from floodloss.reporting import export

        rows = export.write(result, output)
        done(f"Wrote {rows:,} rows to {output}.", json, file=output, rows=rows)
    else:
        show([dict(zip(result.types, row, strict=True)) for row in result.rows()], json)
