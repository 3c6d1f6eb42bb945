"""The database connections that routes depend on."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Request
from fastapi.concurrency import contextmanager_in_threadpool, run_in_threadpool
from psycopg_pool import ConnectionPool

from floodloss.db import Database, connect

POOLED = 8
SLOW_AT_ONCE = 8
WAIT_S = 5


class _Pooled(Database):
    @classmethod
    def connect(cls, conninfo: str = "", **_: Any) -> Any:
        return connect(conninfo)


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    # Requests wait their turn here and not in a thread, or waiters could take every thread from
    # those that hold a connection.
    app.state.quick, app.state.slow = asyncio.Semaphore(POOLED), asyncio.Semaphore(SLOW_AT_ONCE)
    with ConnectionPool(
        app.state.database_url,
        connection_class=_Pooled,
        min_size=1,
        max_size=POOLED,
        timeout=WAIT_S,
        reconnect_timeout=WAIT_S,
        check=ConnectionPool.check_connection,
        open=False,
    ) as app.state.pool:
        yield


async def _pooled(request: Request) -> AsyncIterator[Database]:
    state = request.app.state
    async with state.quick, contextmanager_in_threadpool(state.pool.connection()) as db:
        yield db


async def _own(request: Request) -> AsyncIterator[Database]:
    async with request.app.state.slow:
        with closing(await run_in_threadpool(connect, request.app.state.database_url)) as db:
            yield db


pooled, own = asynccontextmanager(_pooled), asynccontextmanager(_own)

Db = Annotated[Database, Depends(_pooled, scope="function")]
SlowDb = Annotated[Database, Depends(_own, scope="function")]
"""For work that may take long or wait for a lock, and must not hold up the quick."""
