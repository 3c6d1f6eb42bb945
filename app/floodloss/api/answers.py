"""The shapes of answers, for the OpenAPI document. Each is what the command's --json prints."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]
Rows = list[dict[str, Any]]


class Answer(BaseModel):
    """It has at least these fields."""

    model_config = ConfigDict(extra="allow")


class Named(Answer):
    name: str
    synthetic: bool


class Job(Answer):
    id: int
    kind: str
    name: str
    status: Status
    progress: float | None = Field(description="From 0 to 1.")
    units_done: int
    units_total: int
    error: str | None
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    lacks_worker: bool = Field(description="It cannot go on, because no worker is running.")
    step: str | None = Field(default=None, description="What a load or a match is doing now.")
    result: dict[str, Any] | None = Field(
        default=None, description="The summary of a load or a match. For admins only."
    )


class Upload(Answer):
    id: int
    name: str
    bytes: int
    created_at: datetime


class Collection(Named):
    buildings: int


class CollectionDetails(Collection):
    classes: Rows
    rejected: int
    reasons: Rows


class Survey(Named):
    observations: int
    set_aside: int


class SurveyDetails(Survey):
    columns: Rows
    funnel: Rows


class Preview(Answer):
    fault: str | None = Field(description="What would stop the load.")
    columns: Rows
    mapping: dict[str, Any] = Field(description="A mapping that describes the file, to edit.")


class SetAside(Answer):
    file: str
    row: int
    record_id: str
    reason: str
    cells: dict[str, Any]


class Correction(Answer):
    record_id: str
    source_id: str | None
    lon: float | None
    lat: float | None
    exclude: bool


class Region(Answer):
    name: str
    area_km2: float
    observations: int


class Dataset(Named):
    rows: int
    hash: str


class DatasetDetails(Dataset):
    query: str
    columns: Rows


class Study(Named):
    dataset: str
    status: Status
    job_id: int
    quick: bool


class StudyDetails(Answer):
    study: str
    status: Status
    job_id: int
    settings: dict[str, Any]
    scores: Rows
    importance: Rows


class Plan(Answer):
    rows: int
    fits: int
    units: int
    core_seconds: float
    skipped: Rows


class Design(Answer):
    name: str
    toml: str


class Model(Named):
    learner: str
    dataset: str | None
    rows: int | None


class ModelDetails(Model):
    predictors: Rows
    scores: Rows
    findings: list[str]


class Predictions(Answer):
    model: str
    rows: int
    not_applicable: int
    totals: Rows
    predictions: Rows


class Hazard(Named):
    return_period: float | None
    wet_cells: int
    max_depth_m: float | None


class Assessment(Named):
    status: Status
    collection: str
    model: str
    ead: float | None = Field(description="Expected annual damage.")


class AssessmentDetails(Answer):
    assessment: str
    status: Status
    job_id: int
    ead: float | None = Field(description="Expected annual damage.")
    totals: Rows = Field(description="One for each flood map, once it has succeeded.")
    notes: list[str]


class Comparison(Answer):
    hazards: Rows
    ead: dict[str, Any] | None
    notes: list[str]


class Token(Answer):
    id: int
    role: Literal["admin", "reader"]
    label: str | None


class NewToken(Token):
    token: str = Field(description="Shown only this once.")


class Login(Answer):
    name: str


class NewLogin(Answer):
    user: str
    password: str = Field(description="Shown only this once.")
    url: str


class System(Answer):
    version: str
    broker: bool = Field(description="Whether Redis answers.")
    queued_units: int
    workers: Rows
