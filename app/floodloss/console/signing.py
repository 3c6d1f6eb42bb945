"""Signing a browser in and out."""

from fastapi import APIRouter, HTTPException, Request, Response

from floodloss import requests, tokens
from floodloss.api.access import cookie_name
from floodloss.api.connections import Db
from floodloss.console.rendering import page

router = APIRouter()


class SignIn(requests.Request):
    token: str


@router.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    return page(request, "sign_in")


@router.post("/sign-in", status_code=204)
def sign_in(db: Db, request: Request, response: Response, sent: SignIn) -> None:
    if not (session := tokens.start_session(db, sent.token.strip())):
        raise HTTPException(401, "This link or token is used up, expired, revoked or mistyped.")
    response.set_cookie(
        cookie_name(request),
        session["token"],
        max_age=int(tokens.SESSION.total_seconds()),
        httponly=True,
        samesite="lax",
        secure=request.scope["scheme"] == "https",
    )


@router.post("/sign-out", status_code=204)
def sign_out(db: Db, request: Request, response: Response) -> None:
    tokens.end_session(db, request.cookies.get(cookie_name(request), ""))
    response.delete_cookie(cookie_name(request))
