"""Reports get passed around, so the values of some columns never reach them."""

from floodloss.columns import Column
from floodloss.predictors import is_personal, may_predict


def identifies(column: Column) -> bool:
    """Whether its values could be ids, positions or addresses. Making it a predictor is no excuse.

    >>> identifies(Column(name="utm_east", kind="number", role="predictor"))
    True
    >>> identifies(Column(name="event_id", kind="number", role="group"))
    False
    """
    name = column.name
    if column.role in ("id", "building") or name in ("lon", "lat") or is_personal(name):
        return True
    return column.role not in ("target", "group") and not may_predict(name, "number")
