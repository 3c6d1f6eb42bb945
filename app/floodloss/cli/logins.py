"""login create, list, delete and listen."""

from typing import Annotated

import typer

from floodloss.cli.options import Json, Name, Port, database
from floodloss.cli.output import Row, done, say, show
from floodloss.cli.usage import App
from floodloss.errors import BadInput

app = App("Give people read-only database logins, for psql, QGIS, R or a BI tool.")


@app.command()
def create(
    name: Annotated[str, typer.Argument(help="The user name, such as anna.")],
    replace: Annotated[bool, typer.Option("--replace", help="Give it a new password.")] = False,
    json: Json = False,
) -> None:
    """Make a login that reads the reports and datasets. Its password is shown only this once."""
    from floodloss.db import logins

    with database() as db:
        show(logins.create(db, name, replace), json, _render)


@app.command("list")
def list_(json: Json = False) -> None:
    """List the logins."""
    with database() as db:
        show(db.rows("logins.list"), json)


@app.command()
def delete(name: Name, json: Json = False) -> None:
    """Delete a login. Sessions that are open can read no more."""
    from floodloss.db import logins

    with database() as db:
        logins.delete(db, name)
    done(f"Deleted login {name!r}.", json, deleted=name)


@app.command()
def listen(
    port: Port = 5433,
    json: Json = False,
) -> None:
    """Open the local database on a port of 127.0.0.1, until Ctrl-C, for tools that need TCP."""
    import asyncio

    from floodloss.db import relay
    from floodloss.stack import services

    # Somebody else's server may trust its socket. Ours asks every login for its password.
    if not services.is_local():
        raise BadInput("This is for the local database. Connect to your own at its address.")

    def announce() -> None:
        message = f"The database answers on 127.0.0.1, port {port}. Ctrl-C closes it."
        done(message, json, host="127.0.0.1", port=port)

    with database() as db:
        socket = f"{db.info.host}/.s.PGSQL.{db.info.port}"
    asyncio.run(relay.serve(socket, port, announce))


def _render(login: Row) -> None:
    details = ("host", "port", "database", "user", "password")
    say(*(f"{name:<9} {login[name]}" for name in details), "")
    say(
        f"psql  psql '{login['url']}'",
        f'R     DBI::dbConnect(RPostgres::Postgres(), host = "{login["host"]}", '
        f'port = {login["port"]}, dbname = "{login["database"]}", user = "{login["user"]}", '
        f'password = "{login["password"]}")',
        "QGIS  Layer > Add Layer > Add PostgreSQL Layers > New, with the five values above",
    )
    if login["host"].startswith("/"):
        say(
            "",
            "This host is a socket that only your own account can open. For other accounts, and",
            "for tools that need TCP, such as JDBC's, run `floodloss login listen`.",
        )
