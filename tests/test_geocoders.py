"""Remote geocoders, against stand-in servers on this machine."""

import json
import logging
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
from towns import fates, house, lon_lat, survey, town

KEY = "not-a-real-key"
NO_STREET = "its street was not found"


def nominatim(number, x, precise=True):
    lon, lat = map(str, lon_lat(x))
    address = {"road": "Feldweg", "house_number": number, "town": "Lauf"}
    kind = {"osm_type": "node" if precise else "way", "category": "place", "place_rank": 30}
    if not number:
        kind = {"osm_type": "way", "category": "highway", "place_rank": 26}
    return [{"lon": lon, "lat": lat, "display_name": "", "address": address} | kind]


def photon(number, x):
    tags = {"street": "Feldweg", "housenumber": number} if number else {"name": "Feldweg"}
    return {"features": [{"geometry": {"coordinates": lon_lat(x)}, "properties": tags}]}


def google(number, x, precise=True):
    parts = {"route": "Feldweg", "street_number": number, "locality": "Lauf"}
    kind = ("ROOFTOP" if precise else "RANGE_INTERPOLATED") if number else "GEOMETRIC_CENTER"
    location = dict(zip(("lng", "lat"), lon_lat(x), strict=True))
    result = {
        "formatted_address": "",
        "address_components": [{"long_name": v, "types": [k]} for k, v in parts.items() if v],
        "geometry": {"location": location, "location_type": kind},
    }
    return {"status": "OK", "results": [result]}


@pytest.fixture
def remote(monkeypatch):
    """A server that logs requests, and gives its `replies` in turn: bodies or HTTP statuses."""
    state = SimpleNamespace(replies=[], requests=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            facts = {"path": url.path, "agent": self.headers["User-Agent"], "at": time.monotonic()}
            state.requests.append(dict(parse_qsl(url.query)) | facts)
            reply = state.replies.pop(0) if state.replies else 404
            status, body = (reply, self.path) if isinstance(reply, int) else (200, reply)
            self.send_response(status)
            self.send_header("Retry-After", "1")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    monkeypatch.setenv("FLOODLOSS_GOOGLE_API_KEY", KEY)
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        state.url = f"http://127.0.0.1:{server.server_port}"
        yield state
        server.shutdown()


@pytest.fixture
def command(ok, write, remote):
    """Load these addresses and a town, and return the words that match them through a service."""

    def command(service, *addresses, rate=50):
        osm = town(house(0, "Ringweg", "1"), house(20), house(40), house(60))
        ok("load", "buildings", write("b.osm", osm), "--name", "b")
        ok("load", "survey", write("s.csv", survey(*addresses)), "--name", "s")
        options = ("--geocoder", service, "--geocoder-url", remote.url, "--geocoder-rate", rate)
        return "match", "s", "--buildings", "b", *options

    return command


@pytest.mark.parametrize(
    ("reply", "path"),
    [(nominatim, "/search"), (photon, "/api"), (google, "/maps/api/geocode/json")],
)
def test_only_the_very_house_is_matched(command, remote, ok, sql, db, reply, path):
    addresses = ["Ringweg 1", "Feldweg 2", "Feldweg 2", "Feldweg 3", "Feldweg 4", "Feldweg"]
    words = command(reply.__name__, *addresses)
    remote.replies = [reply("2", 25), reply(None, 45), reply("40", 65)]
    expected = ["way/1", "way/2", "way/2", NO_STREET, NO_STREET, "its address has no house number"]
    assert ok(*words)["geocoder_requests"] == 3
    assert fates(sql) == expected
    assert ok(*words)["geocoder_requests"] == 0
    assert fates(sql) == expected
    assert [request["path"] for request in remote.requests] == [path] * 3
    assert remote.requests[0]["agent"].startswith("floodloss/")
    assert ok(*words[:4])["matched"] == 1
    ok("survey", "delete", "s")
    assert db.execute("TABLE geocoder_answers").rowcount == 0


@pytest.mark.parametrize("reply", [nominatim, google])
def test_interpolations_and_other_towns_are_not_matched(command, remote, ok, reply):
    remote.replies = [reply("2", 25, precise=False), reply("3", 45)]
    assert ok(*command(reply.__name__, "Feldweg 2", "Feldweg 3, Bonn"))["matched"] == 0


def test_nominatim_gets_each_number_of_a_range_at_its_rate(command, remote, ok, sql):
    remote.replies = [nominatim("1", 25), [], nominatim("3", 45), nominatim("4", 65), []]
    ok(*command("nominatim", "Feldweg 1-5, 91207 Lauf", rate=4))
    [row] = sql("TABLE report.observations")
    assert (row["source_id"], row["match_method"]) == ("way/3", "geocoder")
    assert (row["match_approximate"], row["match_candidates"]) == (True, 3)
    first, *_, last = remote.requests
    asked = {"street": "1 Feldweg", "postalcode": "91207", "city": "Lauf", "format": "jsonv2"}
    assert asked.items() <= first.items()
    assert "q" not in first
    assert last["at"] - first["at"] > 0.75


def test_a_busy_server_is_asked_again_when_it_says(command, remote, ok):
    remote.replies = [429, 503, photon("2", 25)]
    assert ok(*command("photon", "Feldweg 2"))["matched"] == 1
    assert remote.requests[1]["at"] - remote.requests[0]["at"] >= 1


def test_google_statuses_and_expiry(command, remote, ok, sql, db):
    statuses = ["OVER_QUERY_LIMIT", "INVALID_REQUEST", "ZERO_RESULTS", "UNKNOWN_ERROR"]
    remote.replies = [*({"status": status} for status in statuses), google("4", 65)]
    words = command("google", "Feldweg 2", "Feldweg 3", "Feldweg 4")
    ok(*words)
    assert fates(sql) == [NO_STREET, NO_STREET, "way/4"]
    assert remote.requests[0]["key"] == KEY
    db.execute("UPDATE geocoder_answers SET expires_at = expires_at - interval '30 days'")
    ok(*words[:4])
    assert db.execute("TABLE geocoder_answers").rowcount == 0


@pytest.mark.parametrize("fault", ["REQUEST_DENIED", "OVER_DAILY_LIMIT", 403, []])
def test_a_refusal_stops_the_match_and_tells_no_secret(
    command, remote, run, ok, sql, caplog, fault
):
    caplog.set_level(logging.DEBUG, "geopy")
    words = command("google", "Feldweg 2", "Feldweg 3")
    ok(*words[:4])
    echo = {"status": fault, "error_message": f"{KEY} Feldweg"}
    remote.replies = [google("2", 25), echo if isinstance(fault, str) else fault]
    outcome = run(*words)
    assert (outcome.code, len(remote.requests)) == (1, 2)
    assert not any(secret in f"{outcome}{caplog.text}" for secret in (KEY, "Feldweg"))
    assert fates(sql) == [NO_STREET, NO_STREET]

    remote.replies = [google("3", 45)]
    assert ok(*words)["geocoder_requests"] == 1
    assert fates(sql) == ["way/2", "way/3"]


def test_an_excluded_record_is_not_sent(command, remote, ok, write):
    words = command("photon", "Feldweg 2")
    ok(*words[:4])
    ok("load", "corrections", write("c.csv", "record_id,exclude\n1,yes"), "--survey", "s")
    ok(*words)
    assert remote.requests == []


def test_there_is_no_default_server_and_no_key_on_the_command_line(
    command, remote, refused, monkeypatch
):
    words = command("google", "Feldweg 2")
    assert "no default server" in refused(*words[:6])
    message = refused(*words[:7], f"{remote.url}?key={KEY}")
    assert "no key" in message
    assert KEY not in message
    assert "50 times a second" in refused(*words[:-1], "51")
    monkeypatch.setattr("floodloss.matching.remote.PUBLIC_HOSTS", ["127.0.0.1"])
    assert "once a second" in refused(*words[:-1], "2")
    monkeypatch.setattr("floodloss.matching.remote.PUBLIC_HOSTS", [])
    monkeypatch.delenv("FLOODLOSS_GOOGLE_API_KEY")
    assert "FLOODLOSS_GOOGLE_API_KEY" in refused(*words)
    assert remote.requests == []
