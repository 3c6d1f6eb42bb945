"""Bytes as text, values as JSON, and users' spellings as comparable keys."""

import re
import unicodedata

from charset_normalizer import from_bytes
from pydantic_core import to_json

from floodloss.errors import BadInput


def decode(data: bytes, encoding: str | None = None) -> str:
    """Decode a file as editors and spreadsheets save it, or in the given encoding.

    >>> [decode("1;−0.5;ß".encode(encoding)) for encoding in ("utf-8", "utf-8-sig", "utf-16")]
    ['1;−0.5;ß', '1;−0.5;ß', '1;−0.5;ß']
    >>> decode("a;b\\n1;−0.5\\n".encode()), decode("Straße".encode("cp1252"))
    ('a;b\\n1;−0.5\\n', 'Straße')
    """
    encodings = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    readings = from_bytes(data, cp_isolation=encodings, threshold=1)
    # The library's own ranking can prefer cp1252 for a short file that is valid UTF-8.
    text = min(readings, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
    if text is None:
        raise BadInput(f"The file is not text in {' or '.join(encodings)}. Save it as UTF-8.")
    return str(text)


def as_json(value: object) -> str:
    """NaN, which JSON lacks, becomes null."""
    return to_json(value, inf_nan_mode="null", bytes_mode="hex", fallback=str).decode()


def key(name: str) -> str:
    """A column name without its case, spacing and punctuation.

    >>> key(" Water  Depth-cm")
    'water_depth_cm'
    """
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", name).casefold()).strip("_")
