import gzip
import io
import json
import logging
import sqlite3
import threading
import zipfile
from contextlib import closing

import geopandas
import pytest
from serving import HOUSES, MARKUP, SECRET, houses, problem, survey

from floodloss.errors import BadInput
from floodloss.ingest import vectors
from floodloss.stack.process import wait_until
from floodloss.uploads import limits, vetting


def zipped(**members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.fixture(scope="module")
def frame():
    return geopandas.GeoDataFrame.from_features(json.loads(houses()), crs=4326)


def saved(frame, path):
    frame.to_parquet(path) if path.suffix == ".parquet" else frame.to_file(path)
    return path


def footprints(path):
    return [shape for batch in vectors.read(path, "Polygon", None, None) for shape in batch.shapes]


@pytest.mark.parametrize(
    "name", ["a.gpkg", "a.fgb", "a.parquet", "a.geojson", "a.geojsonl", "a.shp.zip"]
)
def test_vetting_changes_nothing_in_a_sound_file(frame, tmp_path, name):
    path = saved(frame.to_crs(3857), tmp_path / name)
    before = footprints(path)
    vetting.vet(path)
    assert (len(before), footprints(path)) == (HOUSES, before)


@pytest.mark.parametrize("name", ["a.vrt", "a.gpkg", "a.fgb", "a.geojson", "a.json", "a.zip"])
def test_a_virtual_file_is_refused_under_any_name(write, tmp_path, name):
    other = write("other.geojson", houses())
    virtual = (
        f'<OGRVRTDataSource><OGRVRTLayer name="other"><SrcDataSource>{other}</SrcDataSource>'
        "</OGRVRTLayer></OGRVRTDataSource>"
    )
    path = tmp_path / name
    path.write_bytes(zipped(**{"a.shp": virtual}) if name == "a.zip" else virtual.encode())
    if name != "a.vrt":
        assert len(footprints(path)) == HOUSES  # This is what GDAL makes of it.
    with pytest.raises(BadInput):
        vetting.vet(path)


def test_geojson_is_read_as_geojson_whatever_its_text_looks_like(write):
    other = write("other.geojson", houses())
    virtual = (
        f"<OGRVRTDataSource><OGRVRTLayer name='other'><SrcDataSource>{other}</SrcDataSource>"
        "</OGRVRTLayer></OGRVRTDataSource>"
    )
    one = json.loads(houses())["features"][:1]
    path = write(
        "a.json", json.dumps({"note": virtual, "type": "FeatureCollection", "features": one})
    )
    vetting.vet(path)
    assert len(footprints(path)) == 1


def test_references_inside_sound_formats_are_refused(frame, write, tmp_path):
    other = write("other.prj", "")
    link = {"type": "link", "properties": {"href": other.as_uri()}}
    linked = json.loads(houses())
    linked["features"][-1]["geometry"]["CRS"] = link
    pipeline = {"type": "gdal_streamed_alg", "command_line": f"gdal vector pipeline ! read {other}"}
    gridded = frame.set_crs(f"+proj=longlat +ellps=bessel +nadgrids={other}", allow_override=True)
    with closing(sqlite3.connect(saved(frame, tmp_path / "virtual.gpkg"))) as file, file:
        file.execute("PRAGMA writable_schema = ON")
        definition = f"CREATE VIRTUAL TABLE v USING VirtualOGR('{other}')"
        file.execute("INSERT INTO sqlite_master VALUES ('table', 'v', 'v', 0, ?)", [definition])
    for path, cause in {
        write("link.geojson", json.dumps(linked)): "CRS",
        write("pipeline.json", json.dumps(pipeline)): "not a GeoJSON",
        tmp_path / "virtual.gpkg": "no such module",
        saved(gridded, tmp_path / "grid.gpkg"): "refers to another file",
        saved(gridded, tmp_path / "grid.parquet"): "refers to another file",
    }.items():
        with pytest.raises(BadInput, match=cause):
            vetting.vet(path)


def test_no_request_names_a_path_or_a_server(api, site, write):
    path, upload = str(write("h.geojson", houses())), api.upload("h.geojson", houses())
    match = {"survey": MARKUP, "buildings": MARKUP}
    for route, request in (
        ("buildings", {"name": "b", "upload": path}),
        ("buildings", {"name": "b", "upload": upload, "crs": f"+init={path}:1"}),
        ("surveys", {"name": "s", "upload": upload, "mapping": {"crs": f"+init={path}:1"}}),
        ("matches", match | {"flood_extent": {"file": path}}),
        ("matches", match | {"geocoder": {"service": "photon", "url": site}}),
    ):
        problem(api.post(f"/{route}", json=request), 422)
    assert api.offer("../a!b.csv", "x").json()["name"] == "_a_b.csv"
    virtual = api.upload("v.tif", '<VRTDataset rasterXSize="1" rasterYSize="1"/>')
    job = api.finish(api.queue("/hazards", upload=virtual, name="v", unit="m"))
    assert job["error"].startswith("v.tif is no GeoTIFF")


def test_uploads_and_their_contents_have_limits(api, monkeypatch):
    monkeypatch.setenv("FLOODLOSS_MAX_UPLOAD_MB", "1")
    zeros = bytes(5 * limits.MEGABYTE + 1)
    for name, content in {
        "declared.csv": zeros[: limits.MEGABYTE + 1],
        "streamed.csv": iter([zeros[: limits.MEGABYTE], b"x"]),
        "a.zip": zipped(**{"a.dbf": zeros}),
        "a.xlsx": zipped(sheet=zeros[: limits.MEGABYTE]),
        "a.osm.gz": gzip.compress(zeros),
    }.items():
        assert "over the limit" in problem(api.offer(name, content), 413)
    assert "is empty" in problem(api.offer("a.csv", b""), 422)


def test_an_upload_reaches_a_real_worker_and_goes_once_it_is_loaded(api, db, start_worker):
    padded = survey().replace("\n", " " * 40_000 + "\n")  # Three chunks.
    loaded, unused, old = (api.upload("s.csv", text) for text in (padded, survey(), survey()))
    job = api.queue("/surveys", upload=loaded, name="s")
    assert str(job) in problem(api.delete(f"/uploads/{loaded}"), 409)
    db.execute("UPDATE uploads SET created_at = now() - interval '25 h' WHERE id <> %s", [unused])
    start_worker(1)
    assert api.finish(job, here=False)["result"]["observations"] == HOUSES + 1
    assert wait_until(lambda: [u["id"] for u in api.read("/uploads")["items"]] == [unused], 20)
    assert "Upload the file again" in problem(
        api.post("/surveys", json={"upload": old, "name": "t"}), 404
    )


def test_a_surveys_cells_reach_neither_readers_nor_logs(api, reader, sql, caplog):
    caplog.set_level(logging.ERROR)
    upload = api.upload("s.csv", f"depth_m,loss_ratio\n{SECRET},0.5\n{SECRET},0.2")
    job = api.finish(api.queue("/surveys", upload=upload, name="s"))
    assert (job["status"], SECRET in job["error"], bool(caplog.text)) == ("failed", True, True)
    seen = [caplog.text, reader.get("/jobs").text, reader.get(api.base_url.join("/system")).text]
    assert SECRET not in str([*seen, sql("TABLE report.jobs")])


def test_a_load_that_is_cancelled_half_way_leaves_nothing_and_can_be_retried(api, db):
    job = api.queue("/surveys", upload=api.upload("s.csv", survey()), name="s")
    worker = threading.Thread(target=api.finish, args=[job])
    with db.transaction():
        db.execute("LOCK TABLE set_aside IN SHARE MODE")  # The last table that it writes.
        worker.start()
        assert wait_until(lambda: api.read(f"/jobs/{job}")["step"] == "storing observations", 20)
        assert api.post(f"/jobs/{job}/cancel").status_code == 200
    worker.join()
    problem(api.get("/surveys/s"), 404)
    api.post(f"/jobs/{job}/retry")
    assert api.finish(job)["result"]["observations"] == HOUSES + 1


def test_a_preview_shows_the_columns_also_when_the_survey_cannot_be_loaded(api):
    request = {"upload": api.upload("s.csv", f"Stand,rloss,street\n120,0.5,{SECRET}"), "name": "s"}
    first = api.post("/survey-previews", json=request).json()
    assert "no depth column" in first["fault"]
    assert [column["example"] for column in first["columns"]] == ["120", "0.5", None]
    first["mapping"]["columns"]["Stand"] = {"name": "depth", "unit": "cm"}
    second = api.post("/survey-previews", json=request | {"mapping": first["mapping"]}).json()
    assert (second["fault"], second["columns"][0]["example"]) == (None, "120 → 1.2")
    problem(api.get("/surveys/s"), 404)
