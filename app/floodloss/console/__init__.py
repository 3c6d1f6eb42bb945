"""The web console: pages that the server renders, and a little JavaScript that calls the API."""

from fastapi import FastAPI

from floodloss import api
from floodloss.console import assets, data, rendering, results, signing, tools


def create_app(database_url: str, broker_url: str) -> FastAPI:
    """The API, with the console at its root."""
    app = api.create_app(database_url, broker_url)
    app.state.problem_page = rendering.problem_page
    for routes in (assets, signing, data, results, tools):
        app.include_router(routes.router, include_in_schema=False)
    return app
