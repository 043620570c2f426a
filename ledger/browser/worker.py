"""Answers the calls of a page's scripts, which give and take plain data."""

from __future__ import annotations

import gc
import json
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

import msgspec

from events.errors import PitbookError
from ledger.browser.audit_page import AuditPage
from ledger.browser.published_log import PublishedLog
from ledger.core.progress import Progress
from ledger.files.given import GivenFile

if TYPE_CHECKING:
    from ledger.browser.what_if_page import WhatIfPage

# A message to the page costs time, and its bar needs no more steps than this.
_STEPS_OF_A_BAR = 100
_WHAT_IF = "what_if."


class Worker:
    """Holds one opened log, and answers a page's calls about it.

    `check` and `practice` go to the same code as in `Campaign`. Calls that start with
    "what_if." go to `WhatIfPage`, and all others to `AuditPage`.
    """

    def __init__(self, send_progress: Callable[[int, int], None]) -> None:
        def send_at_intervals(progress: Progress) -> None:
            if progress.done % (1 + progress.total // _STEPS_OF_A_BAR) == 0:
                send_progress(progress.done, progress.total)

        self._progress = Progress(send_at_intervals)
        self._audit_page = AuditPage(self._progress)
        self._log: PublishedLog | None = None
        self._what_if: WhatIfPage | None = None
        # Collect garbage rarely: reading a log makes many objects, and next to no garbage.
        gc.set_threshold(200_000)

    def answer(self, method: str, parameters: Sequence[object]) -> str:
        """Calls the method of that name, and returns its "result" or its "refusal" as JSON."""
        receiver = self if method in ("open", "check", "practice") else self._audit_page
        try:
            if method.startswith(_WHAT_IF):
                return self._answer_what_if(method.removeprefix(_WHAT_IF), parameters)
            return json.dumps({"result": getattr(receiver, method)(*parameters)})
        except PitbookError as error:
            return json.dumps({"refusal": str(error)})

    def _answer_what_if(self, method: str, parameters: Sequence[object]) -> str:
        """Answers a call of the page "What if", whose results are structs."""
        from ledger.browser.what_if_page import WhatIfPage

        if self._what_if is None:
            page = self._audit_page
            self._what_if = WhatIfPage(page.history, page.lang, self._progress)
        result = getattr(self._what_if, method)(*parameters)
        return msgspec.json.encode({"result": result}).decode()

    def open(self, name: str, archive: bytes, lang: str) -> dict[str, str]:
        """Opens a log.zip, and returns its first seal and its last unbroken one."""
        seals = self._audit_page.open(GivenFile(name, bytes(archive)), lang)
        # These are made anew when they are needed, from the log that was just opened.
        self._log = None
        self._what_if = None
        return seals

    def check(self, now: str, name: str, sheet: str) -> Any:
        """Returns what a sheet would do, as data. `now` is the time by the page's clock."""
        return self._published_log(now).check(_as_file(name, sheet)).data

    def practice(
        self, now: str, plans: Sequence[tuple[str, str]], rivals: tuple[str, str], runs: int
    ) -> Any:
        """Races one plan, or compares two. A plan, like `rivals`, is a file's name and its text."""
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
