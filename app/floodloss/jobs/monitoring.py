"""The state of the queue and the workers, for /healthz and for Prometheus."""

from collections.abc import Iterator
from contextlib import suppress
from types import SimpleNamespace

import psycopg
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily

from floodloss.db import Database, Row, connect, schema
from floodloss.jobs import messages

MEDIA_TYPE = "text/plain; version=0.0.4"
GAUGES = {
    "broker_up": "1 if Redis answers.",
    "workers": "Live workers.",
    "worker_slots": "Units that the live workers can run at once.",
    "queued_units": "Units that wait for a slot.",
    "running_units": "Units that are leased to a worker.",
    "retried_units": "Unfinished units that have lost a worker or a connection.",
    "longest_wait_seconds": "The longest that a job with queued units has waited for a turn.",
    "database_bytes": "The size of the database.",
}


def health(database_url: str, broker_url: str) -> Row:
    """`status` is "down" if no request can be served, and "degraded" if no job can run."""
    found: Row = {"database": False, "schema": False, "broker": messages.reachable(broker_url)}
    with suppress(psycopg.OperationalError), connect(database_url) as db:
        found |= {"database": True, "schema": schema.installed(db) == schema.fingerprint()}
        if found["schema"]:
            found |= db.one("monitoring.queue")
            return {"status": "ok" if found["broker"] and found["workers"] else "degraded"} | found
    return {"status": "down"} | found


def metrics(db: Database, broker_url: str) -> bytes:
    """Read from the database, so every server reports the same."""
    values = db.one("monitoring.queue") | db.one("monitoring.size")
    values["broker_up"] = messages.reachable(broker_url)

    def collect() -> Iterator[GaugeMetricFamily]:
        for name, meaning in GAUGES.items():
            yield GaugeMetricFamily(f"floodloss_{name}", meaning, values[name])
        jobs = GaugeMetricFamily("floodloss_jobs", "Stored jobs.", labels=["kind", "status"])
        for row in db.rows("monitoring.jobs"):
            jobs.add_metric([row["kind"], row["status"]], row["jobs"])
        yield jobs

    return generate_latest(SimpleNamespace(collect=collect))
