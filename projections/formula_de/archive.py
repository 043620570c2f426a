"""Names a league's reports for their races and circuits."""

from collections.abc import Callable

from projections.formula_de.state.model import State
from projections.tabletop.archive import MatchArchive


class RaceArchive(MatchArchive[State]):
    def race_name(self, label: str, state_before: Callable[[], State]) -> str:
        venue = self.now.venues.get(self.match_of(label))
        return venue.circuit if venue else ""
