"""Which columns may predict by default, going by their names and values."""

import re

import pandas as pd

from floodloss.columns import Kind
from floodloss.text import key

MANY_LEVELS = 20

_PERSONAL = re.compile(
    r"addr|adres|anschrift|strasse|post_?code|postal|zip_?code|phone|telefon|e_?mail|ha?ui?s_?n"
    r"|(^|_)(street|str|road|plz|zip)(_(name|no|nr|number|and_\w+|\d))?$|^house_?(no|nr|num)"
    r"|^((first|last|sur|full|family|owner|respondent|contact|vor|nach)_?)?name$"
    r"|^(owner|contact|tel|mobile|handy|interviewer|surveyor|respondent)$"
)
_PERSONAL_VALUE = (
    r"\S+@\S+\.\w+|^(?:\+|\(?0)\d+\)?[ /]\d[\d /-]{3,}$"
    r"|(?:stra(?:ß|ss)e|str\.?|weg|gasse|platz|allee|straat|laan) ?\d"
    r"|\d\w? (?:\S+ )+(?:street|st|road|rd|lane|ln|avenue|ave|drive|dr|way|place|court|close)\b"
    r"|^(?:\d+\w?,? )?(?:rue|avenue|via|calle|rua) \S"
)
_OUTCOME = re.compile(
    r"loss|damag|dmg|schad|payment|paid|payout|claim|repa(ir|ra)|compensat|indemni|reimburs"
    r"|destroy|settled|settlement(_amount)?$|(^|_)(odr|dr|drb)(_|$)"
    r"|^(?!.*(replace|rebuild|construct|reinstate|bau)).*(cost|kosten)"
)
_IDENTIFIER = re.compile(
    r"(^|_)(id|uuid|guid|fid|key|ref|objectid|globalid)$|(^|_)(date|datum|timestamp)(_|$)"
    r"|^(id|unnamed)_"
    r"|^(no|nr|num|number|index|row|record)?$|(policy|case|record|serial|parcel)_?(no|nr|number)"
)
_COORDINATE = re.compile(
    r"(^|_)(lon|lat|lng|longitude|latitude|easting|northing|x|y|wkt|geom|geometry)(_|$)|coord|utm"
    r"|koord|(rechts|hoch|ost|nord)wert|(breiten|längen|laengen)grad|^gps|^lat_?lo?ng?$|^lon_?lat$"
    r"|^(municipality|village|suburb|locality|gemeinde|gemeente|ortsteil|stadtteil)(_name)?$"
)
_DAY = r"\d\d?/\d\d?/\d\d(?:\d\d)?(?: \d\d?:[\d:]+)?"
_DATE = r"\d{4}-\d\d-\d\d.*|\d\d?[./-]\d\d?[./-]\d\d(?:\d\d)?(?: .*)?"


def is_personal(name: str) -> bool:
    return bool(_PERSONAL.search(_words(name)))


def holds_personal_data(texts: pd.Series) -> bool:
    """Whether addresses, phone numbers or e-mail addresses are common, whatever the header.

    In remarks, one is enough.
    """
    texts = texts.dropna()
    if _are_personal(texts.head(1000)).mean() > 0.2:
        return True
    worded = texts[texts.str.contains("[ @/]")]
    return bool(_are_personal(worded).any()) and is_free_text(texts)


def _are_personal(texts: pd.Series) -> pd.Series:
    # 04/06/2013 is no phone number.
    return texts.str[:1000].str.contains(_PERSONAL_VALUE, case=False) & ~texts.str.fullmatch(_DAY)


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
