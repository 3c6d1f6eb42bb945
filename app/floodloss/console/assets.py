"""Styles and scripts. Those of other makers come from their Python packages."""

from importlib.resources import files
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse

from floodloss.api.access import OPEN_FOLDER

router = APIRouter()

FILES = {
    file.name: Path(str(file))
    for file in (
        *(files("floodloss.console") / "static").iterdir(),
        files("plotly") / "package_data" / "plotly.min.js",
        files("fastapi_offline") / "static" / "swagger-ui-bundle.js",
        files("fastapi_offline") / "static" / "swagger-ui.css",
    )
}
# What the sign-in page and the API's description need.
OPEN = {
    "console.css",
    "icon.svg",
    "sign-in.js",
    "docs.js",
    "swagger-ui-bundle.js",
    "swagger-ui.css",
}


def address(name: str) -> str:
    return f"{OPEN_FOLDER if name in OPEN else '/static/'}{name}"


@router.get(OPEN_FOLDER + "{name}")
@router.get("/static/{name}")
def asset(request: Request, name: str) -> Response:
    if name not in FILES or request.scope["path"] != address(name):
        raise HTTPException(404, "There is no such file.")
    kept = {"Cache-Control": "private, no-cache"}
    response = FileResponse(FILES[name], headers=kept, stat_result=FILES[name].stat())
    is_same = request.headers.get("if-none-match") == response.headers["etag"]
    return Response(status_code=304, headers=kept) if is_same else response
