"""A study as one HTML page that carries all it needs."""

from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import tomli_w
from plotly.offline import get_plotlyjs
from pydantic import field_validator

from floodloss.db import Database, Row
from floodloss.reporting import findings, wording
from floodloss.reporting.export import drafting
from floodloss.reporting.results import Results, reading
from floodloss.reporting.sections import section
from floodloss.requests import Name, Request

PAGE = files("floodloss.reporting") / "page"


class WriteReport(Request):
    study: Name
    file: Path

    @field_validator("file")
    @classmethod
    def _is_a_page(cls, file: Path) -> Path:
        if file.suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"{file.name} must end in .html")
        return file


def write(db: Database, request: WriteReport) -> Row:
    """Whole or not at all. Returns what the page opens with."""
    with drafting(request.file) as draft, reading(db, request.study) as results:
        opening = summary(results)
        draft.write_text(render(results, opening), encoding="utf-8")
    return {"study": request.study, "file": request.file} | opening


def summary(results: Results) -> Row:
    study = results.study
    return {
        "findings": findings.opening(results),
        "caveats": wording.caveats(study, any(map(results.is_optimistic, results.models))),
        **{key: study[key] for key in ("synthetic", "quick", "skipped")},
    }


def render(results: Results, opening: Row) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment.from_string(_asset("report.html")).render(
        opening,
        study=results.study,
        rows=results.dataset_rows,
        models=_models(results),
        sections=[section(experiment) for experiment in results.experiments()],
        settings=tomli_w.dumps(_without_nulls(results.study["settings"])),
        style=_asset("report.css"),
        scripts=[get_plotlyjs(), _asset("report.js")],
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
            "Learner": f"{model.get('shape', '')} {model['learner']}".strip(),
            "Variables": "; shuffled: ".join(
                wording.variables(results, model[key])
                for key in ("features", "shuffle")
                if model[key]
            ),
        }
        for name, model in results.models.items()
        if name in scored
    ]


def _asset(name: str) -> str:
    return (PAGE / name).read_text(encoding="utf-8")


def _without_nulls(value: Any) -> Any:
    """TOML has none: a setting that is left out says the same."""
    if isinstance(value, dict):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    return value
