"""Studies and their results."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Double,
    ForeignKey,
    Integer,
    Table,
    Text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSON

from floodloss.columns import METRICS
from floodloss.db.tables.base import finite, metadata, one_of, owned_by, required

studies = Table(
    "studies",
    metadata,
    owned_by("job_id", "jobs.id", primary_key=True),
    required("name", Text, unique=True),
    required("dataset_id", BigInteger, ForeignKey("datasets.id"), index=True),
    # json, not jsonb, which would reorder the experiments.
    required("settings", JSON),
    required("quick", Boolean),
    required("skipped", JSON),
)

# What experiments chose from the data, for later ones to use.
choices = Table(
    "choices",
    metadata,
    owned_by("job_id", "studies.job_id", primary_key=True),
    Column("name", Text, primary_key=True),
    required("value", JSON),
)


def _results(name: str, labels: str, counters: str, *details: Any) -> Table:
    """A table of an experiment's results. Its key stops any of them from being stored twice."""
    return Table(
        name,
        metadata,
        owned_by("job_id", "studies.job_id", primary_key=True),
        *(Column(label, Text, primary_key=True) for label in ("experiment", *labels.split())),
        *(Column(counter, Integer, primary_key=True) for counter in counters.split()),
        *details,
    )


def _numbers(*names: str) -> list[Any]:
    return [*(required(name, Double) for name in names), finite(*names)]


scores = _results(
    "scores",
    "model trained_on tested_on",
    "repeat",
    required("train_rows", Integer),
    required("test_rows", Integer),
    required("zero_medians", Integer),
    required("optimistic", Boolean),
    Column("held_out", Text),
    Column("features", ARRAY(Text)),
    *(Column(name, Double, nullable=name.endswith("_relative")) for name in METRICS),
    CheckConstraint("hit_rate BETWEEN 0 AND 1", name="hit_rate_is_a_share"),
    finite(*METRICS),
)

predictions = _results(
    "predictions",
    "model trained_on tested_on",
    "repeat dataset_row",
    *_numbers("observed", "ratio_mean", "ratio_p05", "ratio_p50", "ratio_p95"),
    CheckConstraint("ratio_p05 <= ratio_p95", name="interval_is_in_order"),
)

importance = _results(
    "importance",
    "model trained_on feature",
    "repeat",
    required("method", Text),
    *_numbers("importance"),
    one_of("method", "oob", "permutation", "alone"),
)

tuning = _results(
    "tuning",
    "model trained_on",
    "cell repeat",
    required("trees", Integer),
    required("mtry", Integer),
    *_numbers("oob_mse"),
)

correlations = _results(
    "correlations",
    "part feature other",
    "",
    required("position", Integer),
    required("rows", Integer),
    Column("spearman", Double),
    CheckConstraint("spearman BETWEEN -1 AND 1", name="spearman_is_a_correlation"),
)

distributions = _results(
    "distributions",
    "part feature",
    "",
    required("position", Integer),
    required("rows", Integer),
    *_numbers("mean", "min", "p05", "p25", "p50", "p75", "p95", "max"),
)

shifts = _results("shifts", "trained_on tested_on feature", "", *_numbers("distance", "outside"))

learning_curves = _results(
    "learning_curves",
    "model part source",
    "buildings repeat",
    *_numbers("mae", "mbe", "hit_rate", "interval_score", "crps"),
    one_of("source", "local", "recalibrated"),
)
