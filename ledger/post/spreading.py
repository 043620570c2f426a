"""What follows from a commit, whoever made it: the site, its upload, and a letter to every team."""

import os
import subprocess
from collections.abc import Sequence

from events.errors import PitbookError
from ledger.files.text import one_line
from ledger.output.publishing import publish
from ledger.post.logins import VARIABLE
from ledger.post.office import Office

_UPLOAD_SECONDS = 900


def update_site(office: Office) -> None:
    """If it fails, the letters go out all the same, and the next pass tries again."""
    site, entries = office.settings.site, office.entries
    commits = len(office.history.refresh().log.commits)
    if not site or (entries.published == commits and not office.played):
        return
    folder = office.folder.root / os.path.expanduser(site.folder)  # noqa: PTH111
    try:
        if not office.dry_run:
            for warning in publish(office.history, office.folder, folder, None, None, site.tools):
                office.tell(f"tools {commits}", warning)
        office.done.append(f"The site is published in {folder}.")
        if site.upload:
            if not office.dry_run:
                _upload(site.upload, office)
            office.done.append(f"It is uploaded with {site.upload[0]}.")
    except (PitbookError, OSError) as error:
        office.fail(f"site {commits}", f"The web site is not up to date. {error}")
    else:
        entries.published = commits
    office.journal.save()


def _upload(command: Sequence[str], office: Office) -> None:
    try:
        done = subprocess.run(
            command,
            cwd=office.folder.root,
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


def write_news(office: Office) -> None:
    entries, desk = office.entries, office.desk()
    commits = office.history.log.commits
    for commit in commits[entries.mailed :]:
        for draft in desk.news(commit.number):
            office.write_letter(f"news {commit.seal} {draft.about}", draft, draft.about)
        entries.mailed = commit.number + 1
        for concern in desk.concerns() if commit is commits[-1] and commit.header.rounds else ():
            office.tell(f"{commit.seal[:16]} {concern}", concern)
        office.journal.save()
    # A log that was put back from a backup is shorter.
    entries.mailed = len(commits)
    if office.dry_run and office.played:
        office.done.append("Every team gets the gazette and its next form.")
