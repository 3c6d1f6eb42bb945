"""docker-compose.yml, with no Docker engine: its settings, and its commands as plain processes."""

import json
import os
import shutil
import socket
import subprocess
import sys

import pytest
from deployment import FLOODLOSS, until
from support import ROOT

from floodloss.db import connect
from floodloss.stack import postgres

PASSWORDS = {"DATABASE_PASSWORD": "first", "BROKER_PASSWORD": "second"}


def config(**variables):
    if not (compose := shutil.which("docker-compose")):
        pytest.skip("needs docker-compose 2 or newer on the PATH")
    command = [compose, "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(command, env=variables, cwd=ROOT, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services():
    done = config(**PASSWORDS)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


@pytest.mark.parametrize("given", PASSWORDS)
def test_no_password_has_a_default(given):
    [missing] = PASSWORDS.keys() - {given}
    done = config(**{given: "secret"})
    assert (done.returncode > 0, missing in done.stderr) == (True, True)


def test_ports_are_on_loopback_and_lasting_services_are_checked(services):
    ports = [port for service in services.values() for port in service.get("ports", ())]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}
    assert [name for name, service in services.items() if "healthcheck" not in service] == [
        "migrate"
    ]
    assert not {"ports", "container_name", "volumes"} & services["worker"].keys()


def test_the_commands_and_health_checks_work(services, server, monkeypatch, tmp_path):
    server.execute("CREATE DATABASE composed")
    monkeypatch.setenv("FLOODLOSS_DATABASE_URL", url := postgres.url("composed"))
    monkeypatch.setenv("FLOODLOSS_HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])

    def here(words):
        return [word.replace("0.0.0.0", "127.0.0.1").replace("8000", port) for word in words]

    def is_healthy(name):
        _, program, *words = services[name]["healthcheck"]["test"]
        start = {"python": [sys.executable], "floodloss": FLOODLOSS}[program]
        return subprocess.run([*start, *here(words)], capture_output=True).returncode == 0

    subprocess.run([*FLOODLOSS, *services["migrate"]["command"]], check=True)
    assert not any(map(is_healthy, ("api", "worker")))
    running = [
        subprocess.Popen([*FLOODLOSS, *here(services[name]["command"])])
        for name in ("api", "worker")
    ]
    try:
        with connect(url) as db:
            until(lambda: db.rows("workers.list"))
        assert is_healthy("worker")
        until(lambda: is_healthy("api"))
    finally:
        for process in running:
            process.terminate()
        for process in running:
            process.wait(60)
