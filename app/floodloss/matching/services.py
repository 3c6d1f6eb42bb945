"""Nominatim, Photon and Google: how each is asked, and which of its answers are houses.

No message repeats what geopy or a server says, because that may hold the address or the key.
"""

import logging
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urlsplit

from geopy import exc, geocoders
from geopy.adapters import URLLibAdapter

from floodloss import __version__
from floodloss.db import Row
from floodloss.errors import Failure
from floodloss.settings import setting

logging.getLogger("geopy").disabled = True  # It logs each URL.

ANSWERS = 5

Client = Callable[[Row], Iterator[Row]]


class Busy(Exception):
    """The same question may succeed later."""

    def __init__(self, retry_after_s: float | None = None) -> None:
        self.retry_after_s = retry_after_s or 0


def ask(client: Client, question: Row) -> list[Row]:
    """The houses in the answer. A street, a town or an interpolated position is none."""
    try:
        return [house for house in client(question) if house["street"] and house["house_number"]]
    except exc.GeocoderRateLimited as error:
        raise Busy(error.retry_after) from None
    except (exc.GeocoderParseError, AttributeError, KeyError, TypeError):
        raise Failure("The geocoder's answer is unreadable. Check --geocoder-url.") from None
    except exc.GeopyError as error:
        status = getattr(error.__cause__, "status_code", None)
        if isinstance(error, exc.GeocoderTimedOut) or status in (500, 502):
            raise Busy from None
        fault = f"refuses with HTTP {status}" if status else "cannot be reached"
        raise Failure(f"The geocoder {fault}. Check --geocoder-url.") from None


class _Nominatim(geocoders.Nominatim):  # type: ignore[misc]
    def _construct_url(self, base_api: str, params: dict[str, Any]) -> Any:
        # geopy asks for the older format, which may lack place_rank.
        return super()._construct_url(base_api, params | {"format": "jsonv2"})


class _Google(geocoders.GoogleV3):  # type: ignore[misc]
    def _check_status(self, response: Row) -> None:
        # geopy raises the same error for statuses that call for different actions.
        status = response["status"]
        if status in ("OVER_QUERY_LIMIT", "UNKNOWN_ERROR"):
            raise Busy
        if status not in ("OK", "ZERO_RESULTS", "INVALID_REQUEST"):
            known = status if status in ("OVER_DAILY_LIMIT", "REQUEST_DENIED") else "an error"
            raise Failure(
                f"Google answers {known}. Check FLOODLOSS_GOOGLE_API_KEY and its billing."
            )


def _nominatim(url: str) -> Client:
    service = _Nominatim(**_options(url))

    def houses(question: Row) -> Iterator[Row]:
        parts = {
            "street": f"{question['house_number']} {question['street']}",
            "postalcode": question["postcode"],
            "city": question["city"],
        }
        query = {name: part for name, part in parts.items() if part}
        found = service.geocode(query, exactly_one=False, limit=ANSWERS, addressdetails=True)
        for place in found or ():
            # An interpolated number has the rank of a house, but is a way of class "place".
            kind = (place.raw.get("osm_type"), place.raw.get("category"))
            if place.raw["place_rank"] >= 28 and kind != ("way", "place"):
                tags = place.raw["address"]
                town = tags.get("village") or tags.get("town") or tags.get("city")
                yield _house(place, *map(tags.get, ("road", "house_number", "postcode")), town)

    return houses


def _photon(url: str) -> Client:
    service = geocoders.Photon(**_options(url))

    def houses(question: Row) -> Iterator[Row]:
        for place in service.geocode(_line(question), exactly_one=False, limit=ANSWERS) or ():
            tags = place.raw["properties"]
            yield _house(place, *map(tags.get, ("street", "housenumber", "postcode", "city")))

    return houses


def _google(url: str) -> Client:
    service = _Google(setting("GOOGLE_API_KEY"), **_options(url))

    def houses(question: Row) -> Iterator[Row]:
        for place in service.geocode(_line(question), exactly_one=False) or ():
            if place.raw["geometry"]["location_type"] == "ROOFTOP":
                components = place.raw["address_components"]
                tags = {kind: part["long_name"] for part in components for kind in part["types"]}
                town = tags.get("locality") or tags.get("postal_town")
                yield _house(place, *map(tags.get, ("route", "street_number", "postal_code")), town)

    return houses


CLIENTS: dict[str, Callable[[str], Client]] = {
    "nominatim": _nominatim,
    "photon": _photon,
    "google": _google,
}


def _options(url: str) -> Row:
    parts = urlsplit(url)
    return {
        "scheme": parts.scheme,
        "domain": parts.netloc + parts.path,
        "user_agent": f"floodloss/{__version__} (flood damage survey matching)",
        "timeout": 20,
        "adapter_factory": URLLibAdapter,  # The other one retries by itself, past the rate limit.
    }


def _line(question: Row) -> str:
    town = " ".join(filter(None, (question["postcode"], question["city"])))
    return f"{question['street']} {question['house_number']}, {town}".rstrip(", ")


def _house(place: Any, *parts: str | None) -> Row:
    address = dict(zip(("street", "house_number", "postcode", "city"), parts, strict=True))
    return address | {"lon": place.longitude, "lat": place.latitude}
