"""Reading and deleting a study's results."""

from floodloss.db import Database, Row


def describe(db: Database, name: str) -> Row:
    study = db.named("studies", "study", name)
    everything = {"model": None, "metric": None, "limit": None, "offset": 0}
    return study | {
        "scores": db.rows("studies.scores", study=name, **everything),
        **{
            part: db.rows(f"results.{part}", study=name)
            for part in (
                "importance",
                "tuning",
                "choices",
                "headlines",
                "shifts",
                "learning_curves",
            )
        },
    }


def delete(db: Database, name: str) -> None:
    """Its job goes with it. A unit that is running finds the job gone, and stores nothing."""
    with db.transaction():
        db.reserve("study", name)
        db.run("jobs.delete", id=db.named("studies", "study", name)["job_id"])
