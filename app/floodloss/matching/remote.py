"""Asking a remote geocoder: only on request, at a shared rate, and each question once."""

import json
import time
from typing import Literal, Self
from urllib.parse import urlsplit

from psycopg.types.json import Jsonb
from pydantic import Field, model_validator

from floodloss.db import Database, Row
from floodloss.errors import Failure
from floodloss.requests import Progress, Request
from floodloss.settings import setting

PUBLIC_HOSTS = ("nominatim.openstreetmap.org", "photon.komoot.io")
LOOPBACK = ("127.0.0.1", "::1", "localhost")
GOOGLE_KEEP_DAYS = 30
RETRY_WAITS_S = tuple(0.5 * 1.5**n for n in range(10))
LONGEST_WAIT_S = 60


class Geocoder(Request):
    service: Literal["nominatim", "photon", "google"]
    url: str
    requests_per_s: float = Field(default=1, ge=0.01, le=1000)

    @property
    def host(self) -> str:
        return (urlsplit(self.url).hostname or "").rstrip(".")

    @model_validator(mode="after")
    def _keeps_to_the_terms(self) -> Self:
        url = urlsplit(self.url)
        if url.scheme not in ("http", "https") or not self.host or url.query or "@" in url.netloc:
            raise ValueError(
                "--geocoder-url looks like https://host/path, with no key or password."
            )
        if self.host in PUBLIC_HOSTS and self.requests_per_s > 1:
            raise ValueError("A public server may be asked once a second at most.")
        if self.service == "google":
            if not setting("GOOGLE_API_KEY"):
                raise ValueError("Google needs a key in FLOODLOSS_GOOGLE_API_KEY.")
            if url.scheme == "http" and self.host not in LOOPBACK:
                raise ValueError("Google's key is sent only over https.")
            if self.requests_per_s > 50:
                raise ValueError("Google may be asked 50 times a second at most.")
        return self


def look_up(
    db: Database, survey: int, questions: list[Row], geocoder: Geocoder, progress: Progress
) -> tuple[list[Row], int]:
    """The houses that the geocoder finds for these addresses, and how many it had to be asked."""
    from floodloss.matching import services

    client = services.CLIENTS[geocoder.service](geocoder.url)
    scope = {"survey": survey, "server": f"{geocoder.service} {geocoder.url.rstrip('/')}"}
    answers = {row["question"]: row["houses"] for row in db.rows("geocoders.answers", **scope)}
    keep_days = GOOGLE_KEEP_DAYS if geocoder.service == "google" else None

    def ask(question: Row) -> list[Row]:
        for wait_s in (*RETRY_WAITS_S, None):
            turn = db.one(
                "geocoders.take_turn", host=geocoder.host, interval_s=1 / geocoder.requests_per_s
            )
            time.sleep(turn["wait_s"])
            try:
                return services.ask(client, question)
            except services.Busy as busy:
                if wait_s is None or busy.retry_after_s > LONGEST_WAIT_S:
                    break
                time.sleep(max(wait_s, busy.retry_after_s))
        raise Failure(
            f"The geocoder at {geocoder.host} is busy or out of reach. "
            "Its answers so far are kept: run the match again later."
        )

    keyed = {json.dumps(question, sort_keys=True): question for question in questions}
    new = [key for key in keyed if key not in answers]
    for number, key in enumerate(new, start=1):
        progress(f"asking {geocoder.host}: address {number:,} of {len(new):,}")
        answers[key] = ask(keyed[key])
        houses = Jsonb(answers[key])
        db.run("geocoders.remember", **scope, question=key, houses=houses, keep_days=keep_days)
    return [house for key in keyed for house in answers[key]], len(new)
