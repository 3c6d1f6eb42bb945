import socket
import subprocess
import sys

import httpx
import pytest
from support import synthetic_survey

from floodloss.stack.process import wait_until


@pytest.fixture
def client(url):
    """A client of a real `floodloss serve`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def listening():
        with socket.socket() as attempt:
            return attempt.connect_ex(("127.0.0.1", port)) == 0

    command = [sys.executable, "-m", "floodloss", "serve", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            assert wait_until(listening, 60)
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client:
                yield client
        finally:
            server.terminate()


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def test_every_route_but_the_health_check_needs_a_live_token(client, ok, db):
    made = ok("token", "create", "--role", "reader")
    assert client.get("/api/v1/jobs", headers=bearer(made["token"])).status_code == 200
    assert made["token"] not in str(db.execute("TABLE tokens").fetchall())
    ok("token", "revoke", made["id"])

    assert client.get("/healthz").json() == {"status": "ok"}
    paths = client.get("/openapi.json").json()["paths"]
    del paths["/healthz"]
    assert len(paths) >= 3
    for path in paths:
        for headers in ({}, bearer("guess"), bearer(made["token"])):
            [method] = paths[path]
            answer = client.request(method, path.format(job_id=1), headers=headers, json={})
            assert (answer.status_code, answer.json()["status"]) == (401, 401)


def test_jobs_and_scores(client, ok, sql, write, start_worker):
    start_worker()
    ok("load", "survey", write("s.csv", synthetic_survey().to_csv(index=False)), "--name", "s")
    ok("dataset", "create", "d", "--survey", "s")
    design = write("t.toml", "[models.m]\ntrees = 5\n[experiments.e]")
    job = ok("study", "run", design, "--dataset", "d", "--name", "t")["id"]
    client.headers.update(bearer(ok("token", "create", "--role", "admin")["token"]))

    assert client.get(f"/api/v1/jobs/{job}").json()["status"] == "succeeded"
    assert client.get("/api/v1/jobs?status=failed").json() == {"items": [], "next_offset": None}
    first = client.get("/api/v1/scores?study=t&limit=5").json()
    rest = client.get(f"/api/v1/scores?study=t&offset={first['next_offset']}").json()
    assert first["items"] + rest["items"] == sql("SELECT * FROM report.scores ORDER BY metric")

    counted = client.post("/api/v1/sql", json={"query": "SELECT count(*) FROM report.scores"})
    assert counted.json() == [{"count": 9}]
    for query in ("TABLE floodloss.tokens", "SELECT generate_series(1, 100001)"):
        assert client.post("/api/v1/sql", json={"query": query}).status_code == 422

    for path, status in {"jobs/99": 404, "jobs/x": 422, "scores?stduy=t": 422}.items():
        answer = client.get(f"/api/v1/{path}")
        assert answer.status_code == status
        assert answer.headers["content-type"] == "application/problem+json"
