"""A study's scores, summed up once when it succeeds. Readers then never wait for its splits."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Table, Text

from floodloss.db.tables.base import metadata, owned_by, required


def _summary(name: str, labels: str, numbers: str) -> Table:
    return Table(
        name,
        metadata,
        owned_by("job_id", "studies.job_id", primary_key=True),
        *(Column(label, Text, primary_key=True) for label in labels.split()),
        *(Column(number, Double) for number in numbers.split()),
        required("repeats", BigInteger),
        required("optimistic", Boolean),
    )


score_means = _summary("score_means", "experiment model trained_on tested_on metric", "mean sd")

score_differences = _summary(
    "score_differences",
    "experiment model baseline trained_on tested_on metric",
    "difference low high baseline_mean",
)
