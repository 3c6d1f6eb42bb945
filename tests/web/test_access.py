import re

import httpx
import pytest
from serving import MARKUP, QUOTED, SECRET, problem

from floodloss.api import access

HTML = {"Accept": "text/html"}


@pytest.fixture
def nobody(site):
    with httpx.Client(base_url=site, trust_env=False, verify=False) as client:
        yield client


def operations(client):
    """Each method and address of the API, with 1 for every parameter."""
    paths = client.get("/openapi.json").json()["paths"]
    found = [(m.upper(), re.sub("{.*?}", "1", path)) for path in paths for m in paths[path]]
    assert len(found) > 90
    return [(method, path) for method, path in found if path != "/healthz"]


def test_only_the_health_check_the_sign_in_page_and_the_description_are_open(nobody, api, db):
    assert api.token["token"] not in str(db.execute("TABLE tokens").fetchall())
    assert api.delete(f"/tokens/{api.token['id']}").status_code == 204
    problem(api.get("/jobs"), 401)
    problem(nobody.get("/api/v1/jobs", headers={"Authorization": "Bearer guess"}), 401)

    for method, path in operations(nobody):
        problem(nobody.request(method, path, content="{not json"), 401)
    for path in ("/", "/map", "/framed/x", "/static/map.js", "/nowhere"):
        problem(nobody.get(path), 401)
        assert nobody.get(path, headers=HTML).headers["location"].startswith("/sign-in?then=")
    for path in ("/healthz", "/sign-in", "/docs", "/open/console.css"):
        assert nobody.get(path).status_code == 200
    problem(nobody.get("/open/map.js"), 404)


def test_a_reader_changes_nothing_and_sees_no_address(nobody, reader, api):
    for method, path in operations(nobody):
        if method != "GET" and path not in access.POSTS_THAT_CHANGE_NOTHING:
            problem(reader.request(method, path.removeprefix("/api/v1"), json={}), 403)
    for path in ("set-aside/x", "reviews/x", "corrections/x", "model-files/x", "tokens", "uploads"):
        problem(reader.get(f"/{path}"), 403)
    upload = api.upload("s.csv", "depth_m\n1")
    problem(reader.post("/predictions", json={"model": MARKUP, "upload": upload}), 403)

    page = str(reader.base_url.join(f"/surveys/{QUOTED}"))
    assert SECRET in api.get(page).text
    assert SECRET in api.get(f"/set-aside/{QUOTED}").text
    for seen in (page, f"/surveys/{QUOTED}", "/report/observations", "/jobs"):
        assert SECRET not in reader.get(seen).raise_for_status().text


def test_a_link_works_once_and_its_session_ends(nobody, ok, site, db):
    code = ok("token", "link", "--url", site)["sign_in_url"].removeprefix(f"{site}/sign-in#")
    problem(nobody.get("/api/v1/jobs", headers={"Authorization": f"Bearer {code}"}), 401)
    cookie = nobody.post("/sign-in", json={"token": code}).headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=lax" in cookie
    problem(nobody.post("/sign-in", json={"token": code}), 401)
    assert nobody.get("/").status_code == 200

    db.execute("UPDATE tokens SET expires_at = now() WHERE kind = 'session'")
    problem(nobody.get("/"), 401)


@pytest.mark.parametrize("ending", ["revoke", "sign out"])
def test_a_session_from_a_token_has_its_role_and_can_be_ended(nobody, reader, ok, site, ending):
    nobody.headers["Origin"] = site
    nobody.post("/sign-in", json={"token": reader.token["token"]})
    assert nobody.post("/api/v1/sql", json={"query": "SELECT 1"}).status_code == 200
    problem(nobody.delete("/api/v1/regions/south"), 403)
    copied = httpx.Cookies(nobody.cookies)
    ok("token", "revoke", reader.token["id"]) if ending == "revoke" else nobody.post("/sign-out")
    nobody.cookies = copied
    problem(nobody.get("/"), 401)


def test_requests_from_other_sites_are_refused(nobody, api, site):
    nobody.post("/sign-in", json={"token": api.token["token"]})
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    for headers in (
        {},
        link,
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        problem(nobody.delete("/api/v1/regions/south", headers=headers), 403)
    problem(nobody.get("/api/v1/jobs", headers=link), 403)
    problem(nobody.get("/", headers=link | {"Sec-Fetch-Dest": "iframe"}), 403)
    assert nobody.get("/", headers=link).status_code == 200
    assert nobody.delete("/api/v1/regions/south", headers={"Origin": site}).status_code == 204
