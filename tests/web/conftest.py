"""Here a test's database starts with the town of serving.py, unless it asks for `empty`."""

import itertools
import os
import shutil

import pytest
from playwright.sync_api import sync_playwright
from serving import Api, fill, serving

from floodloss.console import create_app
from floodloss.stack import postgres

BROWSERS = ("chromium", "chromium-browser", "google-chrome")

_numbers = itertools.count()


@pytest.fixture(scope="session")
def app(server):
    return create_app(postgres.url(), os.environ["FLOODLOSS_BROKER_URL"])


@pytest.fixture(scope="session")
def town(server, app):
    server.execute("CREATE DATABASE town TEMPLATE floodloss")
    url = postgres.url("town")
    with serving(app, url) as site, Api(site, url, "admin") as api:
        fill(api)
    return "town"


@pytest.fixture
def empty():
    pass


@pytest.fixture
def url(request, server, town, monkeypatch):
    name, template = (
        f"web_{next(_numbers)}",
        "floodloss" if "empty" in request.fixturenames else town,
    )
    server.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    monkeypatch.setenv("FLOODLOSS_DATABASE_URL", postgres.url(name))
    yield postgres.url(name)
    server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def site(app, url):
    with serving(app, url) as address:
        yield address


@pytest.fixture
def api(site, url):
    with Api(site, url, "admin") as client:
        yield client


@pytest.fixture
def reader(site, url):
    with Api(site, url, "reader") as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    if not (program := next(filter(None, map(shutil.which, BROWSERS)), None)):
        pytest.skip(f"needs a browser: none of {', '.join(BROWSERS)} is on the PATH")
    with sync_playwright() as playwright:
        # The map needs WebGL, which without a graphics card must be asked for.
        yield playwright.chromium.launch(
            executable_path=program, args=["--enable-unsafe-swiftshader"]
        )
