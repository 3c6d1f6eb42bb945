"""The HTTP API."""

from fastapi import FastAPI

from floodloss import __version__
from floodloss.api import problems, results, sql


def create_app(database_url: str) -> FastAPI:
    # FastAPI's own docs pages are off: they load their scripts from other hosts.
    app = FastAPI(title="floodloss", version=__version__, docs_url=None, redoc_url=None)
    app.state.database_url = database_url
    problems.install(app)
    for routes in (results, sql):
        app.include_router(routes.router, prefix="/api/v1")

    @app.get("/healthz")
    def health() -> dict[str, str]:
        """Needs no token."""
        return {"status": "ok"}

    return app
