"""The experiments that a study can hold. To add one, write its module and list it here."""

from typing import Annotated

from pydantic import Field

from floodloss.requests import defaulting
from floodloss.studies.experiments.compare import Compare
from floodloss.studies.experiments.learning_curve import LearningCurve
from floodloss.studies.experiments.rank import Rank
from floodloss.studies.experiments.select import Select
from floodloss.studies.experiments.shift import Shift
from floodloss.studies.experiments.statistics import Correlate, Describe
from floodloss.studies.experiments.transfer import Transfer
from floodloss.studies.experiments.tune import Tune

Experiment = Annotated[
    Correlate | Describe | Rank | Select | Tune | Compare | Transfer | Shift | LearningCurve,
    Field(discriminator="kind"),
    defaulting(kind="compare"),
]
