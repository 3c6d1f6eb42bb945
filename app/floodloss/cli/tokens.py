"""token create, list and revoke."""

from typing import Annotated

import typer

from floodloss.cli.options import Json, database, group
from floodloss.cli.output import done, say, show

app = group("Manage the tokens that open the HTTP API.")


@app.command()
def create(
    role: Annotated[str, typer.Option(help="admin, or reader, which changes nothing.")],
    label: Annotated[str | None, typer.Option(help="Whom or what it is for.")] = None,
    json: Json = False,
) -> None:
    """Make a token. It is shown only this once."""
    from floodloss import tokens

    request = tokens.CreateToken.of(role=role, label=label)
    with database() as db:
        show(tokens.create(db, request), json, lambda made: say(made["token"]))


@app.command("list")
def list_(json: Json = False) -> None:
    """List the tokens, without their secrets."""
    with database() as db:
        show(db.rows("tokens.list"), json)


@app.command()
def revoke(token_id: Annotated[int, typer.Argument(metavar="ID")], json: Json = False) -> None:
    """Stop a token from working."""
    from floodloss import tokens

    with database() as db:
        tokens.revoke(db, token_id)
    done(f"Revoked token {token_id}.", json, revoked=token_id)
