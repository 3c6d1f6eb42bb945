"""The command line's requests, with uploads in place of paths, and no URL."""

import re
from typing import Any, Self

from pydantic import Field, model_validator

from floodloss.db import Database
from floodloss.ingest import building_attributes, buildings, regions
from floodloss.ingest.hazard import loading
from floodloss.ingest.survey import surveys
from floodloss.matching import corrections, flood, match
from floodloss.requests import Name, Progress, Request
from floodloss.uploads.job import Files, Operation, kind_of
from floodloss.uploads.store import UploadId


class OfUpload(Request):
    upload: UploadId

    @model_validator(mode="after")
    def _crs_is_a_code(self) -> Self:
        """The definition of a CRS can name files."""
        crs = getattr(getattr(self, "mapping", self), "crs", None)
        if crs and not re.fullmatch(r"[A-Za-z_0-9]+:[A-Za-z]*[0-9]+", crs):
            raise ValueError("crs must be a code, such as EPSG:25832")
        return self

    def upload_ids(self) -> list[int]:
        return [self.upload]


class LoadBuildings(buildings.LoadBuildings, OfUpload, Operation):
    kind = "load buildings"

    def subject(self) -> str:
        return self.name

    def run(self, db: Database, files: Files, progress: Progress) -> Any:
        return buildings.load(db, files[self.upload], self, progress)


class LoadSurvey(surveys.LoadSurvey, OfUpload, Operation):
    kind = "load survey"
    is_personal = True

    def subject(self) -> str:
        return self.name

    def run(self, db: Database, files: Files, progress: Progress) -> Any:
        return surveys.load(db, files[self.upload], self, progress)


class LoadRegions(regions.LoadRegions, OfUpload, Operation):
    kind = "load regions"

    def subject(self) -> str:
        return "regions"

    def run(self, db: Database, files: Files, progress: Progress) -> Any:
        return {"regions": regions.load(db, files[self.upload], self, progress)}


class LoadAttributes(building_attributes.LoadAttributes, OfUpload, Operation):
    kind = "load attributes"
    is_personal = True

    def subject(self) -> str:
        return self.buildings

    def run(self, db: Database, files: Files, progress: Progress) -> Any:
        return building_attributes.load(db, files[self.upload], self, progress)


class LoadCorrections(corrections.LoadCorrections, OfUpload, Operation):
    kind = "load corrections"
    is_personal = True

    def subject(self) -> str:
        return self.survey

    def run(self, db: Database, files: Files, progress: Progress) -> Any:
        return corrections.load(db, files[self.upload], self)


class LoadHazard(loading.LoadHazard, OfUpload, Operation):
    kind = "load hazard"

    terrain_upload: UploadId | None = Field(
        default=None, description="Ground heights. `upload` then holds water levels."
    )
    further_uploads: dict[Name, UploadId] = Field(
        default_factory=dict, description="The upload of each raster that `further` names."
    )

    def subject(self) -> str:
        return self.name

    def upload_ids(self) -> list[int]:
        return list(
            {self.upload, self.terrain_upload or self.upload, *self.further_uploads.values()}
        )

    def run(self, db: Database, files: Files, progress: Progress) -> Any:
        request = loading.LoadHazard.of(
            **self.model_dump(include={*loading.LoadHazard.model_fields})
        )
        terrain = files[self.terrain_upload] if self.terrain_upload else None
        further = {quantity: files[upload] for quantity, upload in self.further_uploads.items()}
        return loading.load(db, files[self.upload], request, progress, terrain, further)


class FloodExtent(OfUpload):
    distance_m: float = Field(default=100, ge=0, le=100_000)
    crs: str | None = None
    layer: str | None = None


class Match(match.Match, Operation):
    kind = "match"

    flood_extent: FloodExtent | None = None  # type: ignore[assignment]
    geocoder: None = Field(default=None, description="Only the command line may name a server.")

    def subject(self) -> str:
        return self.survey

    def upload_ids(self) -> list[int]:
        return self.flood_extent.upload_ids() if self.flood_extent else []

    def run(self, db: Database, files: Files, progress: Progress) -> Any:
        extent = self.flood_extent and flood.Extent(
            file=files[self.flood_extent.upload], **self.flood_extent.model_dump(exclude={"upload"})
        )
        request = match.Match.of(**self.model_dump() | {"flood_extent": extent})
        return match.match(db, request, progress) | self.model_dump()


OPERATIONS: tuple[type[Operation], ...] = (
    LoadBuildings,
    LoadSurvey,
    LoadRegions,
    LoadAttributes,
    LoadCorrections,
    LoadHazard,
    Match,
)
KINDS = tuple(map(kind_of, OPERATIONS))
