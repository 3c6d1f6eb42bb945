"""The learners that a study's models can use. To add one, write its module and list it here."""

from floodloss.studies.learners.forest import ForestModel

Model = ForestModel

__all__ = ["Model"]
