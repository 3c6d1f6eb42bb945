"""The learners that a study's models can use. To add one, write its module and list it here."""

from typing import Annotated

from pydantic import Field

from floodloss.requests import defaulting
from floodloss.studies.learners.boosting import BoostingModel
from floodloss.studies.learners.calibrated import CalibratedModel
from floodloss.studies.learners.constant import ConstantModel
from floodloss.studies.learners.curve import CurveModel
from floodloss.studies.learners.forest import ForestModel
from floodloss.studies.learners.sklearn_forest import SklearnForestModel

Model = Annotated[
    ForestModel | CalibratedModel | SklearnForestModel | BoostingModel | CurveModel | ConstantModel,
    Field(discriminator="learner"),
    defaulting(learner="forest"),
]
