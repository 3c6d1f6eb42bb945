"""PostGIS and Redis from conda-forge, in a cache that all of a user's homes share."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from filelock import FileLock

from floodloss.errors import Failure
from floodloss.settings import FOLDERS

# A data folder opens only under the major version of PostgreSQL that made it.
PACKAGES = ["postgresql 18.*", "postgis 3.6.*", "redis-server 8.*"]
PREFIX_NAME = "postgresql-18"


def prefix() -> Path:
    return FOLDERS.user_cache_path / PREFIX_NAME


def program(name: str) -> str:
    """The path of one of the programs, which are installed on first use."""
    complete = prefix() / "complete"
    if not complete.exists():
        # Whatever root's umask, the unprivileged user must be able to run them.
        umask = os.umask(0o022)
        try:
            prefix().parent.mkdir(parents=True, exist_ok=True)
            with FileLock(prefix().with_suffix(".lock")):
                if not complete.exists():
                    print("Installing PostGIS and Redis (about 100 MB, once)…", file=sys.stderr)
                    asyncio.run(_install())
                    complete.touch()
        finally:
            os.umask(umask)
    return str(prefix() / "bin" / name)


async def _install() -> None:
    import rattler

    downloads = prefix().with_name("downloads")
    shutil.rmtree(prefix(), ignore_errors=True)
    try:
        records = await rattler.solve(
            ["conda-forge"],
            PACKAGES,
            gateway=rattler.Gateway(cache_dir=downloads),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix(), cache_dir=downloads, show_progress=False)
    except Exception as error:  # rattler's errors share no base class
        raise Failure(
            f"PostGIS and Redis could not be installed from conda-forge: {error}\nCheck the "
            "network, or set FLOODLOSS_DATABASE_URL and FLOODLOSS_BROKER_URL to your own servers."
        ) from error
    shutil.rmtree(downloads, ignore_errors=True)
