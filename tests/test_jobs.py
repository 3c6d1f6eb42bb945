"""The rules of stages and leases, on a kind of job that only keeps a list."""

import json
import logging
import os
from contextlib import nullcontext
from unittest.mock import patch

import pytest

from floodloss import logs
from floodloss.cli import waiting
from floodloss.errors import Failure
from floodloss.jobs import leases, lifecycle
from floodloss.jobs.kind import Kind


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
    db.execute("UPDATE units SET leased_until = now() WHERE status = 'running'")
    with patch.object(leases, "lease_s", return_value=0):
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


def test_a_unit_beside_one_that_kills_whole_workers_is_not_blamed(db, url, kind):
    guilty, bystander = submit(db, kind), submit(db, kind)
    while lifecycle.find(db, guilty)["status"] != "failed":
        running = [unit for unit in (leases.claim(db), leases.claim(db)) if unit]
        if any((unit.job_id, unit.position) == (guilty, 0) for unit in running):
            lose_leases(db)
        else:
            for unit in running:
                leases.complete(db, kind, unit, kind.run(db, unit))
    drain(db, url, kind)
    assert lifecycle.find(db, bystander)["status"] == "succeeded"


def test_leases_lost_to_restarts_of_the_database_have_a_count_of_their_own(db, kind):
    job = submit(db, kind)
    for _ in range(leases.MAX_INTERRUPTIONS):
        assert leases.claim(db).position == 0
        db.execute("UPDATE units SET leased_until = pg_postmaster_start_time() WHERE position = 0")
        leases.sweep(db)
    assert "database was lost 10 times" in lifecycle.find(db, job)["error"]


def test_another_version_is_given_no_unit(db, kind):
    submit(db, kind)
    db.execute("UPDATE installation SET fingerprint = '9.0.0+0'")
    assert leases.claim(db) is None


def test_a_failure_quotes_no_row_in_the_log_or_the_job(db, url, kind, capsys):
    def run(db, unit):
        logging.getLogger("kombu").warning("redis://:s3/cr@t@host and password='s3 cr' failed")
        return lambda: db.execute("INSERT INTO homes VALUES (%s, NULL)", ["Mill Lane 7"])

    db.execute("CREATE TABLE homes (address text, depth float8 NOT NULL)")
    job = submit(db, kind)
    with patch.object(logging.root, "handlers", []):
        logs.configure()
        drain(db, url, Kind("sums", kind.plan, run))
    text, error = capsys.readouterr().err, lifecycle.find(db, job)["error"]
    lines = [json.loads(line) for line in text.splitlines()]
    assert [line["job_id"] for line in lines] == [job] * 3
    assert lines[1]["message"] == "redis://:***@host and password=*** failed"
    assert lines[2]["error"] == "NotNullViolation"
    assert "not-null" in error
    assert "Mill Lane" not in text + error


def test_a_job_without_a_worker_says_so(ok, run, db, kind, monkeypatch):
    job = submit(db, kind)
    assert ok("jobs", "show")["lacks_worker"]
    for command in ("show", "list"):
        assert "No worker is running" in run("jobs", command).out

    said = []

    def report(message):
        said.append(message)
        lifecycle.cancel(db, job)

    monkeypatch.setattr(waiting, "progress", lambda: nullcontext(report))
    run("jobs", "wait")
    lifecycle.retry(db, job)
    monkeypatch.setenv("FLOODLOSS_BROKER_URL", f"{os.environ['FLOODLOSS_BROKER_URL']}.gone")
    run("jobs", "wait")
    assert "no worker is running" in said[0]
    assert "Redis does not answer" in said[1]
    assert not ok("jobs", "show")["lacks_worker"]
