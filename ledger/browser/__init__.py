"""What the site's scripts ask of Pitbook, which runs in their worker. It is no public API."""

from __future__ import annotations

import gc
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Any

from events.errors import LogError, PitbookError
from ledger.browser.findings import Finding, fitting
from ledger.core.game import Progress
from ledger.core.history import History
from ledger.core.mail_game import Desk, as_mail_game
from ledger.files.given import GivenFile
from ledger.games import game_named
from ledger.store.backup import BROKEN_ZIP
from ledger.store.cache import NO_CACHE
from ledger.store.log import Log
from ledger.store.source import ZippedLog
from projections.core.fold import CampaignState
from projections.core.wording import Wording

if TYPE_CHECKING:
    from ledger.browser.kept_files import KeptFiles
    from ledger.browser.site_files import SiteFiles
    from ledger.mail.submission import Submission


def _typed(name: str, text: str) -> list[Submission]:
    from ledger.mail.submission import Submission

    return [Submission(GivenFile(name, text.encode(errors="replace")))]


class Visit:
    """One log, which `open` names. The other public methods take and return plain data."""

    def __init__(self, progress: Progress) -> None:
        self._tell = progress
        self._kept: KeptFiles | None = None
        # As in the command: reading a log makes many objects, and next to no garbage.
        gc.set_threshold(200_000)

    def _progress(self, done: int, total: int) -> None:
        """A message costs time, and a bar needs no more than a hundred."""
        if done % (1 + total // 100) == 0:
            self._tell(done, total)

    def answer(self, method: str, parameters: Sequence[object]) -> str:
        try:
            return json.dumps({"result": getattr(self, method)(*parameters)})
        except PitbookError as error:
            return json.dumps({"refusal": str(error)})

    def open(self, name: str, archive: bytes, lang: str) -> dict[str, str]:
        """Gives the first and the last sound seal. After a refusal, the log before stays open."""
        say = fitting(Wording, lang)
        try:
            source = ZippedLog(name, bytes(archive))
        except BROKEN_ZIP as error:
            raise PitbookError(say("tools.audit.no_zip", file=name)) from error
        log = Log(source, NO_CACHE)
        if log.is_empty():
            raise PitbookError(say("tools.audit.other_zip", file=name))
        self._source = source
        self._lang = lang
        self._read: History[CampaignState] | None = None
        self._site: SiteFiles | None = None
        self._open_desk: Desk | None = None
        with suppress(LogError):
            log.refresh()
        self._seals = [commit.seal for commit in log.commits] or [""]
        return {"first": self._seals[0], "last": self._seals[-1]}

    def has_seal(self, seal: str) -> bool:
        return seal in self._seals

    @property
    def _history(self) -> History[CampaignState]:
        self._read = self._read or History(self._source, game_named).refresh()
        return self._read

    @property
    def _say(self) -> Wording:
        return fitting(type(self._history.wording("en")), self._lang)

    def audit(self, since: str | None = None) -> dict[str, Any]:
        """`since` is a seal that this browser has verified. The log need not have it."""
        from ledger.browser.log_audit import audited

        history = History(self._source, game_named)
        shown = audited(history, since, self._lang, self._progress)
        if shown["ok"]:
            self._read = history
        return shown

    def recall(self, seen: Mapping[str, Any], today: str, is_site_settled: bool) -> dict[str, Any]:
        from ledger.browser.seen_logs import recalled

        return recalled(self._history, seen, today, self._say, is_site_settled=is_site_settled)

    def gazette(self, label: str, edition: int) -> str:
        return self._history.gazette(self._history.ref(label, edition), self._say.lang).text

    @property
    def _site_files(self) -> SiteFiles:
        from ledger.browser.site_files import SiteFiles

        self._site = self._site or SiteFiles(self._history, self._say)
        return self._site

    def site_paths(self) -> list[list[str]]:
        return self._site_files.paths()

    def site_digest(self, path: str, content: str) -> str:
        return self._site_files.digest(path, content)

    def site_gazette(self, path: str, words: str, signposts: str) -> list[Finding]:
        return self._site_files.findings(path, words, signposts)

    @property
    def _kept_files(self) -> KeptFiles:
        from ledger.browser.kept_files import KeptFiles

        if self._kept is None:
            self._kept = KeptFiles(self._history, self._say)
        elif self._kept.history is not self._history:
            self._kept = self._kept.held_against(self._history, self._say)
        return self._kept

    def keep(self, name: str, data: bytes) -> None:
        self._kept_files.add(GivenFile(name, bytes(data)))

    def take_out(self, name: str) -> None:
        self._kept_files.remove(name)

    def name_round(self, name: str, label: str) -> None:
        self._kept_files.rounds[name] = label

    def confirm_complete(self, label: str) -> None:
        self._kept_files.complete.add(label)

    def kept(self) -> list[Finding]:
        """Compares all that the player has given so far."""
        return self._kept_files.findings() if self._kept else []

    def _desk(self, now: str) -> Desk:
        history = self._history
        self._open_desk = self._open_desk or as_mail_game(history.game, "check").desk(
            history, None, datetime.fromisoformat(now), self._lang
        )
        return self._open_desk

    def check(self, now: str, name: str, sheet: str) -> Any:
        return self._desk(now).check(_typed(name, sheet)).data

    def practice(
        self, now: str, plans: Sequence[tuple[str, str]], rivals: tuple[str, str], runs: int
    ) -> Any:
        """Sheets come with their names."""
        made_up = _typed(*rivals) if rivals[1].strip() else None
        sheets = [_typed(*plan) for plan in plans]
        return self._desk(now).practice(sheets, made_up, runs, self._progress).data
