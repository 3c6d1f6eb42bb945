"""A study file: its models, and the experiments to run on them."""

from pydantic import Field

from floodloss.requests import Name, Request
from floodloss.studies.experiments import Experiment
from floodloss.studies.learners import Model


class Design(Request):
    description: str = ""
    seed: int = Field(default=1, ge=0, lt=2**63)
    models: dict[Name, Model] = Field(min_length=1)
    experiments: dict[Name, Experiment] = Field(min_length=1)
