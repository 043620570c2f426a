"""The calls of the audit page, which hold a site and a player's files against the log."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from events.errors import LogError, PitbookError
from ledger.browser.findings import Finding, fitting
from ledger.core.history import History
from ledger.core.progress import Progress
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


class AuditPage:
    """What the audit page remembers between its calls: one log, and the player's files."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._kept: KeptFiles | None = None

    def open(self, archive: GivenFile, lang: str) -> dict[str, str]:
        """Returns the first and the last sound seal. After a refusal, the last log stays open."""
        name = archive.name
        say = fitting(Wording, lang)
        try:
            source = ZippedLog(name, archive.data)
        except BROKEN_ZIP as error:
            raise PitbookError(say("tools.audit.no_zip", file=name)) from error
        log = Log(source, NO_CACHE)
        if log.is_empty():
            raise PitbookError(say("tools.audit.other_zip", file=name))
        self._source = source
        self.lang = lang
        self._read: History[CampaignState] | None = None
        self._site: SiteFiles | None = None
        with suppress(LogError):
            log.refresh()
        self._seals = [commit.seal for commit in log.commits] or [""]
        return {"first": self._seals[0], "last": self._seals[-1]}

    def has_seal(self, seal: str) -> bool:
        return seal in self._seals

    @property
    def history(self) -> History[CampaignState]:
        self._read = self._read or History(self._source, game_named).refresh()
        return self._read

    @property
    def _say(self) -> Wording:
        return fitting(type(self.history.wording("en")), self.lang)

    def audit(self, since: str | None = None) -> dict[str, Any]:
        """`since` is a seal that this browser has verified. The log need not have it."""
        from ledger.browser.log_audit import audited

        history = History(self._source, game_named)
        shown = audited(history, since, self.lang, self._progress)
        if shown["ok"]:
            self._read = history
        return shown

    def recall(self, seen: Mapping[str, Any], today: str, is_site_settled: bool) -> dict[str, Any]:
        from ledger.browser.seen_logs import recalled

        return recalled(self.history, seen, today, self._say, is_site_settled=is_site_settled)

    def gazette(self, label: str, edition: int) -> str:
        return self.history.gazette(self.history.ref(label, edition), self._say.lang).text

    @property
    def _site_files(self) -> SiteFiles:
        from ledger.browser.site_files import SiteFiles

        self._site = self._site or SiteFiles(self.history, self._say)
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
            self._kept = KeptFiles(self.history, self._say)
        elif self._kept.history is not self.history:
            self._kept = self._kept.held_against(self.history, self._say)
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
