"""A real HTTP server in this process, a client of it, and a small synthetic town to fill it."""

import socket
import threading
import time
from contextlib import contextmanager
from urllib.parse import quote

import httpx
import numpy as np
import rasterio
import shapely
import uvicorn
from rasterio.io import MemoryFile
from support import geojson, on_earth

from floodloss import tokens
from floodloss.db import connect
from floodloss.jobs import leases
from floodloss.workers.app import KINDS

HOUSES = 60
SECRET = "Secret Lane"
MARKUP = '<img src=x onerror="alert(1)">/&?#'
"""The name of the town's buildings, survey, dataset, study, model and assessment."""
QUOTED = quote(MARKUP, safe="")
DESIGN = """
[models]
whole = { trees = 5, features = ["depth_m", "@measures"] }
dealt = { trees = 5, features = ["depth_m", "@measures"], shuffle = ["@measures"] }
root = { learner = "curve" }

[experiments]
race = { splitter = { kind = "random", repeats = 3 } }
moved = { kind = "transfer", models = ["root"] }
weight = { kind = "rank", models = ["whole"], method = "oob" }
"""


@contextmanager
def serving(app, database_url):
    app.state.database_url = database_url
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=5))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


class Api(httpx.Client):
    def __init__(self, site, database_url, role):
        self.database_url = database_url
        with connect(database_url) as db:
            self.token = tokens.create(db, tokens.CreateToken(role=role))
        headers = {"Authorization": f"Bearer {self.token['token']}"}
        options = {"trust_env": False, "verify": False, "timeout": 120}  # No TLS is spoken here.
        super().__init__(base_url=f"{site}/api/v1", headers=headers, **options)

    def read(self, path, **query):
        answer = self.get(path, params=query)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def offer(self, name, content):
        return self.post("/uploads", params={"name": name}, content=content)

    def upload(self, name, content):
        answer = self.offer(name, content)
        assert answer.status_code == 201, answer.text
        return answer.json()["id"]

    def queue(self, path, **request):
        answer = self.post(path, json=request)
        assert answer.status_code == 202, answer.text
        assert answer.headers["location"] == f"/api/v1/jobs/{answer.json()['id']}"
        return answer.json()["id"]

    def work(self):
        """Run the next unit here, as a worker would."""
        with connect(self.database_url) as db:
            leases.work(db, self.database_url, KINDS)

    def finish(self, job_id, here=True):
        """The job once it has ended. Its units are run `here`, or left to a real worker."""
        deadline = time.monotonic() + 120
        with connect(self.database_url) as db:
            while not db.one("jobs.find", id=job_id)["finished_at"]:
                assert time.monotonic() < deadline
                leases.work(db, self.database_url, KINDS) if here else time.sleep(0.05)
        return self.read(f"/jobs/{job_id}")

    def run(self, path, **request):
        job = self.finish(self.queue(path, **request))
        assert job["status"] == "succeeded", job["error"]
        return job["result"]


def problem(answer, status):
    """The detail of a refusal."""
    assert answer.status_code == status, answer.text
    assert answer.headers["content-type"] == "application/problem+json"
    assert answer.json()["status"] == status
    return answer.json()["detail"]


def corner(n):
    """The south-west corner of house n, in metres. There are ten in a row."""
    return n % 10 * 30, n // 10 * 30


def middle(n):
    return on_earth(shapely.Point(np.add(corner(n), 4))).coords[0]


def houses():
    """House n has 10 by 10 + n/4 metres."""
    boxes = [
        shapely.box(x, y, x + 10, y + 10 + n / 4) for n in range(HOUSES) for x, y in [corner(n)]
    ]
    tags = [{"id": n, "building": "house", "note": MARKUP} for n in range(HOUSES)]
    return geojson(*zip(map(on_earth, boxes), tags, strict=True))


def survey():
    """A record in each house, one that is in none, and one with no loss."""
    rows = ["record_id,event,street,lon,lat,depth_m,loss_ratio"]
    for n in range(HOUSES):
        depth, (lon, lat) = 0.25 + n % 7 * 0.5, middle(n)
        rows.append(f"{n},{'ab'[n % 2]},{SECRET},{lon},{lat},{depth},{depth / 5 + n / 600:.4f}")
    lon, lat = on_earth(shapely.Point(-40, 0)).coords[0]
    return "\n".join([*rows, f"far,a,{SECRET},{lon},{lat},1,0.2", f"gap,a,{SECRET},{lon},{lat},1,"])


def flood(depth):
    """In each row, five houses are under water, four are dry, and the last is off the map."""
    cells = np.zeros((1, 40, 55), "float32")
    cells[..., :30] = depth
    place = {
        "crs": "+proj=aeqd +lon_0=6.1 +lat_0=50.8 +ellps=WGS84",
        "transform": rasterio.Affine(5, 0, -10, 0, -5, 190),
    }
    with MemoryFile() as file:
        with file.open(
            driver="GTiff", width=55, height=40, count=1, dtype="float32", **place
        ) as tif:
            tif.write(cells)
        return file.read()


def fill(api):
    name = {"name": MARKUP}
    api.run("/buildings", upload=api.upload("houses.geojson", houses()), synthetic=True, **name)
    api.run("/surveys", upload=api.upload("survey.csv", survey()), synthetic=True, **name)
    api.run("/matches", survey=MARKUP, buildings=MARKUP)
    south = geojson((on_earth(shapely.box(-50, -5, 400, 58)), {"name": "south"}))
    api.run("/regions", upload=api.upload("regions.geojson", south), name_column="name")
    assert api.post("/datasets", json={"surveys": [MARKUP], **name}).status_code == 201
    api.run("/studies", dataset=MARKUP, design=DESIGN, **name)
    api.run("/models", dataset=MARKUP, learner="sqrt", **name)
    for years, depth in ((10, 0.5), (100, 2)):
        upload = api.upload("flood.tif", flood(depth))
        api.run("/hazards", upload=upload, name=f"h{years}", unit="m", return_period=years)
    money = {"model": MARKUP, "value_per_m2": 1000, "currency": "EUR"}
    api.run("/assessments", buildings=MARKUP, hazards=["h10", "h100"], **money, **name)
