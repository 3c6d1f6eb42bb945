"""A loopback port in front of the local database, which itself has only a Unix socket."""

import asyncio
from collections.abc import Callable
from contextlib import closing, suppress

CHUNK_BYTES = 1 << 16


async def serve(socket: str, port: int, announce: Callable[[], None]) -> None:
    async def relay(asked: asyncio.StreamReader, client: asyncio.StreamWriter) -> None:
        with closing(client), suppress(OSError):
            answered, server = await asyncio.open_unix_connection(socket)
            await asyncio.gather(_pass_on(asked, server), _pass_on(answered, client))

    async with await asyncio.start_server(relay, "127.0.0.1", port) as listener:
        announce()
        await listener.serve_forever()


async def _pass_on(source: asyncio.StreamReader, target: asyncio.StreamWriter) -> None:
    with closing(target):
        while chunk := await source.read(CHUNK_BYTES):
            target.write(chunk)
            await target.drain()
