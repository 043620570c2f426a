"""Answers the calls of a page's scripts, which give and take plain data."""

from __future__ import annotations

import gc
import json
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from events.errors import PitbookError
from ledger.browser.audit_page import AuditPage
from ledger.browser.published_log import PublishedLog
from ledger.core.progress import Progress
from ledger.files.given import GivenFile

# A message to the page costs time, and its bar needs no more steps than this.
_STEPS_OF_A_BAR = 100


class Worker:
    """Holds the log that `open` has named. What a player does with it is up to `Campaign`'s code.

    `check` and `practice` only unpack their arguments. All other calls are the audit page's.
    """

    def __init__(self, post_progress: Callable[[int, int], None]) -> None:
        def post_some(progress: Progress) -> None:
            if progress.done % (1 + progress.total // _STEPS_OF_A_BAR) == 0:
                post_progress(progress.done, progress.total)

        self._progress = Progress(post_some)
        self._audit_page = AuditPage(self._progress)
        self._log: PublishedLog | None = None
        # As in the command: reading a log makes many objects, and next to no garbage.
        gc.set_threshold(200_000)

    def answer(self, method: str, parameters: Sequence[object]) -> str:
        """Makes one call, and returns its `result` or its `refusal` as JSON."""
        receiver = self if method in ("open", "check", "practice") else self._audit_page
        try:
            return json.dumps({"result": getattr(receiver, method)(*parameters)})
        except PitbookError as error:
            return json.dumps({"refusal": str(error)})

    def open(self, name: str, archive: bytes, lang: str) -> dict[str, str]:
        """Opens a log.zip, and returns its first and its last sound seal."""
        seals = self._audit_page.open(GivenFile(name, bytes(archive)), lang)
        self._log = None
        return seals

    def check(self, now: str, name: str, sheet: str) -> Any:
        return self._published_log(now).check(_as_file(name, sheet)).data

    def practice(
        self, now: str, plans: Sequence[tuple[str, str]], rivals: tuple[str, str], runs: int
    ) -> Any:
        """Races one plan, or compares two. Each plan, and the rivals, are a name and a text."""
        plan_files = [_as_file(name, text) for name, text in plans]
        rivals_name, rivals_text = rivals
        rival_files = [_as_file(rivals_name, rivals_text)] if rivals_text.strip() else []
        log = self._published_log(now)
        return log.practice(
            *plan_files, runs=runs, rivals=rival_files, progress=self._progress
        ).data

    def _published_log(self, now: str) -> PublishedLog:
        if self._log is None:
            page = self._audit_page
            self._log = PublishedLog(page.history, datetime.fromisoformat(now), page.lang)
        return self._log


def _as_file(name: str, text: str) -> GivenFile:
    return GivenFile(name, text.encode(errors="replace"))
