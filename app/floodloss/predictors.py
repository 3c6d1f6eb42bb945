"""Which columns may predict by default, going by their names and values."""

import re

import pandas as pd

from floodloss.columns import Kind
from floodloss.text import key

MANY_LEVELS = 20

_PERSONAL = re.compile(
    r"addr|adres|anschrift|strasse|postcode|postal|zip_?code|phone|telefon|e_?mail"
    r"|(^|_)(street|str|plz|zip)(_(name|no|nr|number|\d))?$|^house_?(no|nr|num)"
    r"|^((first|last|sur|full|family|owner|respondent|contact)_?)?name$|^(owner|contact)$"
)
_OUTCOME = re.compile(
    r"loss|damag|dmg|schad|payment|paid|payout|claim|repair|compensat|indemni|reimburs|destroy"
    r"|(^|_)(odr|dr|drb)(_|$)|^(?!.*(replace|rebuild|construct|reinstate)).*cost"
)
_IDENTIFIER = re.compile(
    r"(^|_)(id|uuid|guid|fid|key|ref|objectid|globalid)$|(^|_)(date|datum|timestamp)(_|$)"
    r"|^(id|unnamed)_"
    r"|^(no|nr|num|number|index|row|record)?$|(policy|case|record|serial|parcel)_?(no|nr|number)"
)
_COORDINATE = re.compile(
    r"(^|_)(lon|lat|lng|longitude|latitude|easting|northing|x|y|wkt|geom|geometry)(_|$)|coord|utm"
)
_DATE = r"\d{4}-\d\d-\d\d.*|\d\d?[./-]\d\d?[./-]\d\d(?:\d\d)?(?: .*)?"


def is_personal(name: str) -> bool:
    return bool(_PERSONAL.search(_words(name)))


def may_predict(name: str, kind: Kind) -> bool:
    """Not ids, addresses, coordinates, or anything that describes the outcome.

    >>> may_predict("wallType", "category"), may_predict("amountPaid", "number")
    (True, False)
    """
    patterns = (_OUTCOME, _IDENTIFIER, _COORDINATE, _PERSONAL)
    return kind not in ("text", "list") and not any(p.search(_words(name)) for p in patterns)


def is_free_text(texts: pd.Series) -> bool:
    """Remarks, names and dates, as against the levels of a category."""
    texts = texts.dropna()
    return bool(
        texts.nunique() > max(MANY_LEVELS, len(texts) / 2)
        or texts.str.len().mean() > 50
        or texts.str.fullmatch(_DATE).mean() > 0.5
    )


def _words(name: str) -> str:
    return key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
