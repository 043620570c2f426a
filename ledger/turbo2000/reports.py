"""Where each report of Turbo 2000 comes from."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ledger.core.mail_game import MailReports
from projections.turbo2000.state import State

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from projections.core.archive import Archive
    from projections.core.editions import SiteContents
    from projections.core.plays import Play
    from projections.core.report import Report
    from projections.core.story import Question
    from projections.core.wording import Wording
    from projections.render.document import Site


class TurboReports(MailReports[State]):
    def standings(self, state: State, say: Wording) -> Report:
        from projections.turbo2000.reports.standings import standings

        return standings(state, say)

    def snapshot(self, state: State) -> dict[str, Any]:
        from projections.turbo2000.reports.listing import snapshot

        return snapshot(state)

    def explain(
        self, before: State, play: Play, after: State, question: Question, say: Wording
    ) -> Report:
        from projections.turbo2000.reports.explanation import explain

        return explain(before, play, after, question, say)

    def site(self, contents: SiteContents[State], say: Wording) -> Site:
        from projections.turbo2000.pages.site import site

        return site(contents, say)

    def archive(self, now: State, say: Wording) -> Archive[State]:
        from projections.turbo2000.pages.archive import RoundArchive

        return RoundArchive(now, say)

    def statement(self, team: str, plays: Iterable[Play], say: Wording) -> Report:
        from projections.turbo2000.reports.finances import statement

        return statement(team, plays, say)

    def beancount(self, name: str, rounds: Iterable[tuple[Play, State]]) -> Iterator[str]:
        from projections.turbo2000.reports.beancount import journal

        return journal(name, rounds)
