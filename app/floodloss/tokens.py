"""Bearer tokens, sign-in links and browsers' sessions. Only their hashes are stored."""

import hashlib
import secrets
from datetime import timedelta
from typing import Literal

from floodloss.db import Database, Row
from floodloss.errors import NotFound
from floodloss.requests import Name, Request

SESSION = timedelta(days=7)
LIFETIMES = {"token": None, "link": timedelta(days=1), "session": SESSION}


class CreateToken(Request):
    role: Literal["admin", "reader"]
    label: Name | None = None


def create(db: Database, request: CreateToken) -> Row:
    return _issue(db, "token", request.role, request.label)


def link(db: Database, request: CreateToken, server_url: str) -> str:
    """An address that signs one browser in. What follows # reaches no server's log."""
    code = _issue(db, "link", request.role, request.label)["token"]
    return f"{server_url.rstrip('/')}/sign-in#{code}"


def start_session(db: Database, secret: str) -> Row | None:
    """From a link, which is used up, or from a token, whose revocation ends the session too."""
    with db.transaction():
        found = db.first("tokens.exchange", sha256=_hashed(secret))
        return found and _issue(db, "session", found["role"], found["label"], found["parent_id"])


def end_session(db: Database, secret: str) -> None:
    db.run("tokens.end_session", sha256=_hashed(secret))


def holder(db: Database, secret: str, kind: Literal["token", "session"]) -> Row | None:
    """The `id` and `role` of a token or session that is in force."""
    return db.first("tokens.holder", sha256=_hashed(secret), kind=kind)


def revoke(db: Database, token_id: int) -> None:
    if not db.run("tokens.revoke", id=token_id).rowcount:
        raise NotFound(f"There is no token {token_id}.")


def _issue(db: Database, kind: str, role: str, label: str | None, parent: int | None = None) -> Row:
    secret = f"fl_{secrets.token_urlsafe(32)}"
    details = {"kind": kind, "role": role, "label": label, "lifetime": LIFETIMES[kind]}
    db.run("tokens.forget_expired")
    return db.one("tokens.create", sha256=_hashed(secret), parent=parent, **details) | {
        "token": secret
    }


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
