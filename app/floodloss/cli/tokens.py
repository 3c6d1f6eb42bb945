"""token create, link, list and revoke."""

from typing import Annotated

import typer

from floodloss.cli.options import Json, database
from floodloss.cli.output import done, say, show
from floodloss.cli.usage import App
from floodloss.errors import BadInput

app = App("Manage the tokens that open the console and the HTTP API.")

Role = Annotated[str, typer.Option(help="admin, or reader, who can change nothing.")]


@app.command()
def create(
    role: Role,
    label: Annotated[str | None, typer.Option(help="Whom or what it is for.")] = None,
    json: Json = False,
) -> None:
    """Make a token. It is shown only this once."""
    from floodloss import tokens

    request = tokens.CreateToken.of(role=role, label=label)
    with database() as db:
        show(tokens.create(db, request), json, lambda made: say(made["token"]))


@app.command()
def link(
    role: Role = "admin",
    label: Annotated[str | None, typer.Option(help="Whom it is for.")] = None,
    url: Annotated[
        str | None, typer.Option(help="The server's address.", show_default="the local server's")
    ] = None,
    json: Json = False,
) -> None:
    """Make a link that signs one browser in to the console, within a day."""
    address = sign_in_link(role, label, url)
    done(address, json, sign_in_url=address)


def sign_in_link(role: str = "admin", label: str | None = None, url: str | None = None) -> str:
    from floodloss import tokens
    from floodloss.stack import services

    request = tokens.CreateToken.of(role=role, label=label)
    if not (url := url or services.server_url()):
        raise BadInput("No local server is running. Run `floodloss up`, or give --url.")
    with database() as db:
        return tokens.link(db, request, url)


@app.command("list")
def list_(json: Json = False) -> None:
    """List the tokens, without their secrets."""
    with database() as db:
        show(db.rows("tokens.list"), json)


@app.command()
def revoke(
    token_id: Annotated[int, typer.Argument(metavar="ID", help="Its id, as `list` shows it.")],
    json: Json = False,
) -> None:
    """Stop a token from working."""
    from floodloss import tokens

    with database() as db:
        tokens.revoke(db, token_id)
    done(f"Revoked token {token_id}.", json, revoked=token_id)
