"""The gazettes that a site must have, by its log."""

import hashlib
from itertools import groupby

from events.errors import UNFORESEEN, PitbookError
from ledger.audit.site_gazettes import findings_on, site_gazettes
from ledger.browser.findings import Finding, finding
from ledger.core.history import History
from projections.core.fold import CampaignState
from projections.core.wording import Wording

_DIGEST_DIGITS = 32


class SiteFiles:
    def __init__(self, history: History[CampaignState], say: Wording) -> None:
        self._history = history
        self._archive = history.game.reports.archive(history.state(), say)
        self._due = site_gazettes(history, self._archive)

    def paths(self) -> list[list[str]]:
        """Groups the files by their gazette, in the order in which the log is quickest to fold."""
        return [list(paths) for _, paths in groupby(self._due, self._due.get)]

    def digest(self, path: str, content: str) -> str:
        """Stays the same while a file and the gazette that it must show both do."""
        facts = f"{path} {self._due[path].key} {content}"
        return hashlib.sha256(facts.encode(errors="replace")).hexdigest()[:_DIGEST_DIGITS]

    def findings(self, path: str, words: str, signposts: str) -> list[Finding]:
        try:
            found = findings_on(
                self._history, self._archive, path, self._due[path], words, signposts
            )
        except (PitbookError, *UNFORESEEN) as error:
            # That is our failure, and proves nothing about the file.
            cause = self._archive.say("tools.audit.site.failed", file=path, cause=repr(error))
            return [finding("caution", cause)]
        return [finding(own.sort, own.text) for own in found]
