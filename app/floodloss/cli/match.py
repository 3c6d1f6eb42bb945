"""match."""

from pathlib import Path
from typing import Annotated, Any

import typer

from floodloss.cli.options import Json, database
from floodloss.cli.output import Row, progress, say, show, table
from floodloss.errors import BadInput


def match(
    survey: str,
    buildings: Annotated[str, typer.Option(help="The collection to match to.")],
    buffer: Annotated[
        float, typer.Option(help="The greatest distance from a point to its building, in metres.")
    ] = 5,
    all_buildings: Annotated[
        bool, typer.Option("--all-buildings", help="Match non-residential buildings too.")
    ] = False,
    flood_extent: Annotated[
        Path | None,
        typer.Option(
            exists=True, dir_okay=False, help="Set aside records far from these polygons."
        ),
    ] = None,
    flood_distance: Annotated[
        float | None,
        typer.Option(
            help="The greatest distance from --flood-extent, in metres.", show_default="100"
        ),
    ] = None,
    flood_crs: Annotated[str | None, typer.Option(help="The flood extent's CRS.")] = None,
    flood_layer: Annotated[str | None, typer.Option(help="The flood extent's layer.")] = None,
    geocoder: Annotated[
        str | None,
        typer.Option(help="Send addresses that were not found to nominatim, photon or google."),
    ] = None,
    geocoder_url: Annotated[
        str | None, typer.Option(help="Its server. Read its terms first: these are people's homes.")
    ] = None,
    geocoder_rate: Annotated[
        float | None, typer.Option(help="The most requests a second.", show_default="1")
    ] = None,
    json: Json = False,
) -> None:
    """Find each observation's building by its position or address."""
    from floodloss.matching import match

    extent = _given(file=flood_extent, distance_m=flood_distance, crs=flood_crs, layer=flood_layer)
    if extent and not flood_extent:
        raise BadInput("--flood-distance, --flood-crs and --flood-layer go with --flood-extent.")
    remote = _given(service=geocoder, url=geocoder_url, requests_per_s=geocoder_rate)
    if remote and not (geocoder and geocoder_url):
        raise BadInput("Give both --geocoder and --geocoder-url. There is no default server.")
    request = match.Match.of(
        survey=survey,
        buildings=buildings,
        buffer_m=buffer,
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
        say("", "`floodloss corrections export SURVEY -o review.gpkg` writes these for QGIS.")
