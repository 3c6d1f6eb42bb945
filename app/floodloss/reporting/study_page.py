"""A study's page."""

from typing import Any

import tomli_w

from floodloss.db import Database
from floodloss.reporting import findings, wording
from floodloss.reporting.page import Page
from floodloss.reporting.results import Results, reading
from floodloss.reporting.sections import section


def page(db: Database, name: str) -> Page:
    with reading(db, name) as results:
        study = results.study
        return Page(
            name=name,
            question=study["settings"]["description"],
            note=f"{results.dataset_rows:,} records of the dataset {study['dataset']}. Errors are "
            "in units of the loss ratio, and scores are means over the splits.",
            findings=findings.opening(results),
            caveats=results.caveats(any(map(results.is_optimistic, results.models))),
            table=_models(results),
            sections=[section(experiment) for experiment in results.experiments()],
            provenance={
                "Dataset": study["dataset"],
                "Dataset hash": study["dataset_hash"],
                "Seed": study["seed"],
                "Version": f"floodloss {study['version']}",
                "Submitted": f"{study['created_at']:%Y-%m-%d %H:%M %Z}",
            },
            settings=tomli_w.dumps(_without_nulls(study["settings"])),
            synthetic=study["synthetic"],
            quick=study["quick"],
        )


def _models(results: Results) -> list[dict[str, str]]:
    """Those that the findings can name."""
    scored = {
        model
        for kind in ("compare", "transfer")
        for experiment in results.experiments(kind)
        for model in experiment.models()
    }
    return [
        {
            "Model": results.starred(name),
            "Learner": _learner(model),
            "Variables": "; shuffled: ".join(
                wording.variables(results, model[key])
                for key in ("features", "shuffle")
                if model[key]
            ),
        }
        for name, model in results.models.items()
        if name in scored
    ]


def _learner(model: dict[str, Any]) -> str:
    is_curve = "curve" in (model["learner"], model.get("base"))
    words = model["learner"], model.get("base")
    return " ".join(filter(None, (model["shape"] if is_curve else "", *words)))


def _without_nulls(value: Any) -> Any:
    """TOML has none: a setting that is left out says the same."""
    if isinstance(value, dict):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    return value
