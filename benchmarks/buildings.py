"""Time loading half a million OpenStreetMap buildings, beside osm2pgsql and plain SQL.

    python benchmarks/buildings.py DATA/osm/aachen.osm.pbf [--copies 15]

The town is repeated side by side. Both sides use the local stack's PostGIS, and end with indexed
buildings that have the nine measures and a land-use class. Each time is the best of three.
osm2pgsql must be on the PATH.
"""

import argparse
import resource
import subprocess
import sys
import time
from pathlib import Path

import osmium

from commands import floodloss, scratch_home, timed
from floodloss.db import connect
from floodloss.stack.services import database_url

PEER = Path(__file__).parent / "osm2pgsql"
RUNS = 3
ID_STEP, STEP_DEGREES = 2**34, 0.25


def tile(source: Path, target: Path, copies: int) -> None:
    """In the order of a sorted file: all nodes, then ways, then relations."""
    with osmium.SimpleWriter(target) as writer:
        for kind in (osmium.osm.NODE, osmium.osm.WAY, osmium.osm.RELATION):
            for copy in range(copies):
                step = copy * ID_STEP
                for item in osmium.FileProcessor(source, kind):
                    if item.is_node():
                        own = {"location": (item.lon + copy * STEP_DEGREES, item.lat)}
                    elif item.is_way():
                        own = {"nodes": [node.ref + step for node in item.nodes]}
                    else:
                        own = {"members": [(m.type, m.ref + step, m.role) for m in item.members]}
                    writer.add(item.replace(id=item.id + step, **own))


def peer(file: Path) -> tuple[float, float, dict]:
    url, start = database_url(), time.perf_counter()
    command = ["osm2pgsql", "-d", url, "-O", "flex", "-S", PEER / "style.lua", file]
    subprocess.run(command, check=True, capture_output=True)
    loaded = time.perf_counter()
    with connect(url) as db:
        db.execute((PEER / "measures.sql").read_text())
        measured = time.perf_counter()
        [sums] = db.execute("SELECT count(*), sum(area) AS area FROM public.peer_measured")
        db.execute("DROP TABLE public.peer_measured")
    return loaded - start, measured - loaded, sums


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("town", type=Path)
    parser.add_argument("--copies", type=int, default=15)
    arguments = parser.parse_args()
    with scratch_home() as home:
        file = arguments.town
        if arguments.copies > 1:
            tile(arguments.town, file := home / "tiled.osm.pbf", arguments.copies)
        floodloss("sql", "SELECT 1")
        turns = []
        for _ in range(RUNS):  # Taking turns lets a change in the machine's load touch both alike.
            ours, _ = timed("load", "buildings", file, "--name", "towns")
            if not turns:  # Before the peer has been a child too.
                peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
            [sums] = floodloss("sql", "SELECT count(*), sum(area) AS area FROM report.buildings")
            floodloss("buildings", "delete", "towns")
            loading, measuring, their_sums = peer(file)
            turns.append((ours, loading, measuring))
    ours, loading, measuring = map(min, zip(*turns, strict=True))
    theirs = loading + measuring
    print(f"floodloss        {ours:6.1f} s, {peak_mb:.0f} MB, {sums['count']:,} buildings")
    print(f"osm2pgsql + SQL  {theirs:6.1f} s ({loading:.1f} + {measuring:.1f})")
    print(f"ratio            {theirs / ours:6.2f}")
    # The peer keeps underground buildings, which floodloss rejects.
    if any(abs(their_sums[name] / sums[name] - 1) > 0.02 for name in sums):
        sys.exit(f"The two disagree: {sums} and {their_sums}.")


if __name__ == "__main__":
    main()
