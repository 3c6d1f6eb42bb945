"""The local stack, through real processes, each in a home of its own."""

import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from support import ROOT

from floodloss.stack.process import wait_until


@pytest.fixture
def home(tmp_path):
    """Closed to other users, and too long a path for a socket."""
    (closed := tmp_path / "closed").mkdir(mode=0o700)
    return closed / ("a long name, with ü and 'quotes' " * 3) / "home"


@pytest.fixture
def floodloss(home, tmp_path):
    clean = {name: value for name, value in os.environ.items() if "FLOODLOSS" not in name}

    def floodloss(*words, code=0, python=sys.executable, **settings):
        done = subprocess.run(
            [python, "-m", "floodloss", *map(str, words), "--json"],
            env=clean | {"FLOODLOSS_HOME": str(home)} | settings,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == code, done.stderr
        return json.loads(done.stdout) if done.stdout else done.stderr

    yield floodloss
    floodloss("down")


def pids(status):
    services = [status["database"], status["broker"], status["server"], *status["workers"]]
    return [service["pid"] for service in services]


def test_up_status_doctor_and_down(floodloss):
    before = floodloss("status")
    assert (before["database"]["running"], before["url"], before["workers"]) == (False, None, [])
    assert "floodloss up" in floodloss("doctor", code=1)["checks"][1]["detail"]

    status = floodloss("up")
    assert httpx.get(f"{status['url']}/healthz", trust_env=False).status_code == 200
    assert floodloss("doctor")["ok"]
    assert pids(floodloss("up")) == pids(status)

    floodloss("down")
    assert pids(floodloss("status")) == [None, None, None]
    assert not floodloss("status")["broker"]["running"]


def test_a_failed_restore_leaves_the_worker_running(floodloss, tmp_path):
    whole = (ROOT / "tests/fixtures/0.1.0/synthetic.backup").read_bytes()
    (cut := tmp_path / "cut.backup").write_bytes(whole[:-200])
    floodloss("up")
    assert "changed nothing" in floodloss("restore", cut, code=1)
    assert len(floodloss("status")["workers"]) == 1


def test_commands_started_at_once_do_not_race(floodloss):
    commands = [("up",), ("sql", "SELECT 1 AS n"), ("up",), ("jobs", "list")]
    with ThreadPoolExecutor(len(commands)) as pool:
        first, rows, second, jobs = pool.map(lambda words: floodloss(*words), commands)
    assert (rows, jobs) == ([{"n": 1}], [])
    assert pids(first) == pids(second)


def test_it_recovers_after_everything_is_killed(floodloss, write, home):
    floodloss("load", "survey", write("s.csv", "depth_m,loss_ratio\n1,0.5"), "--name", "s")
    killed = pids(floodloss("up"))
    for pid in killed:
        os.kill(pid, signal.SIGKILL)
    assert wait_until(lambda: pids(floodloss("status")) == [None] * 3, 30)
    # As after a reboot: the sockets are gone, and the old process ids belong to others.
    shutil.rmtree(os.path.dirname((home / "database/postmaster.pid").read_text().split("\n")[4]))  # noqa: PTH120
    for lock in (home / "run").glob("*.lock"):
        lock.write_text(json.dumps({"pid": os.getpid()}))

    assert floodloss("sql", "SELECT depth_m FROM report.observations") == [{"depth_m": 1}]
    assert not set(pids(floodloss("up"))) & set(killed)
    assert floodloss("doctor")["ok"]


def test_with_both_urls_set_nothing_is_installed_or_started(floodloss, url, home):
    urls = {name: os.environ[name] for name in ("FLOODLOSS_DATABASE_URL", "FLOODLOSS_BROKER_URL")}
    status = floodloss("up", **urls)
    assert pids(status)[:2] == [None, None]
    assert floodloss("doctor", **urls)["ok"]
    floodloss("down", **urls)
    assert floodloss("sql", "SELECT 1 AS n", **urls) == [{"n": 1}]
    assert not (home / "database").exists()


def test_a_faulty_url_is_named_without_its_password(floodloss, tmp_path):
    message = floodloss("jobs", "list", code=2, FLOODLOSS_DATABASE_URL="mysql://a:secret@b/c")
    assert "postgresql://" in message
    unanswered = f"postgresql://a:secret@/c?host={tmp_path}"
    assert "secret" not in message + floodloss(
        "jobs", "list", code=1, FLOODLOSS_DATABASE_URL=unanswered
    )


def test_the_demo_runs_twice_from_a_wheel_outside_the_checkout(floodloss, tmp_path):
    source, venv = tmp_path / "source", tmp_path / "venv"
    litter = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build")
    shutil.copytree(ROOT, source, symlinks=True, ignore=litter)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    python = venv / "bin/python"
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, source], check=True)
    [wheel] = tmp_path.glob("*.whl")
    subprocess.run([*pip, "--python", python, "install", "--no-deps", wheel], check=True)
    shutil.rmtree(source)
    # The dependencies are borrowed. A plain path does not bring the editable install with it.
    [packages] = venv.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    first, second = (floodloss("demo", python=python) for _ in range(2))
    mae = {row["model"]: row["mean"] for row in first["scores"] if row["metric"] == "mae"}
    assert mae["footprints"] < 0.85 * min(mae["shuffled_footprints"], mae["depth_alone"])
    assert first["synthetic"]
    assert first["scores"] == second["scores"]
    losses, again = first["assessment"], second["assessment"]
    assert 0 < losses["ead_low"] < losses["ead"] < losses["ead_high"]
    assert (losses["assessment"], losses["synthetic"]) == (again["assessment"], True)
    assert losses["ead"] == pytest.approx(again["ead"])


def test_the_demo_on_real_footprints(floodloss, data):
    study = floodloss("demo", "--osm", data / "osm/aachen.osm.pbf")
    assert (study["status"], study["synthetic"]) == ("succeeded", True)
    [found] = floodloss(
        "sql", "SELECT count(*), count(source_id) AS matched FROM report.observations"
    )
    assert found["matched"] > 0.95 * found["count"] > 1500
