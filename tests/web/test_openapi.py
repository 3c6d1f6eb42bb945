"""Requests made from the OpenAPI document get no 500, and answers that the document describes."""

import os
from collections import Counter

import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks
from serving import MARKUP, QUOTED

EXAMPLES = int(os.environ.get("FLOODLOSS_FUZZ_EXAMPLES", "3"))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
NAMES = (
    "survey",
    "buildings",
    "collection",
    "dataset",
    "study",
    "model",
    "assessment",
    "before",
    "after",
)


def about_the_town(case):
    """Made-up names end at a 404. These get further."""
    for part in (case.query, case.body):
        if isinstance(part, dict):
            part.update({key: MARKUP for key in NAMES if key in part})
    if case.method == "GET" and case.path_parameters:
        case.path_parameters.update(
            {key: QUOTED for key in ("name", "survey") if key in case.path_parameters}
        )


def test_a_seeded_run_finds_no_fault(api, site, db):
    # An id that the run will not hit upon, or it would revoke its own token.
    db.execute("ALTER TABLE tokens ALTER id RESTART 987654321")
    token = api.post("/tokens", json={"role": "admin"}).json()["token"]
    schema = schemathesis.openapi.from_dict(api.get(f"{site}/openapi.json").json())
    statuses = Counter()

    def check(case):
        answer = case.call(base_url=site, headers={"Authorization": f"Bearer {token}"})
        statuses[answer.status_code] += 1
        case.validate_response(answer, checks=CHECKS)

    for found in schema.get_all_operations():
        operation = found.ok()
        modes = [schemathesis.GenerationMode.POSITIVE]
        if operation.method == "post":
            modes.append(schemathesis.GenerationMode.NEGATIVE)
        for mode in modes:

            @seed(7)
            @settings(
                max_examples=EXAMPLES,
                deadline=None,
                database=None,
                phases=[Phase.generate],
                suppress_health_check=list(HealthCheck),
            )
            @given(operation.as_strategy(generation_mode=mode))
            def run(case):
                check(case)
                about_the_town(case)
                check(case)

            run()
    assert api.get("/jobs", headers={"Authorization": f"Bearer {token}"}).status_code == 200
    assert statuses[200] > 100
