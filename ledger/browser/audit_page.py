"""The calls of the audit page, which compare a site and a player's files with the log."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from events.errors import LogError
from ledger.browser.findings import Finding, in_language_or_english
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
        """Opens a log.zip, and returns its first seal and its last unbroken one.

        If the file is refused, the previous log stays open.
        """
        name = archive.name
        say = in_language_or_english(Wording, lang)
        try:
            source = ZippedLog(name, archive.data)
        except BROKEN_ZIP as error:
            raise say.refusal("tools.audit.no_zip", file=name) from error
        log = Log(source, NO_CACHE)
        if log.is_empty():
            raise say.refusal("tools.audit.other_zip", file=name)
        self._source = source
        self.lang = lang
        self._history: History[CampaignState] | None = None
        self._site: SiteFiles | None = None
        # Any damage is for the audit to report.
        with suppress(LogError):
            log.refresh()
        self._seals = [commit.seal for commit in log.commits]
        if not self._seals:
            return {"first": "", "last": ""}
        return {"first": self._seals[0], "last": self._seals[-1]}

    def has_seal(self, seal: str) -> bool:
        return seal in self._seals

    @property
    def history(self) -> History[CampaignState]:
        if self._history is None:
            self._history = History(self._source, game_named).refresh()
        return self._history

    @property
    def _say(self) -> Wording:
        return in_language_or_english(type(self.history.wording("en")), self.lang)

    def audit(self, since: str | None = None) -> dict[str, Any]:
        """Audits the log, and returns all that the page shows of the result.

        `since` is a seal that this browser has verified before. If the log has that seal, only the
        rounds after it are decided again.
        """
        from ledger.browser.log_audit import audit_for_page

        history = History(self._source, game_named)
        report = audit_for_page(history, since, self.lang, self._progress)
        # The audit has read the whole log, so later calls can use its history.
        if report["ok"]:
            self._history = history
        return report

    def recall(self, seen: Mapping[str, Any], today: str, is_site_settled: bool) -> dict[str, Any]:
        """Compares the log with the logs that this browser has `seen` before.

        `is_site_settled` says that the site's front page and its log are of the same upload.
        """
        from ledger.browser.seen_logs import compare_with_seen

        say = self._say
        return compare_with_seen(self.history, seen, today, say, is_site_settled=is_site_settled)

    def gazette(self, label: str, edition: int) -> dict[str, Any]:
        """Returns a gazette that is made anew from the log, to be shown and to be saved."""
        from ledger.browser.reprint import reprint_of

        ref = self.history.ref(label, edition)
        lang = self._say.lang
        return reprint_of(self.history.gazette(ref, lang).text, self.history.paper(ref, lang))

    @property
    def _site_files(self) -> SiteFiles:
        from ledger.browser.site_files import SiteFiles

        if self._site is None:
            self._site = SiteFiles(self.history, self._say)
        return self._site

    def site_paths(self) -> list[list[str]]:
        """Returns the paths of the gazette files that the site must have, grouped by gazette."""
        return self._site_files.paths()

    def site_digest(self, path: str, content: str) -> str:
        """Returns a hash that changes when a site's file changes, or the gazette it must show."""
        return self._site_files.digest(path, content)

    def site_gazette(self, path: str, words: str, signposts: str) -> list[Finding]:
        """Compares a site's file with its gazette. `signposts` are a page's menu and footer."""
        return self._site_files.findings(path, words, signposts)

    @property
    def _kept_files(self) -> KeptFiles:
        """Returns the player's files. If another log was opened, they are compared anew with it."""
        from ledger.browser.kept_files import KeptFiles

        if self._kept is None:
            self._kept = KeptFiles(self.history, self._say)
        elif self._kept.history is not self.history:
            self._kept = self._kept.for_other_log(self.history, self._say)
        return self._kept

    def keep(self, name: str, data: bytes) -> None:
        """Adds a file to those that the player has given."""
        self._kept_files.add(GivenFile(name, bytes(data)))

    def take_out(self, name: str) -> None:
        """Removes a file from those that the player has given."""
        self._kept_files.remove(name)

    def name_round(self, name: str, label: str) -> None:
        """Notes the player's answer to the question which round a file's sheets were for."""
        self._kept_files.named_rounds[name] = label

    def confirm_complete(self, label: str) -> None:
        """Notes that the player has given all the sheets that he sent for a round."""
        self._kept_files.complete_rounds.add(label)

    def kept(self) -> list[Finding]:
        """Returns the findings on all the files that the player has given so far."""
        return self._kept_files.findings() if self._kept else []
