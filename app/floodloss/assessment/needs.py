"""What a model asks of an assessment. Importing the model itself would take longer than the job."""

from pydantic import BaseModel

from floodloss.columns import Column
from floodloss.db import Database
from floodloss.models.built_in import JRC


class Wanted(Column):
    levels: tuple[str, ...] = ()


class Needs(BaseModel):
    """Part of a model's card. The defaults are those of the built-in curves."""

    model_id: int | None = None
    predictors: tuple[Wanted, ...] = (
        Wanted(name="depth_m", kind="number", role="predictor", unit="m"),
    )
    sampling: str = "mean"
    given_damage: bool = False
    synthetic: bool = False


def of_model(db: Database, name: str) -> Needs:
    if name in JRC:
        return Needs()
    if not (stored := db.first("models.lock", name=name)) or not stored["card"]:
        from floodloss.models import store

        stored = store.find(db, name)  # It says what is wrong with the name.
    return Needs(model_id=stored["id"], **stored["card"])
