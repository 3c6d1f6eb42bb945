"""sql."""

from typing import Annotated

import typer

from floodloss.cli.options import Json, Output, database, pairs
from floodloss.cli.output import deliver, show, table
from floodloss.errors import BadInput


def sql(
    query: Annotated[
        str | None,
        typer.Argument(
            help="One SELECT over the schemas report and datasets, or a named query. "
            "Leave it out to list the named queries. The query `dictionary` lists all columns.",
        ),
    ] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=VALUE", help="Keep these rows of a named query."),
    ] = None,
    show_text: Annotated[
        bool, typer.Option("--show", help="Print the query's SQL, and do not run it.")
    ] = False,
    output: Output = None,
    timeout: Annotated[
        float, typer.Option(min=0.1, metavar="SECONDS", help="Stop it after this long.")
    ] = 300,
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
    statement = named.RunQuery.of(query=query, where=pairs("--where", where, "column")).statement()
    if show_text:
        show({"sql": statement}, json, lambda _: print(statement.strip()))
        return
    with database() as db, reader.read(db, statement, timeout) as result:
        deliver(result, output, json)
