"""What the audit page asks about the gazettes of its own site."""

import hashlib

from events.errors import UNFORESEEN, PitbookError
from ledger.audit.site_gazettes import SiteGazettes
from ledger.browser.findings import Finding, finding
from ledger.core.history import History
from ledger.core.play_ref import PlayRef
from projections.core.fold import CampaignState
from projections.core.wording import Wording

_DIGEST_DIGITS = 32


class SiteFiles:
    """Compares the gazette files of the audit page's own site with the log."""

    def __init__(self, history: History[CampaignState], say: Wording) -> None:
        self._say = say
        self._gazettes = SiteGazettes(history, history.game.reports.archive(history.state(), say))

    def paths(self) -> list[list[str]]:
        """Returns the paths of the files that the site must have, in one list for each gazette.

        The lists are in the order in which the log is quickest to fold.
        """
        paths_by_play: dict[PlayRef, list[str]] = {}
        for path, ref in self._gazettes.refs.items():
            paths_by_play.setdefault(ref, []).append(path)
        return list(paths_by_play.values())

    def digest(self, path: str, content: str) -> str:
        """Returns a hash that changes when a file changes, or the gazette that it must show."""
        facts = f"{path} {self._gazettes.refs[path].key} {content}"
        return hashlib.sha256(facts.encode(errors="replace")).hexdigest()[:_DIGEST_DIGITS]

    def findings(self, path: str, words: str, signposts: str) -> list[Finding]:
        """Compares one file with its gazette. `signposts` are a page's menu and footer."""
        try:
            site_findings = self._gazettes.findings_on(path, words, signposts)
        except (PitbookError, *UNFORESEEN) as error:
            # The comparison itself has failed, which proves nothing against the file.
            cause = self._say("tools.audit.site.failed", file=path, cause=repr(error))
            return [finding("caution", cause)]
        return [finding(sort, text) for sort, text in site_findings]
