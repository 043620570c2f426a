"""A league's race night: what a screen needs before it plays a line, and what is shared after."""

from collections.abc import Mapping
from typing import Any

from ledger.campaign.at_table import AtTable
from ledger.campaign.opened import reads
from ledger.campaign.typesetting import typeset
from projections.core.report import Report


class RaceNight(AtTable):
    @reads
    def race_night(
        self, night: Mapping[str, Any] | None = None, *, lang: str | None = None
    ) -> dict[str, Any]:
        """Returns what can be chosen between races, with the line that each choice stands for.

        `night` has what is known of the next race: the lists "came", "finished" and "out", the XP
        "spent" by driver, the "circuit", and whether those that are out are "tied".
        """
        from ledger.tabletop.league import NightSoFar, as_league

        league, history = as_league(self._history.refresh(only_recent=True), "act")
        known = night if night else {}
        so_far = NightSoFar(
            came=known.get("came", ()),
            finished=known.get("finished", ()),
            out=known.get("out", ()),
            tied=known.get("tied", False),
            spent=known.get("spent", {}),
            circuit=known.get("circuit", ""),
        )
        return league.race_night(history, so_far, history.wording(lang))

    @reads
    def newcomer(self, name: str, *, lang: str | None = None) -> dict[str, str]:
        """Returns the name that a "driver" will have, and the "line" that adds him, if any must."""
        league, history = self._league("act")
        return league.newcomer(history.open_state(), name, history.wording(lang))

    @reads
    def past_results(self) -> list[dict[str, Any]]:
        """Returns each of a league's finished races with its "order", the latest first."""
        league, history = self._league("standings")
        return league.past_results(history)

    @reads
    def race_summary(self, *, lang: str | None = None) -> Report:
        """Returns the result of a league's last race, with the season's table."""
        league, history = self._league("standings")
        return league.race_summary(history.open_state(), history.wording(lang))

    @reads
    def race_summary_pdf(self, *, lang: str | None = None) -> bytes:
        """Returns what `race_summary` does, for printing. This needs the extra `pdf`."""
        league, history = self._league("standings")
        say = history.wording(lang)
        return typeset(league.summary_page(history.open_state(), say), say)
