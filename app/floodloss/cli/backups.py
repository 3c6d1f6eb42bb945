"""backup and restore."""

from pathlib import Path
from typing import Annotated

import typer

from floodloss.cli.options import File, Json, Overwrite
from floodloss.cli.output import Row, progress, say, show


def backup(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="The file to write.")],
    replace: Overwrite = False,
    json: Json = False,
) -> None:
    """Write floodloss's data and your own schemas to one file. Jobs may go on meanwhile."""
    from floodloss.db import backups
    from floodloss.stack import services

    with progress() as report:
        report("backing up")
        written = backups.write(services.database_url(), file, services.postgres_program, replace)
    show(written, json, _render)


def restore(
    file: File,
    replace: Annotated[
        bool, typer.Option("--replace", help="Discard what the database holds now.")
    ] = False,
    only_floodloss: Annotated[
        bool, typer.Option("--only-floodloss", help="Leave out your own schemas.")
    ] = False,
    json: Json = False,
) -> None:
    """Put a backup in place, whole or not at all, and bring it up to this version."""
    from floodloss.stack import services

    with progress() as report:
        report("restoring")
        restored = services.restore(file, replace, only_floodloss)
    show(restored, json, lambda _: say(f"Restored {file}, from floodloss {restored['version']}."))


def _render(written: Row) -> None:
    size = f"{written['bytes'] / 1e6:,.1f} MB"
    say(f"Wrote {written['file']} ({size}). It holds surveys' addresses: keep it private.")
    if written["left_out"]:
        say(f"Note: these schemas are not in it: {', '.join(written['left_out'])}.")
