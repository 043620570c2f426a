"""The pages on which a table game's matches can be watched."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Generic, NamedTuple

from projections.core.editions import Edition
from projections.core.fold import Fold
from projections.core.wording import Wording
from projections.render.document import Page, SiteFile, Span, text
from projections.replay.model import Replay
from projections.replay.page import replay_path, replay_widget, script_file, stylesheet_file
from projections.tabletop.archive import match_path
from projections.tabletop.commentary import match_up_to
from projections.tabletop.replay import ReplayMaker
from projections.tabletop.staging import Staging
from projections.tabletop.state import T


class MatchEditions(NamedTuple, Generic[T]):
    """The editions in force of a match's first action, and of its last so far."""

    first: Edition[T]
    last: Edition[T]


@dataclass(frozen=True)
class ReplayPages(Generic[T]):
    """Makes a game's replays. `explained_rules` are the numbers on the site's page of rules."""

    staging: type[Staging[T]]
    fold: Fold[T]
    explained_rules: Collection[str]

    def files(self, matches: Mapping[str, MatchEditions[T]]) -> Iterator[SiteFile]:
        """Yields a page for each match, and the files that these pages load."""
        if matches:
            yield script_file(self.staging.stage)
            yield stylesheet_file(self.staging.stage)
        for match, editions in matches.items():
            yield SiteFile(replay_path(match), partial(self._page, editions), editions.last.key)

    def _page(self, editions: MatchEditions[T]) -> Page:
        # Like the report, the replay is worded by the rules version that the match was played by.
        say = editions.last.wording()
        final, replay = self._replay(editions, say)
        key = "replay.match.report_so_far" if final.playing else "replay.match.report"
        report = Span(say(key), match_path(final.match))
        widget = replay_widget(replay, self.staging.stage, report, say)
        title = say("replay.match.title", match=say("view.match", match=final.match))
        kicker = text(f"{say('paper.game')} · {final.name}")
        dateline = text(say("paper.running")) if final.playing else []
        if final.abandoned.get(final.match) == final.action:
            dateline = text(say("paper.abandoned"))
        return Page(title, kicker, [widget], dateline)

    def _replay(self, editions: MatchEditions[T], say: Wording) -> tuple[T, Replay]:
        """Returns the state after a match's last action, and the match's replay."""
        before, last_play, final = editions.last.load()
        if editions.first is not editions.last:
            before, _, _ = editions.first.load()
        maker = ReplayMaker(self.staging(final, say), self.fold, self.explained_rules)
        return final, maker.replay(before, match_up_to(last_play))
