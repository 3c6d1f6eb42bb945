"""match."""

from typing import Annotated

import typer

from floodloss.cli.options import Json, database
from floodloss.cli.output import Row, progress, say, show, table


def match(
    survey: str,
    buildings: Annotated[str, typer.Option(help="The collection to match to.")],
    buffer: Annotated[float, typer.Option(help="The greatest distance, in metres.")] = 5,
    all_buildings: Annotated[
        bool, typer.Option("--all-buildings", help="Match non-residential buildings too.")
    ] = False,
    json: Json = False,
) -> None:
    """Find each observation's building, and with it the footprint measures."""
    from floodloss.matching import match

    request = match.Match.of(
        survey=survey, buildings=buildings, buffer_m=buffer, all_buildings=all_buildings
    )
    with database() as db, progress() as report:
        summary = match.match(db, request, report)
    show(summary, json, _render)


def _render(summary: Row) -> None:
    say(
        f"{summary['survey']}: {summary['matched']:,} matched to {summary['buildings']}, "
        f"{summary['unmatched']:,} not; {summary['with_several_candidates']:,} had several "
        "candidates",
        "",
    )
    table(summary["funnel"])
