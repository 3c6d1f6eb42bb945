"""Vector tiles, and the TileJSON that describes each layer."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Path, Query, Request, Response
from pydantic import Field

from floodloss.api import answers
from floodloss.api.connections import Db
from floodloss.columns import MEASURES
from floodloss.db import Row
from floodloss.reporting import tiles
from floodloss.requests import Name

router = APIRouter(prefix="/maps", tags=["Maps"])

MVT = "application/vnd.mapbox-vector-tile"
TILE: dict[str, Any] = {"response_class": Response, "responses": {200: {"content": {MVT: {}}}}}

Measure = Literal[("residential", *MEASURES)]  # type: ignore[valid-type]
Coordinate = Annotated[int, Path(ge=0)]


class Map(answers.Answer):
    tilejson: str
    tiles: list[str]
    maxzoom: int
    vector_layers: answers.Rows
    bounds: list[float] | None = Field(description="West, south, east, north; null if it is empty.")


class Coloured(Map):
    breaks: list[float] = Field(description="The 20, 40, 60, 80 and 95% quantiles of `value`.")
    detail_zoom: int = Field(description="Below it, tiles hold squares in place of footprints.")


async def _tile(z: Annotated[int, Path(ge=0, le=22)], x: Coordinate, y: Coordinate) -> tiles.Tile:
    return tiles.Tile(z=z, x=x, y=y)


def _buildings(db: Db, collection: Name, measure: Measure = "area") -> tiles.Layer:
    return tiles.buildings(db, collection, measure)


def _losses(
    db: Db,
    assessment: Name,
    hazard: Annotated[Name | None, Query(description="For every measure but `ead`.")] = None,
    measure: Literal["loss", "ratio_mean", "depth_m", "ead"] = "loss",
) -> tiles.Layer:
    return tiles.losses(db, assessment, hazard, measure)


Losses = Annotated[tiles.Layer, Depends(_losses)]
Tile = Annotated[tiles.Tile, Depends(_tile)]
Buildings = Annotated[tiles.Layer, Depends(_buildings)]


@router.get("/buildings", response_model=Coloured)
def map_buildings(db: Db, request: Request, layer: Buildings) -> Any:
    return _tilejson(request, tiles.describe(db, layer), tiles.FIELDS)


@router.get("/buildings/{z}/{x}/{y}", **TILE)
def tile_buildings(db: Db, layer: Buildings, tile: Tile) -> Response:
    return Response(tiles.draw(db, layer, tile), media_type=MVT)


@router.get("/losses", response_model=Coloured)
def map_losses(db: Db, request: Request, layer: Losses) -> Any:
    return _tilejson(request, tiles.describe(db, layer), tiles.FIELDS)


@router.get("/losses/{z}/{x}/{y}", **TILE)
def tile_losses(db: Db, layer: Losses, tile: Tile) -> Response:
    """A loss that is unknown has no `value`."""
    return Response(tiles.draw(db, layer, tile), media_type=MVT)


@router.get("/observations", response_model=Map)
def map_observations(db: Db, request: Request, survey: Name) -> Any:
    return _tilejson(request, tiles.describe_survey(db, survey), tiles.SURVEY_FIELDS)


@router.get("/observations/{z}/{x}/{y}", **TILE)
def tile_observations(db: Db, survey: Name, tile: Tile) -> Response:
    return Response(tiles.draw_survey(db, survey, tile), media_type=MVT)


def _tilejson(request: Request, summary: Row, layers: dict[str, dict[str, str]]) -> Row:
    address, _, query = str(request.url).partition("?")
    return summary | {
        "tilejson": "3.0.0",
        "tiles": [f"{address}/{{z}}/{{x}}/{{y}}?{query}"],
        "maxzoom": tiles.MAX_ZOOM,
        "vector_layers": [{"id": name, "fields": fields} for name, fields in layers.items()],
    }
