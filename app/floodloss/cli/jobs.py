"""jobs list, show, wait, cancel and retry."""

from typing import Annotated, Any

import typer

from floodloss.cli.options import Detach, Json, database
from floodloss.cli.output import Row, say, show, table
from floodloss.cli.usage import App

app = App("Follow, cancel and retry jobs.")

NO_WORKER = "No worker is running. Start one with `floodloss up` or `floodloss worker`."

JobId = Annotated[int | None, typer.Argument(metavar="ID", help="The newest job, if left out.")]


@app.command("list")
def list_(
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="How many, newest first.")] = 50,
    json: Json = False,
) -> None:
    """List the jobs."""
    columns = ["id", "kind", "name", "status", "units_done", "units_total", "created_at"]
    with database() as db:
        jobs = db.rows("jobs.list", status=None, limit=limit, offset=0)
    show(jobs, json, lambda rows: table(rows, columns))
    if not json and any(job["lacks_worker"] for job in jobs):
        say(NO_WORKER)


@app.command("show")
def show_(job_id: JobId = None, json: Json = False) -> None:
    """Show how far a job is, and why it failed if it did."""
    show(_find(job_id), json, render)


@app.command()
def wait(job_id: JobId = None, json: Json = False) -> None:
    """Wait for a job to end. The exit code is 1 unless it succeeds."""
    from floodloss.cli import waiting

    show(waiting.wait(_find(job_id)["id"]), json, render)


@app.command()
def cancel(job_id: JobId = None, json: Json = False) -> None:
    """Stop a job. Its finished units are kept for a retry."""
    from floodloss.jobs import lifecycle

    with database() as db:
        show(lifecycle.cancel(db, lifecycle.find(db, job_id)["id"]), json, render)


@app.command()
def retry(job_id: JobId = None, detach: Detach = False, json: Json = False) -> None:
    """Resume a failed or cancelled job."""
    from floodloss.jobs import lifecycle

    with database() as db:
        job = lifecycle.retry(db, lifecycle.find(db, job_id)["id"])
    if finished := follow(detach, json, job_id=job["id"]):
        show(finished, json, render)


def follow(detach: bool, json: bool, **queued: Any) -> Row | None:
    """Wait for the job `job_id` and return it; or, to detach, only start it and say so."""
    from floodloss.cli import waiting
    from floodloss.jobs import lifecycle

    if not detach:
        return waiting.wait(queued["job_id"])
    with database() as db:
        waiting.dispatch(db)
        show(lifecycle.find(db, queued["job_id"]) | queued, json, render)
    return None


def render(job: Row) -> None:
    units = f"{job['units_done']:,} of {job['units_total']:,} units done"
    say(f"Job {job['id']} ({job['kind']} {job['name']}): {job['status']}, {units}.")
    if job["error"]:
        say(job["error"])
    if job["lacks_worker"]:
        say(NO_WORKER)


def _find(job_id: int | None) -> Row:
    from floodloss.jobs import lifecycle

    with database() as db:
        return lifecycle.find(db, job_id)
