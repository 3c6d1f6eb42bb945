"""serve, worker and migrate: the foreground processes of a deployment."""

from typing import Annotated

import typer

from floodloss.cli.options import Json, Port, database
from floodloss.cli.output import done


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Port = 8000,
    json: Json = False,
) -> None:
    """Serve the console and the HTTP API. `floodloss token` lets people in."""
    import uvicorn

    from floodloss import logs
    from floodloss.console import create_app
    from floodloss.stack import services

    database().close()
    url = f"http://{host}:{port}"
    done(f"Serving on {url}", json, url=url)
    logs.configure()
    app = create_app(services.database_url(), services.broker_url())
    uvicorn.run(app, host=host, port=port, log_config=None, access_log=False)


def worker(
    cores: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="How many cores to use.", show_default="all cores"),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Only check that a worker is running on this host.")
    ] = False,
    json: Json = False,
) -> None:
    """Work on queued jobs, until stopped."""
    import os
    import sys

    from floodloss import settings
    from floodloss.stack import health, services

    if check:
        done("A worker is running.", json, **health.worker_here())
        return
    settings.lease_s()  # Refuses a faulty setting.
    database().close()
    slots = cores or settings.cores()
    done(f"Working on {slots} cores.", json, cores=slots)
    command = [sys.executable, "-P", "-m", "floodloss.workers", str(slots)]
    os.execve(sys.executable, command, os.environ | services.urls())


def migrate(json: Json = False) -> None:
    """Bring the database's tables, functions and views up to this version."""
    from floodloss.db import schema
    from floodloss.stack import services

    services.migrate()
    done("The database is up to date.", json, schema=schema.fingerprint())
