"""Overpass's `out geom` puts coordinates inside ways and relations, which libosmium cannot use."""

from itertools import count
from pathlib import Path
from xml.etree.ElementTree import Element, iterparse, tostring


def is_export(path: Path) -> bool:
    with path.open("rb") as file:
        return b'generator="Overpass API' in file.read(300)


def flatten(path: Path, flat: Path) -> None:
    """Copy the file, with those coordinates as nodes and those outlines as ways of their own."""
    unused_ids = map(str, count(2**50))
    ways: set[str] = set()
    outlines: dict[str, Element] = {}
    with flat.open("wb") as file:
        file.write(b'<osm version="0.6">')
        for _, element in iterparse(path):
            if element.tag == "nd" and "lon" in element.attrib:
                node = Element("node", element.attrib, id=next(unused_ids))
                element.attrib = {"ref": node.attrib["id"]}
                file.write(tostring(node))
            elif element.tag == "member" and len(element):
                outlines[element.attrib["ref"]] = way = Element("way", id=element.attrib["ref"])
                way.extend(element)
                del element[:]
            elif element.tag in ("node", "way", "relation"):
                if element.tag == "way":
                    ways.add(element.attrib["id"])
                file.write(tostring(element))
                element.clear()
            elif element.tag == "remark":  # How Overpass reports a time-out.
                raise ValueError(f"the export is incomplete: {(element.text or '').strip()}")
        file.writelines(tostring(way) for id_, way in outlines.items() if id_ not in ways)
        file.write(b"</osm>")
