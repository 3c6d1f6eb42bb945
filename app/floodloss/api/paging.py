"""Lists, a page at a time, and the ids of their items."""

from collections.abc import Sequence
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Path, Query
from pydantic import BaseModel, Field

from floodloss.db import Row
from floodloss.requests import Request

USUAL_ITEMS = 100
MOST_ITEMS = 1000

Item = TypeVar("Item")
Id = Annotated[int, Path(ge=1, lt=2**63)]
Offset = Annotated[int, Field(ge=0, le=10**12)]


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next_offset: int | None = Field(description="Where the next page starts; null on the last.")


class Paging(Request):
    limit: int = Field(default=USUAL_ITEMS, ge=1, le=MOST_ITEMS)
    offset: Offset = 0

    def page(self, rows: Sequence[Any]) -> Row:
        """Of rows that start at the offset. One more than the limit shows that more follow."""
        next_offset = self.offset + self.limit if len(rows) > self.limit else None
        return {"items": rows[: self.limit], "next_offset": next_offset}

    def cut(self, rows: Sequence[Any]) -> Row:
        """Of a whole list."""
        return self.page(rows[self.offset :])


Wanted = Annotated[Paging, Query()]
