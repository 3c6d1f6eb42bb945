"""Small synthetic towns of addressed houses, and surveys of them."""

import pandas as pd
from shapely import Point, box
from support import on_earth, osm_xml


def tags(street, number, postcode=None, city=None):
    parts = {"street": street, "housenumber": number, "postcode": postcode, "city": city}
    return {f"addr:{name}": part for name, part in parts.items() if part}


def house(x, *address, y=0, building="house"):
    """A building of 10 by 10 m, whose left side is x metres east."""
    return box(x, y, x + 10, y + 10), {"building": building} | (tags(*address) if address else {})


def lon_lat(x, y=5):
    return on_earth(Point(x, y)).coords[0]


def node(x, *address, y=5):
    lon, lat = lon_lat(x, y)
    tagged = "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags(*address).items())
    return f'<node id="{100_000 + x}" lon="{lon:.7f}" lat="{lat:.7f}">{tagged}</node>'


def town(*houses, nodes=()):
    """OpenStreetMap XML, in which the houses are way/1, way/2 and so on."""
    return osm_xml(*houses, extra="\n".join(nodes))


def survey(*records):
    """CSV of records numbered from 1. Each is an address in one cell, or a dict of cells."""
    rows = [{"address": record} if isinstance(record, str) else record for record in records]
    frame = pd.DataFrame(rows, index=range(1, len(rows) + 1)).assign(depth_m=1, loss_ratio=0.5)
    return frame.to_csv(index_label="record_id")


def fates(sql):
    """Each record's building, or the reason for none."""
    rows = sql("SELECT * FROM report.observations ORDER BY record_id::int")
    return [row["source_id"] or row["unmatched_reason"] for row in rows]
