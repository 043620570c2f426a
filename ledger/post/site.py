"""Bringing the web site up to date with the log, whoever has written to that."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from events.errors import PitbookError
from ledger.files.text import one_line
from ledger.journal.mailbox import SitePublished
from ledger.output.publishing import publish
from ledger.post.current_pass import Pass
from ledger.post.logins import VARIABLE

_UPLOAD_SECONDS = 900


def update_site(run: Pass) -> None:
    """If it fails, the letters go out all the same, and the next pass tries again."""
    site = run.settings.site
    if not site:
        return
    with run.step() as desk:
        commits = len(run.history.log.commits)
        if desk.journal.state.post.published_commits == commits and not run.outcome.played:
            return
    folder = run.folder.root / os.path.expanduser(site.folder)  # noqa: PTH111
    warnings: Sequence[str] = ()
    try:
        if not run.dry_run:
            warnings = publish(run.history, run.folder, folder, None, None, site.tools)
        run.outcome.done.append(f"The site is published in {folder}.")
        if site.upload:
            if not run.dry_run:
                _upload(site.upload, run.folder.root)
            run.outcome.done.append(f"It is uploaded with {site.upload[0]}.")
    except (PitbookError, OSError) as error:
        with run.step() as desk:
            run.fail(desk, f"site {commits}", f"The web site is not up to date. {error}")
        return
    with run.step() as desk:
        for warning in warnings:
            run.tell(desk, f"tools {commits}", warning)
        desk.write(SitePublished(commits))


def _upload(command: Sequence[str], campaign: Path) -> None:
    try:
        done = subprocess.run(
            command,
            cwd=campaign,
            env={name: value for name, value in os.environ.items() if name != VARIABLE},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_UPLOAD_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise PitbookError(f"The upload took over {_UPLOAD_SECONDS} s, and was stopped.") from error
    except (OSError, ValueError) as error:
        raise PitbookError(
            f"The upload command cannot be started: {error}. Give the program and each of its "
            'arguments apart, like ["rsync", "-a", "../site/", "example.org:www/"].'
        ) from error
    if done.returncode:
        said = one_line((done.stderr or done.stdout)[-300:].decode(errors="replace"))
        raise PitbookError(f"The upload with {command[0]} ended with {done.returncode}: {said}")
