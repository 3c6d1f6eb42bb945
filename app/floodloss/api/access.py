"""The database connection and the token check that routes depend on."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from floodloss import tokens
from floodloss.db import Database, connect

_bearer = HTTPBearer(auto_error=False)


def _database(request: Request) -> Iterator[Database]:
    with connect(request.app.state.database_url) as db:
        yield db


Db = Annotated[Database, Depends(_database)]


def _refusal() -> HTTPException:
    detail = "Send a token from `floodloss token create` as `Authorization: Bearer TOKEN`."
    return HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


def _token(sent: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> str:
    if sent is None:
        raise _refusal()
    return sent.credentials


def require_token(token: Annotated[str, Depends(_token)], db: Db) -> None:
    if tokens.holder(db, token, "token") is None:
        raise _refusal()
