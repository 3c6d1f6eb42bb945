"""Checking an assessment and queuing it; and deleting one."""

import json
from collections.abc import Sequence

from floodloss.assessment import needs
from floodloss.assessment.annual import Convention
from floodloss.assessment.inputs import Finder
from floodloss.assessment.job import ASSESSMENT, SECONDS_A_LOSS
from floodloss.assessment.request import Assess
from floodloss.db import Database, Row
from floodloss.errors import BadInput
from floodloss.hazards import store as hazard_store
from floodloss.jobs import lifecycle


def submit(db: Database, request: Assess) -> Row:
    """Returns the `job_id`, and how many `buildings` it covers and has `left_out`."""
    with db.transaction():
        collection = db.named("buildings", "building collection", request.buildings)
        hazards = [hazard_store.find(db, name) for name in request.hazards]
        hazards.sort(key=lambda hazard: hazard["return_period"] or 0)
        card = needs.of_model(db, request.model)
        if request.damage_probability is not None and not card.given_damage:
            raise BadInput(
                f"{request.model} already averages over damaged and undamaged buildings, so "
                "--damage-probability would count those twice."
            )
        scope = {"collection_id": collection["id"], "all_buildings": request.all_buildings}
        if not (count := db.one("assessments.count", **scope)["buildings"]):
            raise BadInput(f"No building of {request.buildings!r} is a home. Add --all-buildings.")
        finder = Finder(db, request, scope, hazards)
        inputs = finder.inputs(card.predictors)
        weights, convention, notes = _annual(request.ead, hazards)
        db.reserve("assessment", request.name)
        if request.replace and db.first("assessments.lock", name=request.name):
            _remove(db, request.name)
        left_out = collection["buildings"] - count

        def record(job_id: int) -> None:
            created = db.first(
                "assessments.create",
                job_id=job_id,
                name=request.name,
                collection_id=collection["id"],
                model=request.model,
                model_id=card.model_id,
                settings=request.model_dump_json(exclude={"replace"}, exclude_none=True),
                inputs=json.dumps([each.model_dump() for each in inputs]),
                sampling=request.sampling or card.sampling,
                given_damage=card.given_damage and request.damage_probability is None,
                synthetic=card.synthetic
                or any(each["synthetic"] for each in (collection, *hazards)),
                left_out=left_out,
                notes=finder.notes + notes,
                ead_convention=convention,
            )
            if not created:
                raise BadInput(
                    f"An assessment named {request.name!r} exists. To redo it, add --replace."
                )
            for hazard, weight in zip(hazards, weights, strict=True):
                db.run("assessments.add_hazard", id=job_id, hazard_id=hazard["id"], weight=weight)

        seconds = count * len(hazards) * SECONDS_A_LOSS
        job_id = lifecycle.submit(db, ASSESSMENT, request.name, 0, seconds, record)
    if request.replace:
        db.run("buildings.drop_unused")
    return {"job_id": job_id, "buildings": count, "left_out": left_out}


def delete(db: Database, name: str) -> None:
    with db.transaction():
        db.reserve("assessment", name)
        _remove(db, name)
    db.run("buildings.drop_unused")


def _remove(db: Database, name: str) -> None:
    db.run("jobs.delete", id=db.named("assessments", "assessment", name)["job_id"])


def _annual(
    convention: Convention, hazards: Sequence[Row]
) -> tuple[Sequence[float | None], str | None, list[str]]:
    """Each map's weight, the convention in words, and why there are none. No map gets a default."""
    periods = [hazard["return_period"] for hazard in hazards]
    if len(periods) < 2:
        lack = "it needs maps of two return periods or more"
    elif None in periods:
        lack = f"hazard {hazards[periods.index(None)]['name']!r} has no return period"
    elif len(set(periods)) < len(periods):
        lack = "two of the maps have the same return period"
    else:
        return convention.weights(periods), convention.describe(periods), []
    note = f"There is no expected annual damage: {lack}."
    if convention != Convention():
        raise BadInput(f"{note} Leave out the options for annual damage, such as --protection.")
    return [None] * len(periods), None, [note] if len(periods) > 1 else []
