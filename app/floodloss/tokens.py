"""Bearer tokens for the HTTP API. Only their hashes are stored."""

import hashlib
import secrets
from typing import Literal

from floodloss.db import Database, Row
from floodloss.errors import NotFound
from floodloss.requests import Name, Request


class CreateToken(Request):
    role: Literal["admin", "reader"]
    label: Name | None = None


def create(db: Database, request: CreateToken) -> Row:
    token = f"fl_{secrets.token_urlsafe(32)}"
    return db.one("tokens.create", sha256=_hashed(token), **request.model_dump()) | {"token": token}


def role_of(db: Database, token: str) -> str | None:
    row = db.first("tokens.role", sha256=_hashed(token))
    return row["role"] if row else None


def revoke(db: Database, token_id: int) -> None:
    if not db.run("tokens.revoke", id=token_id).rowcount:
        raise NotFound(f"There is no token {token_id}.")


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
