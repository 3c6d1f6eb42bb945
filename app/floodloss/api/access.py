"""The one gate that every request passes. What is not listed here as open is closed."""

from collections.abc import Awaitable, Callable
from urllib.parse import urlencode

import psycopg
from fastapi import Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from floodloss import tokens
from floodloss.api import connections, problems

API = "/api/v1"
OPEN = {"/healthz", "/openapi.json", "/docs", "/sign-in"}
OPEN_FOLDER = "/open/"
"""The style and scripts of those pages."""
POSTS_THAT_CHANGE_NOTHING = {"/sign-out", f"{API}/sql", f"{API}/predictions", f"{API}/curve-files"}
MOST_BODY_BYTES = 1_000_000
READING = ("GET", "HEAD")

HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "strict-origin",
    "X-Content-Type-Options": "nosniff",
}


async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    try:
        await _admit(request)
    except HTTPException as refusal:
        response = _refuse(request, refusal)
    except psycopg.OperationalError as error:
        response = problems.answer(request, error)
    else:
        response = await answer(request)
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def cookie_name(request: Request) -> str:
    """Browsers send a host's cookies to all its ports, and each may be another floodloss."""
    return f"floodloss_{request.scope['server'][1]}"


def is_admin(request: Request) -> bool:
    return bool(request.state.holder["role"] == "admin")


def refuse_readers(request: Request) -> None:
    if not is_admin(request):
        raise HTTPException(403, "This needs an admin's token.")


ADMINS_ONLY = [Depends(refuse_readers)]
"""For what a reader may not even read."""


async def _admit(request: Request) -> None:
    path = request.scope["path"]
    if _is_from_another_site(request):
        raise HTTPException(403, "Requests from other sites are refused.")
    if path not in OPEN and not path.startswith(OPEN_FOLDER):
        await _identify(request)
        if request.method not in READING and path not in POSTS_THAT_CHANGE_NOTHING:
            refuse_readers(request)
    if path != f"{API}/uploads":
        if "transfer-encoding" in request.headers:
            raise HTTPException(411, "Send a Content-Length.")
        if int(request.headers.get("content-length", 0)) > MOST_BODY_BYTES:
            raise HTTPException(413, "A request has at most 1 MB. Send files to /uploads.")


def _is_from_another_site(request: Request) -> bool:
    """Another port of this host counts too. A link from elsewhere may open a page, and no more."""
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        is_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        return site not in ("same-origin", "none") and not (is_link and _is_page(request))
    if origin := headers.get("origin"):
        return origin.partition("://")[2] != headers.get("host")
    return False


def _is_page(request: Request) -> bool:
    return not request.scope["path"].startswith("/api/")


async def _identify(request: Request) -> None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    session = request.cookies.get(cookie_name(request))
    holder = None
    if scheme.lower() == "bearer":
        async with connections.pooled(request) as db:
            holder = await run_in_threadpool(tokens.holder, db, token.strip(), "token")
    elif session:
        if request.method not in READING and not {"origin", "sec-fetch-site"} & {*request.headers}:
            raise HTTPException(403, "With a cookie, a request must show which site it is from.")
        async with connections.pooled(request) as db:
            holder = await run_in_threadpool(tokens.holder, db, session, "session")
    if not holder:
        detail = "Send a token from `floodloss token create` as `Authorization: Bearer TOKEN`."
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
    request.state.holder = holder


def _refuse(request: Request, refusal: HTTPException) -> Response:
    if refusal.status_code == 401 and problems.wants_a_page(request):
        here = request.scope["raw_path"].decode("latin-1")
        here += f"?{query}" if (query := request.scope["query_string"].decode("latin-1")) else ""
        return RedirectResponse(f"/sign-in?{urlencode({'then': here})}", 303)
    return problems.answer(request, refusal)
