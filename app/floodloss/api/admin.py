"""Workers and the queue, tokens, and database logins."""

from typing import Any

from fastapi import APIRouter, Request

from floodloss import __version__, requests, tokens
from floodloss.api import answers
from floodloss.api.access import ADMINS_ONLY
from floodloss.api.connections import Db, SlowDb
from floodloss.api.paging import Id, Page, Wanted
from floodloss.db import logins
from floodloss.jobs import messages

router = APIRouter(tags=["System"])


class CreateLogin(requests.Request):
    name: str
    replace: bool = False


@router.get("/system", response_model=answers.System)
def get_system(db: Db, request: Request) -> Any:
    return {
        "version": __version__,
        "broker": messages.reachable(request.app.state.broker_url),
        "queued_units": db.one("units.count_queued")["units"],
        "workers": db.rows("workers.list"),
    }


@router.post("/tokens", status_code=201, response_model=answers.NewToken)
def create_token(db: Db, request: tokens.CreateToken) -> Any:
    return tokens.create(db, request)


@router.get("/tokens", response_model=Page[answers.Token], dependencies=ADMINS_ONLY)
def list_tokens(db: Db, wanted: Wanted) -> Any:
    """With sign-in links and browsers' sessions, and without their secrets. For admins only."""
    return wanted.cut(db.rows("tokens.list"))


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_token(db: Db, token_id: Id) -> None:
    tokens.revoke(db, token_id)


@router.post("/logins", status_code=201, response_model=answers.NewLogin)
def create_login(db: SlowDb, request: CreateLogin) -> Any:
    """A person's read-only database login. With `replace`, it gets a new password."""
    return logins.create(db, request.name, request.replace)


@router.get("/logins", response_model=Page[answers.Login], dependencies=ADMINS_ONLY)
def list_logins(db: Db, wanted: Wanted) -> Any:
    return wanted.cut(db.rows("logins.list"))


@router.delete("/logins/{name}", status_code=204)
def delete_login(db: SlowDb, name: requests.Name) -> None:
    logins.delete(db, name)
