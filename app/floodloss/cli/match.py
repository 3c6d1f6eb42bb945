"""match."""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from floodloss.cli.options import Buffer, Buildings, Json, Survey, database, file_option
from floodloss.cli.output import Row, progress, say, show, table
from floodloss.errors import BadInput


def match(
    survey: Survey,
    buildings: Buildings,
    buffer_m: Buffer = 5,
    all_buildings: Annotated[
        bool, typer.Option("--all-buildings", help="Match non-residential buildings too.")
    ] = False,
    extent_file: Annotated[
        Path | None, file_option("Set aside records far from these polygons.", "--flood-extent")
    ] = None,
    distance_m: Annotated[
        float | None,
        typer.Option(
            "--flood-distance",
            metavar="METRES",
            help="The greatest distance from --flood-extent.",
            show_default="100",
        ),
    ] = None,
    crs: Annotated[str | None, typer.Option("--flood-crs", help="The flood extent's CRS.")] = None,
    layer: Annotated[
        str | None, typer.Option("--flood-layer", help="The flood extent's layer.")
    ] = None,
    service: Annotated[
        str | None,
        typer.Option(
            "--geocoder", help="Send addresses that were not found to nominatim, photon or google."
        ),
    ] = None,
    url: Annotated[
        str | None,
        typer.Option(
            "--geocoder-url", help="Its server. Read its terms first: these are people's homes."
        ),
    ] = None,
    requests_per_s: Annotated[
        float | None,
        typer.Option("--geocoder-rate", help="The most requests a second.", show_default="1"),
    ] = None,
    json: Json = False,
) -> None:
    """Find each observation's building by its position or address."""
    from floodloss.matching import match

    extent = _given(file=extent_file, distance_m=distance_m, crs=crs, layer=layer)
    if extent and not extent_file:
        raise BadInput("--flood-distance, --flood-crs and --flood-layer go with --flood-extent.")
    remote = _given(service=service, url=url, requests_per_s=requests_per_s)
    if remote and not (service and url):
        raise BadInput("Give both --geocoder and --geocoder-url. There is no default server.")
    request = match.Match.of(
        survey=survey,
        buildings=buildings,
        buffer_m=buffer_m,
        all_buildings=all_buildings,
        flood_extent=extent,
        geocoder=remote,
    )
    with database() as db, progress() as report:
        summary = match.match(db, request, report)
    show(summary, json, _render)


def _given(**options: Any) -> dict[str, Any] | None:
    return {name: value for name, value in options.items() if value is not None} or None


def _render(summary: Row) -> None:
    say(
        f"{summary['survey']}: {summary['matched']:,} matched to {summary['buildings']} "
        f"({summary['doubtful']:,} doubtful), {summary['unmatched']:,} not",
        "",
    )
    table(summary["funnel"])
    if summary["methods"]:
        say("")
        table(summary["methods"])
    if geocoder := summary["geocoder"]:
        credit = "Google" if geocoder["service"] == "google" else "OpenStreetMap contributors, ODbL"
        say(
            "", f"{summary['geocoder_requests']:,} addresses sent to the geocoder. Data © {credit}."
        )
    if summary["doubtful"] or summary["unmatched"]:
        command = f"floodloss corrections export {shlex.quote(summary['survey'])} -o review.gpkg"
        say("", f"`{command}` writes the unmatched and doubtful records for QGIS.")
