"""How well and how fast `floodloss match` finds buildings.

    python benchmarks/geocoding.py accuracy FILE...   real addresses, in synthetic respellings
    python benchmarks/geocoding.py speed [FILE]       FILE's buildings, or 500,000 synthetic ones

Both run in a local stack of their own, which they remove.
"""

import argparse
import json
import os
import random
import re
import string
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import geopandas
import numpy as np
import pandas as pd
import shapely

from floodloss.stack import services

NAME = "benchmark"
SAMPLE = 2000
TYPO_SHARE = 0.15

# The truth owes nothing to the geocoder: a building's own tags, and the points that it covers.
ADDRESSES = """
    SELECT street, house_number, postcode, city, source_id FROM buildings
    WHERE street IS NOT NULL AND house_number IS NOT NULL
    UNION ALL
    SELECT p.street, p.house_number, p.postcode, p.city, source_id
    FROM address_points AS p LEFT JOIN buildings AS b ON ST_Intersects(b.geom, p.geom)
    WHERE p.street IS NOT NULL
    ORDER BY 1, 2, 3, 4, 5
"""
FORGET_STREETS = """
    UPDATE buildings SET street = NULL WHERE street = ANY(%(streets)s);
    DELETE FROM address_points WHERE street = ANY(%(streets)s)
"""
POINTS = """
    SELECT ST_X(point) AS lon, ST_Y(point) AS lat
    FROM (SELECT ST_Centroid(geom) FROM buildings ORDER BY md5(source_id) LIMIT 100000) AS b (point)
"""


def command(*words):
    words = [sys.executable, "-m", "floodloss", *map(str, words), "--json"]
    return json.loads(subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout)


def slip(word, rng):
    """Drop, double, replace or exchange any one letter."""
    at = rng.choice([at for at, letter in enumerate(word) if letter.isalpha()])
    before, letter, after = word[:at], word[at], word[at + 1 :]
    slips = ("", letter * 2, rng.choice(string.ascii_lowercase))
    exchanged = before + after[:1] + letter + after[1:]
    return rng.choice([*(before + typed + after for typed in slips), exchanged])


def respell(address, rng):
    """The cells of a survey, as a person might fill them."""
    street, number = address["street"], address["house_number"]
    street = re.sub("(?<=[Ss]tr)aße", rng.choice(["aße", "asse", ".", ""]), street)
    street = re.sub("(?<=str)aat", rng.choice(["aat", "aat", ".", ""]), street)
    umlauts = rng.choice(["ä ö ü ß", "ä ö ü ß", "ae oe ue ss", "a o u ss"]).split()
    street = street.translate(dict(zip(map(ord, "äöüß"), umlauts, strict=True)))
    street = street.replace("-", rng.choice("-- "))
    if rng.random() < TYPO_SHARE:
        street = slip(street, rng)
    number = re.sub(r"(?<=\d) ?(?=[A-Za-z]$)", rng.choice(["", " "]), number)
    postcode = rng.choice([address["postcode"], address["postcode"], None]) or ""
    city = rng.choice([address["city"]] * 4 + [None]) or ""
    if not (postcode or city):
        city = address["city"] or ""
    town = f"{postcode} {city}".strip()
    cells = rng.choice(
        [
            {"street": street, "house_number": number, "postcode": postcode, "city": city},
            {"street": f"{street} {number}", "postcode": postcode, "city": city},
            {"address": f"{street} {number}, {town}".rstrip(", ")},
        ]
    )
    case = rng.choice([str, str, str.lower, str.upper])
    return {name: case(cell) for name, cell in cells.items()}


def load_survey(run, folder, records):
    survey = pd.DataFrame(records).assign(depth_m=1, loss_ratio=0.5)
    survey.to_csv(file := folder / "survey.csv", index_label="record_id")
    run("load", "survey", file, "--name", NAME, "--replace", "--synthetic")


def found(run, db, folder, addresses, rng):
    """What a match makes of these addresses once they are respelled, in their order."""
    load_survey(run, folder, [respell(address, rng) for address in addresses])
    run("match", NAME, "--buildings", NAME)
    return db.execute("SELECT * FROM report.observations ORDER BY record_id::int").fetchall()


def sample(rng, population, size=SAMPLE):
    return rng.sample(population, min(size, len(population)))


def of_one_building(addresses):
    """The addresses that belong to exactly one building. One with no town may be in any."""
    keys = [addresses[name].str.lower().str.replace(" ", "") for name in ("street", "house_number")]
    owners = addresses["source_id"].fillna("none").groupby(keys).transform("nunique")
    town = addresses["city"].str.split().str[0]
    in_town = addresses["source_id"].fillna("none").groupby([*keys, town]).transform("nunique")
    towns_known = town.notna().groupby(keys).transform("all")
    unique = addresses["source_id"].notna() & (in_town.where(towns_known, owners) == 1)
    return records(addresses[unique].drop_duplicates(["street", "house_number", "source_id"]))


def records(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def numbers_by_street(addresses):
    """For each street and house number, the buildings whose tag holds or spans that number."""
    owners = {}
    for address in records(addresses):
        text = address["house_number"]
        numbers = {int(digits) for digits in re.findall(r"\d+", text)}
        for low, high in re.findall(r"(\d+)\D?\s*[-–]\s*(\d+)", text):
            numbers.update(range(int(low), int(high)))
        for number in numbers:
            owners.setdefault((address["street"].lower(), number), set()).add(address["source_id"])
    return owners


def accuracy(run, db, folder, file, seed=0):
    """Counts of right, wrong and unmatched records, for each kind of address."""
    rng = random.Random(seed)
    run("load", "buildings", file, "--name", NAME, "--replace")
    addresses = pd.DataFrame(db.execute(ADDRESSES).fetchall())
    unique, owners = of_one_building(addresses), numbers_by_street(addresses)
    plain = [a for a in unique if re.fullmatch("[1-9][0-9]*", a["house_number"])]

    def score(asked, right):
        rows = found(run, db, folder, asked, rng)
        return Counter(
            "unmatched"
            if row["source_id"] is None
            else "right"
            if row["source_id"] in right(address)
            else "wrong"
            for address, row in zip(asked, rows, strict=True)
        )

    def block(address):
        first = (int(address["house_number"]) - 1) // 5 * 5 + 1
        street = address["street"].lower()
        inside = set().union(*(owners.get((street, first + n), ()) for n in range(5)))
        return address | {"house_number": f"{first}-{first + 4}", "inside": inside}

    moved = [a | {"house_number": str(int(a["house_number"]) + rng.randint(1, 20))} for a in plain]
    absent = [a for a in moved if (a["street"].lower(), int(a["house_number"])) not in owners]
    elsewhere = [a | {"postcode": "99998", "city": "Anderswo"} for a in sample(rng, unique)]
    results = {
        "existing address": score(sample(rng, unique), lambda a: {a["source_id"]}),
        "block of five": score([block(a) for a in sample(rng, plain)], lambda a: a["inside"]),
        "absent number": score(sample(rng, absent), lambda _: ()),
        "another town": score(elsewhere, lambda _: ()),
    }
    streets = sorted(set(addresses["street"]))
    gone = {street.lower() for street in rng.sample(streets, len(streets) // 4)}
    db.execute(FORGET_STREETS, {"streets": [s for s in streets if s.lower() in gone]})
    on_gone = [address for address in unique if address["street"].lower() in gone]
    return results | {"absent street": score(sample(rng, on_gone), lambda _: ())}


def synthetic_towns(path, rng, towns=50, streets=200, houses=50):
    """Towns of 10 m houses, which draw their streets' names from one list of 5,000."""
    syllables = [a + b for a in "bdfghklmnprstw" for b in ("al", "en", "ir", "om", "ü")]
    words = ["".join(rng.choices(syllables, k=3)).title() for _ in range(5000 + towns)]
    names = sorted({word + rng.choice(["straße", "weg"]) for word in words[towns:]})
    town, street, house = np.indices((towns, streets, houses)).reshape(3, -1)
    x = 300_000 + town % 8 * 8000 + street // 50 * 1100 + house * 20
    y = 5_600_000 + town // 8 * 8000 + street % 50 * 40
    columns = {
        "id": np.arange(len(x)),
        "street": np.array([rng.sample(names, streets) for _ in range(towns)])[town, street],
        "house_number": (house + 1).astype(str),
        "postcode": np.where(house % 2, (50_000 + town).astype(str), None),
        "city": np.array(words)[town],
    }
    shapes = shapely.box(x, y, x + 10, y + 10)
    geopandas.GeoDataFrame(columns, geometry=shapes, crs=25832).to_parquet(path)
    return path


def speed(db, folder, file):
    """Time the whole command, from starting Python to its summary."""
    rng = random.Random(0)
    file = file or synthetic_towns(folder / "synthetic.parquet", rng)
    buildings = command("load", "buildings", file, "--name", NAME)["buildings"]
    print(f"{file.name}: {buildings:,} buildings")
    points = pd.DataFrame(db.execute(POINTS).fetchall())
    points += np.random.default_rng(0).normal(0, 5e-5, points.shape)
    addresses = sample(rng, db.execute(ADDRESSES).fetchall(), 10_000)
    for kind, survey in ("points", points), ("addresses", [respell(a, rng) for a in addresses]):
        load_survey(command, folder, survey)
        for attempt in ("first", "second", "third"):
            start = time.perf_counter()
            matched = command("match", NAME, "--buildings", NAME)["matched"]
            seconds = time.perf_counter() - start
            print(f"{len(survey):,} {kind}, {attempt} match: {seconds:.1f} s, {matched:,} matched")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    measures = parser.add_subparsers(dest="measure", required=True)
    measures.add_parser("accuracy").add_argument("files", type=Path, nargs="+")
    measures.add_parser("speed").add_argument("file", type=Path, nargs="?")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="floodloss-benchmark-") as scratch:
        os.environ.update(FLOODLOSS_HOME=f"{scratch}/home", FLOODLOSS_DATABASE_URL="")
        try:
            with services.open_database() as db:
                if options.measure == "speed":
                    speed(db, Path(scratch), options.file)
                for file in getattr(options, "files", ()):
                    counts = accuracy(command, db, Path(scratch), file)
                    table = pd.DataFrame(counts, ["right", "wrong", "unmatched"]).T.fillna(0)
                    print(f"{file.name} (synthetic respellings)\n{table.astype(int)}\n")
                    command("survey", "delete", NAME)
        finally:
            services.stop()


if __name__ == "__main__":
    main()
