"""One HTML page that carries all it needs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files

import jinja2
from plotly.offline import get_plotlyjs

from floodloss.db import Row
from floodloss.reporting.charts.sheet import Views

Table = Sequence[Mapping[str, str]]


@dataclass(frozen=True)
class Section:
    title: str
    figures: Sequence[Views]
    name: str = ""
    sentences: Sequence[str] = ()
    table: Table = ()
    caveats: Sequence[str] = ()
    skipped: Sequence[Row] = ()


@dataclass(frozen=True)
class Page:
    name: str
    question: str
    note: str
    findings: Sequence[str]
    caveats: Sequence[str]
    table: Table
    sections: Sequence[Section]
    provenance: Mapping[str, object]
    settings: str = ""
    synthetic: bool = False
    quick: bool = False

    @property
    def skipped(self) -> list[Row]:
        return [{"experiment": s.name} | skip for s in self.sections for skip in s.skipped]

    def render(self) -> str:
        environment = jinja2.Environment(
            autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
        environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
        return environment.from_string(_asset("report.html")).render(
            page=self, style=_asset("report.css"), scripts=[get_plotlyjs(), _asset("report.js")]
        )


def _asset(name: str) -> str:
    return (files(__name__) / name).read_text(encoding="utf-8")
