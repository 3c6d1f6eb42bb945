"""up, down, status and doctor."""

import typer

from floodloss.cli.options import Json, database
from floodloss.cli.output import Row, done, say, show, table
from floodloss.cli.tokens import sign_in_link


def up(json: Json = False) -> None:
    """Start the database, the broker, a worker and the server, and print a sign-in link."""
    from floodloss.stack import health, services

    with database() as db:
        services.start_worker(db)
    services.start_server()
    show(health.status() | {"sign_in_url": sign_in_link()}, json, _render_status)


def down(json: Json = False) -> None:
    """Stop all that floodloss started. Data stay, and unfinished jobs resume at the next start."""
    from floodloss.stack import services

    services.stop()
    done("Stopped.", json, stopped=True)


def status(json: Json = False) -> None:
    """Show what is running."""
    from floodloss.stack import health

    show(health.status(), json, _render_status)


def doctor(json: Json = False) -> None:
    """Check each service, and say what to try if one is unwell."""
    from floodloss.stack import health

    checks = list(health.doctor())
    is_well = all(check["ok"] for check in checks)
    show({"ok": is_well, "checks": checks}, json, lambda _: table(checks))
    raise typer.Exit(0 if is_well else 1)


def _render_status(found: Row) -> None:
    def state(service: Row) -> str:
        where = "" if service["local"] else " (set by URL)"
        return ("running" if service["running"] else "not running") + where

    slots = sum(worker["slots"] for worker in found["workers"])
    say(
        f"home      {found['home']}",
        f"database  {state(found['database'])}",
        f"broker    {state(found['broker'])}",
        f"workers   {len(found['workers'])}, on {slots} cores" if slots else "workers   none",
        f"server    {found['url'] or 'not running'}",
    )
    if "sign_in_url" in found:
        say("", "Open the console with this link, which works once:", f"  {found['sign_in_url']}")
