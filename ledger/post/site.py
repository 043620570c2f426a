"""Bringing the web site up to date with the log, whoever has written to that."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from events.errors import PitbookError
from ledger.files.text import one_line
from ledger.journal.mailbox import SitePublished
from ledger.output.publishing import SiteOptions, publish
from ledger.post.current_pass import Pass
from ledger.post.logins import VARIABLE
from projections.core.wording import Wording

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
            options = SiteOptions(tools=site.tools)
            warnings = publish(run.history, run.folder, folder, options, run.progress)
        run.outcome.done.append(run.say("post.site.published", folder=folder))
        if site.upload:
            if not run.dry_run:
                _upload(site.upload, run.folder.root, run.say)
            run.outcome.done.append(run.say("post.site.uploaded", program=site.upload[0]))
    except (PitbookError, OSError) as error:
        with run.step() as desk:
            run.fail(desk, f"site {commits}", run.say("post.site.stale", cause=error))
        return
    with run.step() as desk:
        for warning in warnings:
            run.tell(desk, f"tools {commits}", warning)
        desk.write(SitePublished(commits))


def _upload(command: Sequence[str], campaign: Path, say: Wording) -> None:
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
        raise PitbookError(say("post.site.too_slow", seconds=_UPLOAD_SECONDS)) from error
    except (OSError, ValueError) as error:
        raise PitbookError(say("post.site.not_started", cause=error)) from error
    if done.returncode:
        said = one_line((done.stderr or done.stdout)[-300:].decode(errors="replace"))
        facts = {"program": command[0], "status": done.returncode, "said": said}
        raise PitbookError(say("post.site.failed", **facts))
