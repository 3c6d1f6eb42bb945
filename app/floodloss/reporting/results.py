"""A finished study's results, as a report reads them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from psycopg import sql

from floodloss.columns import POOL, Column
from floodloss.db import Database, Row
from floodloss.db.queries import query
from floodloss.errors import BadInput
from floodloss.jobs.lifecycle import unfinished
from floodloss.reporting.privacy import identifies

CAVEATS = {
    "synthetic": "Synthetic data: these results say nothing of real floods.",
    "quick": "Quick run: fewer trees and splits than the study asks for.",
    "optimistic": "* Optimistic: variables or settings were chosen with all rows in view.",
}


@dataclass(frozen=True)
class Results:
    db: Database
    study: Row
    """Its row of report.studies."""
    dataset_rows: int
    columns: dict[str, Column]
    _read: dict[str, dict[str, list[Row]]] = field(default_factory=dict)

    @property
    def models(self) -> dict[str, Row]:
        return dict(self.study["settings"]["models"])

    @property
    def group_by(self) -> str:
        return str(self.study["settings"]["group_by"])

    @property
    def source(self) -> str:
        return (
            "Study {study} · dataset {dataset} ({dataset_hash:.12}) · seed {seed} · "
            "floodloss {version}"
        ).format_map(self.study)

    def caveats(self, optimistic: bool) -> list[str]:
        flags = self.study | {"optimistic": optimistic}
        return [text for flag, text in CAVEATS.items() if flags[flag]]

    @cached_property
    def choices(self) -> dict[str, Any]:
        return {row["choice"]: row["value"] for row in self.rows("results.choices")}

    def experiments(self, kind: str | None = None) -> list["Experiment"]:
        return [
            Experiment(self, name, settings)
            for name, settings in self.study["settings"]["experiments"].items()
            if kind in (None, settings["kind"])
        ]

    def is_optimistic(self, model: str) -> bool:
        """Whether it rests on a choice that was made with all rows in view."""
        settings = self.models[model]
        named = {*settings["features"], *settings["shuffle"]} - self.columns.keys()
        return not self.choices.keys().isdisjoint({*named, settings.get("tuned_by")})

    def spelled_out(self, features: Iterable[str]) -> list[str]:
        """With the members of each set that the study chose."""
        names = (
            name
            for each in features
            for name in (self.choices.get(each, [each]) if each.startswith("@") else [each])
        )
        return list(dict.fromkeys(names))

    def starred(self, model: str) -> str:
        return model + "*" * self.is_optimistic(model)

    def rows(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.db.rows(name, study=self.study["study"], **parameters)

    def by_experiment(self, name: str) -> dict[str, list[Row]]:
        """A query is run once for all experiments."""
        if name not in self._read:
            self._read[name] = grouped(self.rows(name), "experiment")
        return self._read[name]

    def with_dataset(self, name: str, /, **parts: Any) -> list[Row]:
        """Run a query that reads the dataset's own table."""
        table = sql.Identifier(self.study["dataset"])
        statement = sql.SQL(query(name)).format(table=table, study=self.study["study"], **parts)
        return self.db.execute(statement).fetchall()


@dataclass(frozen=True)
class Experiment:
    results: Results
    name: str
    settings: Row

    def rows(self, name: str, /, **wanted: object) -> list[Row]:
        """Its own rows of a query, with the given values."""
        return where(self.results.by_experiment(name).get(self.name, []), **wanted)

    def models(self) -> list[str]:
        """Those that have scores, in the order of the study file."""
        scored = {row["model"] for row in self.rows("report.scores")}
        listed = dict.fromkeys([*self.settings["models"], *self.results.models])
        return [model for model in listed if model in scored]


@contextmanager
def reading(db: Database, name: str) -> Iterator[Results]:
    """The results of a study that has succeeded, all from one moment."""
    with db.transaction():
        db.run("report.snapshot")
        study = db.named("studies", "study", name)
        if study["status"] != "succeeded":
            raise unfinished(f"Study {name!r} has no results to report", study)
        dataset = db.one("report.dataset", dataset=study["dataset"])
        columns = {column["name"]: Column(**column) for column in dataset["columns"]}
        results = Results(db, study, dataset["rows"], columns)
        if results.group_by in columns and identifies(columns[results.group_by]):
            raise BadInput(
                f"Study {name!r} is grouped by {results.group_by!r}, whose values could identify "
                "households, so it gets no report. Group it by another column, or, if these "
                "are names of floods or areas, make the dataset with --groups."
            )
        yield results


def where(rows: Iterable[Row], /, **wanted: object) -> list[Row]:
    return [row for row in rows if wanted.items() <= row.items()]


def grouped(rows: Iterable[Row], key: str) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[key], []).append(row)
    return groups


def parts(rows: Iterable[Row], key: str) -> dict[str, list[Row]]:
    """The rows of the pool, and then of each group by name, with "zone 2" before "zone 10"."""

    def place(name: str) -> tuple[bool, str]:
        return name != POOL, re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold())

    groups = grouped(rows, key)
    return {name: groups[name] for name in sorted(groups, key=place)}
