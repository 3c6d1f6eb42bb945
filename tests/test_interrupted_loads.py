"""Loads that are killed, run out of room, or meet another of the same name."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
import shapely
from deployment import FLOODLOSS, until
from support import geojson, on_earth, osm_xml, synthetic_survey

from floodloss.datasets import datasets
from floodloss.db import connect
from floodloss.ingest import buildings, regions
from floodloss.ingest.survey import surveys

HOUSE = (shapely.box(0, 0, 10, 10), {"building": "house"})


def objects(db):
    query = "SELECT oid::regclass::text FROM pg_class UNION SELECT nspname FROM pg_namespace"
    return db.execute(f"{query} ORDER BY 1").fetchall()


@contextmanager
def small_disk(size):
    """PostgreSQL must be able to reach it, which it cannot in pytest's folders."""
    with tempfile.TemporaryDirectory() as folder:
        mount = ["mount", "-t", "tmpfs", "-o", f"size={size},mode=700", "tmpfs", folder]
        if subprocess.run(mount, capture_output=True).returncode:
            pytest.skip("needs the right to mount a tmpfs")
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_killed_replacement_leaves_the_old_buildings_and_no_litter(ok, write, db, tmp_path):
    ok("load", "buildings", write("old.osm", osm_xml(HOUSE)), "--name", "town")
    before, scratch = objects(db), tmp_path / "scratch"
    scratch.mkdir()
    os.mkfifo(stalling := tmp_path / "new.osm.pbf")
    command = [*FLOODLOSS, "load", "buildings", stalling, "--name", "town", "--replace"]
    copying = "SELECT FROM pg_stat_progress_copy WHERE datname = current_database()"
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}) as load:
        try:
            stalling.write_bytes(b"")  # For the look at its format. The next read waits for ever.
            until(lambda: list(scratch.glob("*/nodes")) and db.execute(copying).rowcount)
        finally:
            load.kill()
    until(lambda: not list(scratch.iterdir()) and not db.execute(copying).rowcount)
    assert objects(db) == before
    assert [(row["source"], row["buildings"]) for row in ok("buildings", "list")] == [
        ("old.osm", 1)
    ]
    ok("load", "buildings", tmp_path / "old.osm", "--name", "town", "--replace")


def test_a_full_disk_under_the_database_keeps_what_was_there(ok, run, write, db, server):
    ok("load", "buildings", write("old.osm", osm_xml(HOUSE)), "--name", "town")
    ok("load", "survey", write("old.csv", "depth_m,loss_ratio\n1,0.5"), "--name", "s")
    many = {
        "buildings": (write("new.geojson", geojson(*[on_earth(HOUSE[0])] * 3000)), "town"),
        "survey": (write("new.csv", synthetic_survey(3000).to_csv(index=False)), "s"),
    }
    with small_disk("200k") as disk:
        shutil.chown(disk, "nobody")
        server.execute(f"CREATE TABLESPACE small LOCATION '{disk}'")
        try:
            db.execute(f"ALTER DATABASE {db.info.dbname} SET default_tablespace = small")
            db.execute("ALTER TABLE observations SET TABLESPACE small")
            before = objects(db)
            for what, (file, name) in many.items():
                outcome = run("load", what, file, "--name", name, "--replace")
                assert (outcome.code, "No space left" in outcome.err) == (1, True), outcome.err
            assert objects(db) == before
            assert ok("buildings", "show", "town")["buildings"] == 1
            assert ok("survey", "show", "s")["observations"] == 1
        finally:
            db.execute("ALTER TABLE observations SET TABLESPACE pg_default")
            server.execute("DROP TABLESPACE small")


def test_a_full_disk_under_the_command_leaves_no_file(run, ok, write, monkeypatch):
    town = write("town.osm", osm_xml(HOUSE))
    with small_disk("16k") as disk:
        monkeypatch.setattr(tempfile, "tempdir", str(disk))
        outcome = run("load", "buildings", town, "--name", "town")
        assert (outcome.code, "TMPDIR" in outcome.err) == (1, True), outcome.err
        monkeypatch.setattr("floodloss.stack.services.is_local", lambda: True)  # For its pg_dump.
        assert "No space left" in run("backup", disk / "all.backup").err
        assert list(disk.iterdir()) == []
    assert ok("buildings", "list") == []


def test_of_two_who_change_one_name_the_second_is_told(ok, refused, write, url):
    town, survey = write("t.osm", osm_xml(HOUSE)), write("s.csv", "depth_m,loss_ratio\n1,0.5")
    area = write("r.geojson", geojson((on_earth(HOUSE[0]), {"name": "x"})))
    query = "SELECT 1 AS depth_m, 0.5 AS loss_ratio"
    kinds = {
        "buildings": (buildings, ("load", "buildings", town, "--name", "x")),
        "survey": (surveys, ("load", "survey", survey, "--name", "x")),
        "regions": (regions, ("load", "regions", area, "--name-column", "name")),
        "dataset": (datasets, ("dataset", "create", "x", "--sql", query)),
    }
    for group, (module, load) in kinds.items():
        ok(*load)
        with connect(url) as first, first.transaction():
            module.delete(first, "x")
            for second in (load, (*load, "--replace"), (group, "delete", "x")):
                assert "Somebody else is changing" in refused(*second)
        assert ok(group, "list") == []
        ok(*load)

    with connect(url) as first, first.transaction():
        surveys.load(first, survey, surveys.LoadSurvey(name="y"), lambda _: None)
        assert "Somebody else" in refused("load", "survey", survey, "--name", "y")
        ok("load", "survey", survey, "--name", "z")
    assert [row["name"] for row in ok("survey", "list")] == ["x", "y", "z"]
