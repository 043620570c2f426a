"""Says which files a campaign's site has, and makes the content of each. Knows no game."""

from functools import partial
from typing import Generic

from ledger.core.history import History
from ledger.core.progress import Progress
from ledger.output.zipping import zipped
from ledger.store.commits import file_name
from projections.core.editions import Edition, SiteContents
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

        site = history.game.reports.site(self._contents(), say)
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

    def _contents(self) -> SiteContents[S]:
        state = self.history.open_state()
        announcements = self.history.announcements(state.open_round)
        return SiteContents(self._editions(), state, announcements, self.seal)

    def _editions(self) -> list[Edition[S]]:
        """Returns all editions, superseded ones too, of each round that is in force.

        Their plays and gazettes are given as functions, so that none is loaded until it is needed.
        """
        history = self.history
        lang = self.say.lang
        editions = []
        for label, latest in history.in_force.items():
            for ref in history.editions(label):
                edition = Edition(
                    round=label,
                    number=ref.edition,
                    editions=latest.edition,
                    key=ref.key,
                    load=partial(history.load, ref),
                    wording=partial(history.wording, lang, ref),
                    gazette=partial(history.gazette, ref, lang),
                    paper=partial(history.paper, ref, lang),
                )
                editions.append(edition)
        return editions

    def _zipped_log(self) -> bytes:
        log = self.history.log
        numbers = range(len(log.commits))
        return zipped((f"log/{file_name(number)}", log.source.read(number)) for number in numbers)
