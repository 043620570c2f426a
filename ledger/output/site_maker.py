"""Says which files a campaign's site has, and makes the content of each. Knows no game."""

from collections import defaultdict
from functools import partial
from typing import Generic

from ledger.core.history import History
from ledger.core.play_ref import PlayRef
from ledger.core.progress import Progress
from ledger.output.zipping import zipped
from ledger.store.commits import file_name
from projections.core.editions import Edition, EditionPair, LoggedAmendment, SiteContents
from projections.core.fold import S
from projections.core.wording import Wording
from projections.render.document import Page, SiteFile
from projections.render.html import STYLESHEET, html_of


class SiteMaker(Generic[S]):
    """A campaign's site in one language, as of the commit with the seal `seal`.

    `site` has all its files but the engines of the tools. Nothing is made until it is asked for.
    `progress` is told of rounds that have to be loaded into the database for the SQL page.
    """

    def __init__(
        self, history: History[S], say: Wording, has_tools: bool, progress: Progress
    ) -> None:
        self.history = history
        self.say = say
        self.seal = history.log.commits[-1].seal

        site = history.game.reports.site(self._contents(has_tools), say)
        common_files = [
            SiteFile("paper.css", STYLESHEET.read_bytes),
            SiteFile("log.zip", self._zipped_log),
        ]
        self.site = site._replace(files=[*common_files, *site.files])
        if has_tools:
            from ledger.output.tools import with_tools

            self.site = with_tools(self.site, history, say, progress)

    def content_of(self, file: SiteFile) -> bytes:
        """Makes a file of the site, and returns its bytes. A page is rendered as HTML."""
        content = file.make()
        if isinstance(content, Page):
            return html_of(content, self.say, self.site, file.path).encode()
        return content

    def _contents(self, has_tools: bool) -> SiteContents[S]:
        state = self.history.open_state()
        announcements = self.history.announcements(state.open_round)
        refs = self.history.refs
        undone = [
            self._edition(ref)
            for ref in refs
            if ref.round and ref.round not in self.history.in_force
        ]
        return SiteContents(
            self._editions(), state, announcements, self.seal, self._amendments(), has_tools, undone
        )

    def _editions(self) -> list[Edition[S]]:
        """Returns all editions, superseded ones too, of each round that is in force."""
        history = self.history
        return [self._edition(ref) for label in history.in_force for ref in history.editions(label)]

    def _amendments(self) -> list[LoggedAmendment[S]]:
        """Returns each commit that has played rounds again, with their old and new editions."""
        pairs_by_commit = defaultdict(list)
        for ref in self.history.refs:
            if ref.round and ref.edition > 1:
                replaced = self.history.ref(ref.round, ref.edition - 1)
                pair = EditionPair(self._edition(replaced), self._edition(ref))
                pairs_by_commit[ref.commit.number].append(pair)
        return [LoggedAmendment(commit, pairs) for commit, pairs in pairs_by_commit.items()]

    def _edition(self, ref: PlayRef) -> Edition[S]:
        """Returns a play as an edition, whose functions load nothing until it is needed."""
        history = self.history
        lang = self.say.lang
        return Edition(
            round=ref.round,
            number=ref.edition,
            editions=len(history.editions(ref.round)),
            key=ref.key,
            load=partial(history.load, ref),
            wording=partial(history.wording, lang, ref),
            gazette=partial(history.gazette, ref, lang),
            paper=partial(history.paper, ref, lang),
            play=partial(history.play, ref),
        )

    def _zipped_log(self) -> bytes:
        log = self.history.log
        numbers = range(len(log.commits))
        return zipped((f"log/{file_name(number)}", log.source.read(number)) for number in numbers)
