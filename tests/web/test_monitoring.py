import httpx
from prometheus_client.parser import text_string_to_metric_families

from floodloss.jobs import leases, lifecycle
from floodloss.jobs.kind import Kind


def test_health_and_metrics_report_the_queue_and_the_workers(empty, site, reader, db):
    def get(path, **headers):
        return httpx.get(f"{site}{path}", headers=headers, trust_env=False)

    kind = Kind("sums", lambda *_: [{}] * 3, lambda *_: lambda: None)
    lifecycle.submit(db, kind, "a private name", 1, 0, lambda _: None)
    leases.claim(db)
    waiting = {"status": "degraded", "workers": 0, "queued_units": 2, "running_units": 1}
    assert get("/healthz").json().items() >= waiting.items()
    db.run("workers.beat", host="far", pid=1, slots=4, version="0", lease_s=60)
    assert get("/healthz").json()["status"] == "ok"

    assert get("/metrics").status_code == 401
    text = get("/metrics", authorization=f"Bearer {reader.token['token']}").text
    values = {
        (sample.name.removeprefix("floodloss_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    expected = {("workers",): 1, ("worker_slots",): 4, ("queued_units",): 2, ("broker_up",): 1}
    expected |= {("jobs", "sums", "running"): 1, ("jobs", "sums", "failed"): 0}
    assert values.items() >= expected.items()

    db.execute("UPDATE installation SET fingerprint = '9.0.0+0'")
    assert get("/healthz").status_code == 503
