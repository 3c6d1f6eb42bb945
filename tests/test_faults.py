"""Real faults in the middle of a real study, on a stack of this file's own.

After each, the study must finish by itself with the results of an undisturbed run.
"""

import os
import signal
import subprocess
import time
from functools import partial

import floods
import numpy as np
import pytest
import redis
from deployment import FLOODLOSS, Deployment, until
from support import synthetic_survey

from floodloss.assessment import submission
from floodloss.assessment.request import Assess
from floodloss.datasets import datasets
from floodloss.db import connect
from floodloss.ingest import buildings
from floodloss.ingest.hazard import loading
from floodloss.ingest.survey import surveys
from floodloss.jobs import lifecycle, messages, monitoring
from floodloss.stack import broker, postgres, services

LEASE_S = 2


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FLOODLOSS_HOME", str(folder / "home"))
        patch.setenv("FLOODLOSS_LEASE_S", str(LEASE_S))
        for name in ("DATABASE_URL", "BROKER_URL", "READER_URL"):
            patch.delenv(f"FLOODLOSS_{name}", raising=False)
        try:
            with services.open_database() as db:
                synthetic_survey().to_csv(file := folder / "s.csv", index=False)
                surveys.load(db, file, surveys.LoadSurvey(name="s", synthetic=True), lambda _: None)
                datasets.create(db, datasets.CreateDataset(name="d", surveys=("s",)))
            stack = Deployment(folder, services.urls())
            try:
                yield stack
            finally:
                stack.close()
        finally:
            services.stop()


@pytest.fixture(scope="module")
def undisturbed(stack):
    stack.have_workers(2)
    return stack.results(stack.submit("undisturbed"))


@pytest.fixture
def midway(stack, undisturbed, request):
    stack.have_workers(1)
    return partial(stack.midway, partial(stack.submit, request.node.name[:60]))


@pytest.fixture
def recovers(stack, undisturbed):
    def recovers(job):
        assert stack.results(job) == undisturbed
        until(lambda: len(stack.said("unit done", job_id=job)) >= 6)
        assert sorted(line["unit"] for line in stack.said("unit done", job_id=job)) == [*range(6)]
        assert stack.units(job, "attempt")[:2] == [1, 1]

    return recovers


def health(stack):
    return monitoring.health(*stack.urls.values())


def test_two_workers_with_no_shared_files_share_a_study(stack, midway, recovers):
    stack.have_workers(2)
    with midway() as job:
        assert health(stack).items() >= {"status": "ok", "workers": 2, "running_units": 2}.items()
    recovers(job)
    for worker in stack.live():
        assert worker.said("unit done", job_id=job)
        assert not (worker.folder / "database").exists()


def test_two_workers_with_no_shared_files_share_an_assessment(stack, monkeypatch):
    def submit(name):
        what = {"buildings": "town", "hazards": ["flood"], "model": "jrc-europe"}
        return submission.submit(stack.db, Assess.of(name=name, **what, value_per_m2=10))["job_id"]

    def losses(name):
        query = "SELECT source_id, loss FROM report.losses WHERE assessment = %s ORDER BY 1"
        return stack.db.execute(query, [name]).fetchall()

    # They lie far apart, because a unit is an area.
    homes = floods.buildings(*(floods.over(100 * number) for number in range(6)))
    (town := stack.folder / "town.geojson").write_text(homes)
    flood = floods.raster(stack.folder / "flood.tif", np.linspace(0.1, 3, 600))
    buildings.load(stack.db, town, buildings.LoadBuildings(name="town"), lambda _: None)
    loading.load(stack.db, flood, loading.LoadHazard(name="flood", unit="m"), lambda _: None)
    for file in (town, flood):
        file.unlink()

    stack.have_workers(2)
    whole = submit("whole")
    until(lambda: stack.job(whole)["finished_at"])
    monkeypatch.setattr("floodloss.assessment.job.BUILDINGS_A_UNIT", 1)
    with stack.midway(partial(submit, "shared"), "rasters") as job:
        pass
    until(lambda: stack.job(job)["finished_at"])
    assert len({row["loss"] for row in losses("shared")}) == 6
    assert losses("shared") == losses("whole")
    until(lambda: all(worker.said("unit done", job_id=job) for worker in stack.live()))


def test_a_whole_worker_is_killed(stack, midway, recovers):
    stack.have_workers(2)
    with midway() as job:
        pid = stack.attempt(job)["pid"]
        [worker] = [worker for worker in stack.live() if worker.said(pid=pid)]
        worker.kill()
    recovers(job)
    assert stack.units(job, "lost_leases")[2] == 1


def test_a_pool_process_is_killed(stack, midway, recovers):
    with midway() as job:
        os.kill(stack.attempt(job)["pid"], signal.SIGKILL)
    recovers(job)
    assert stack.units(job, "lost_leases")[2] == 1


def test_redis_is_flushed(stack, midway, recovers):
    with midway() as job, redis.Redis(unix_socket_path=broker.url().partition("://")[2]) as client:
        client.flushall()
    recovers(job)


def test_redis_is_killed_mid_job_and_is_down_at_a_submission(stack, midway, recovers):
    with midway() as job:
        os.kill(broker.PROCESS.pid(), signal.SIGKILL)
        until(lambda: not broker.PROCESS.alive())
    later = stack.submit("while Redis is down")
    stack.wake()
    assert health(stack).items() >= {"status": "degraded", "broker": False}.items()
    assert stack.job(later)["units_done"] < 6
    broker.start()
    recovers(job)
    recovers(later)


def test_postgresql_is_down_for_longer_than_a_lease(stack, midway, recovers):
    with midway() as job:
        postgres.PROCESS.stop()
    assert health(stack)["status"] == "down"
    time.sleep(LEASE_S)
    postgres.start()
    stack.db.close()
    stack.db = connect(stack.url)
    recovers(job)
    assert stack.units(job, "interruptions")[2] == 1
    assert not any(stack.units(job, "lost_leases"))


def test_messages_come_twice_and_a_unit_outlasts_the_visibility_timeout(stack, midway, recovers):
    with midway() as job, messages.celery_app(broker.url()) as app:
        assert app.conf.broker_transport_options["visibility_timeout"] == LEASE_S
        for _ in range(12):
            app.send_task(messages.TASK, task_id="the same", queue=messages.queue_name(stack.db))
        time.sleep(1.5 * LEASE_S)
    recovers(job)
    assert stack.units(job, "attempt") == [1] * 6


def test_a_unit_that_always_dies_fails_its_job_and_no_other(stack, midway, recovers):
    with midway() as job:
        # Or the freed slot would take the next unit, and wait at the gate with it.
        stack.db.execute(
            "UPDATE units SET status = 'running', leased_until = 'infinity' "
            "WHERE job_id = %s AND status = 'queued'",
            [job],
        )
        for number in (1, 2, 3):
            os.kill(stack.attempt(job, number)["pid"], signal.SIGKILL)
            stack.db.execute(  # Other tests wait for the lease to end.
                "UPDATE units SET leased_until = now() "
                "WHERE job_id = %s AND position = 2 AND attempt = %s AND status = 'running'",
                [job, number],
            )
        until(lambda: stack.job(job)["error"])
        assert "A worker died 3 times in unit 2" in stack.job(job)["error"]
    recovers(stack.submit("another"))
    assert stack.units(job, "attempt")[2] == 3


def test_ctrl_c_leaves_a_job_and_cancel_stops_its_running_unit(stack, midway, recovers):
    with midway() as job:
        command = [*FLOODLOSS, "jobs", "wait", str(job)]
        options = {"env": os.environ | stack.urls, "stderr": subprocess.PIPE, "text": True}
        # A run in the background inherits an order to ignore Ctrl-C.
        options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        with subprocess.Popen(command, **options) as waiting:
            assert waiting.stderr.readline().startswith(f"job {job}:")
            waiting.send_signal(signal.SIGINT)
            advice = waiting.stderr.read()
        assert (waiting.returncode, stack.job(job)["status"]) == (130, "running")
        assert f"jobs wait {job}" in advice
        assert f"jobs cancel {job}" in advice

        lifecycle.cancel(stack.db, job)
        # The gate is still shut: only an end to the unit's process ends its query.
        waiting = "SELECT FROM pg_locks WHERE NOT granted"
        until(lambda: stack.said("unit stopped", job_id=job))
        until(lambda: not stack.db.execute(waiting).rowcount)
        assert stack.units(job, "status") == ["done"] * 2 + ["queued"] * 4
    lifecycle.retry(stack.db, job)
    recovers(job)
    assert not any(stack.units(job, "lost_leases"))


def test_a_short_job_overtakes_a_long_one(stack, recovers):
    stack.have_workers(1)
    long = stack.submit("long", repeats=2000)
    until(lambda: stack.job(long)["units_done"])
    recovers(stack.submit("short"))
    assert lifecycle.cancel(stack.db, long)["units_done"] < 1000


def test_an_upgrade_stops_old_workers_and_begins_with_a_backup(stack, undisturbed):
    stack.have_workers(1)
    stack.db.execute("UPDATE installation SET fingerprint = '0.0.1+old'")
    until(lambda: not stack.live())
    assert stack.said("worker stopping")
    assert health(stack).items() >= {"status": "down", "schema": False}.items()

    services.open_database().close()
    assert health(stack).items() >= {"status": "degraded", "workers": 0}.items()
    [backup] = (stack.folder / "home/backups").iterdir()
    assert services.restore(backup, replace=True)["version"] == "0.0.1+old"
    job = stack.db.one("studies.lock", name="undisturbed")["job_id"]
    assert stack.results(job) == undisturbed
    password = stack.db.info.password
    assert not any(password in worker.log.read_text() for worker in stack.workers)
