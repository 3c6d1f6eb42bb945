"""The rules of stages and leases, on a kind of job that only keeps a list."""

import os
import signal

import pytest
from support import synthetic_survey

from floodloss.errors import Failure
from floodloss.jobs import leases, lifecycle
from floodloss.jobs.kind import Kind
from floodloss.stack.process import wait_until


@pytest.fixture
def kind(db):
    db.execute("CREATE TABLE results (job bigint, value integer)")

    def plan(db, job_id, stage):
        total = db.execute("SELECT sum(value) FROM results WHERE job = %s", [job_id]).fetchone()
        return [[{"n": 1}, {"n": 2}, {"n": 3}], [{"n": 10 * (total["sum"] or 0)}], []][stage]

    def run(db, unit):
        return lambda: db.execute(
            "INSERT INTO results VALUES (%s, %s)", [unit.job_id, unit.task["n"]]
        )

    return Kind("sums", plan, run)


def submit(db, kind):
    return lifecycle.submit(db, kind, "sums", 1, 0, lambda _: None)


def results(db):
    return [row["value"] for row in db.execute("SELECT value FROM results ORDER BY 1")]


def drain(db, url, kind):
    for _ in range(10):
        leases.work(db, url, {kind.name: kind})


def lose_leases(db):
    db.execute("UPDATE units SET leased_until = now() - interval '1 s' WHERE status = 'running'")
    leases.sweep(db)


def test_a_later_stage_is_planned_from_earlier_results(db, url, kind):
    job = submit(db, kind)
    drain(db, url, kind)
    assert results(db) == [1, 2, 3, 60]
    found = lifecycle.find(db, job)
    assert (found["status"], found["units_done"], found["units_total"]) == ("succeeded", 4, 4)


def test_jobs_take_turns(db, kind):
    first, second = submit(db, kind), submit(db, kind)
    assert [leases.claim(db).job_id for _ in range(6)] == [first, second] * 3
    assert leases.claim(db) is None


def test_a_live_lease_is_left_alone_and_a_lost_one_fences_out_its_holder(db, kind):
    submit(db, kind)
    late = leases.claim(db)
    leases.sweep(db)
    assert leases.claim(db).position == 1
    lose_leases(db)
    current = leases.claim(db)
    assert (current.position, current.attempt) == (late.position, 2)

    leases.complete(db, kind, late, kind.run(db, late))
    assert results(db) == []
    for _ in range(2):
        leases.complete(db, kind, current, kind.run(db, current))
    assert results(db) == [1]


def test_a_unit_that_keeps_killing_its_worker_fails_the_job(db, url, kind):
    job = submit(db, kind)
    for _ in range(3):
        assert leases.claim(db).position == 0
        lose_leases(db)
    assert "died 3 times" in lifecycle.find(db, job)["error"]
    assert leases.claim(db) is None


def test_a_failure_is_stored_and_a_retry_keeps_finished_units(db, url, kind):
    def run(db, unit):
        def store_then_fail():
            kind.run(db, unit)()
            if unit.task["n"] == 2:
                raise Failure("Two is unlucky.")

        return store_then_fail

    job = submit(db, kind)
    drain(db, url, Kind("sums", kind.plan, run))
    assert (lifecycle.find(db, job)["error"], results(db)) == ("Two is unlucky.", [1])
    lifecycle.retry(db, job)
    drain(db, url, kind)
    assert results(db) == [1, 2, 3, 60]


def test_a_cancelled_job_stores_nothing_more(db, url, kind):
    job = submit(db, kind)
    unit = leases.claim(db)
    lifecycle.cancel(db, job)
    leases.complete(db, kind, unit, kind.run(db, unit))
    assert (results(db), leases.claim(db)) == ([], None)
    lifecycle.retry(db, job)
    drain(db, url, kind)
    assert results(db) == [1, 2, 3, 60]


def test_a_study_outlives_its_worker_with_the_same_results(ok, sql, write, db, start_worker):
    ok("load", "survey", write("s.csv", synthetic_survey(600).to_csv(index=False)), "--name", "s")
    ok("dataset", "create", "d", "--survey", "s")
    design = write("t.toml", "[models.m]\n[experiments.e]\nsplitter = {kind='random', repeats=60}")
    worker = start_worker(cores=1)
    job = ok("study", "run", design, "--dataset", "d", "--name", "killed", "--detach")["id"]
    assert wait_until(lambda: lifecycle.find(db, job)["units_done"], 120)
    os.kill(worker.pid, signal.SIGKILL)
    assert lifecycle.find(db, job)["status"] == "running"

    start_worker()
    ok("study", "run", design, "--dataset", "d", "--name", "undisturbed")
    ok("jobs", "wait", job)
    killed, undisturbed = (
        sql(
            f"SELECT metric, mean, sd, repeats FROM report.scores WHERE study = '{name}' ORDER BY 1"
        )
        for name in ("killed", "undisturbed")
    )
    assert len(killed) == 9
    assert killed == undisturbed
