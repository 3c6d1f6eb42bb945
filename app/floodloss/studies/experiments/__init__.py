"""The experiments that a study can hold. To add one, write its module and list it here."""

from floodloss.studies.experiments.compare import Compare

Experiment = Compare

__all__ = ["Experiment"]
