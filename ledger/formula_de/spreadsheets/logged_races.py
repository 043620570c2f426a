"""Looks up the races that are on the record, and compares those of a spreadsheet with them."""

from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from events.formula_de.actions import EndRace, EnterResult, RaceReported
from events.formula_de.league import RaceClassified
from events.formula_de.terms import Placing, race_label
from events.names import name_key
from ledger.core.history import History
from projections.core.plays import Play
from projections.formula_de.state.model import State


class LoggedRaces:
    """The league's finished races. A driver who was renamed is known by his name of today."""

    def __init__(self, history: History[State]) -> None:
        self.history = history
        self.state = history.open_state()
        # A large file asks the same questions thousands of times.
        self.play_of = cache(self._play_of)
        self.least_cars = cache(self._least_cars)
        self.name_today = cache(self.state.name_today)

    def _play_of(self, season: int, race: int | None) -> Play | None:
        """Returns the action that ended a race, or None if the race is not on the record."""
        action = self.state.endings.get(race_label(season, race or 0))
        return self.history.play(self.history.ref(action)) if action else None

    def _least_cars(self, season: int) -> int:
        """Returns the smallest number of cars in a race, by the house rules of that season."""
        action = self.state.season_endings.get(season)
        state = self.history.state(action) if action else self.state
        return state.rules.least_cars

    def driver_key(self, placing: Placing) -> str:
        """Returns the key by which a driver is found, even if he has been renamed since."""
        return name_key(self.name_today(placing.driver))

    def has_same_result(self, report: RaceReported, play: Play) -> bool:
        """Tells whether a logged race has the report's places, NPCs and spent XP."""
        classified = play.all(RaceClassified)[0]
        if report.npcs != classified.starters - len(classified.placings):
            return False
        if self._places(report.placings) != self._places(classified.placings):
            return False
        if play.first(EndRace):
            # Pitbook refereed this race and counted the spent XP, so the file's do not matter.
            return True
        return self.xp_entered(play) == self._xp_spent(self.with_typed_xp(report.placings, play))

    def xp_entered(self, play: Play) -> dict[str, int]:
        """Returns the spent XP that came with an imported or typed result, by `driver_key`."""
        if play.first(EndRace):
            return {}
        if report := play.first(RaceReported):
            return self._xp_spent(report.placings)
        typed = play.all(EnterResult)[0].xp_spent
        return self._xp_spent([Placing(name, xp_spent=xp) for name, xp in typed.items()])

    def with_typed_xp(self, placings: Sequence[Placing], play: Play) -> list[Placing]:
        """Returns a file's placings. If the race was typed, a starter without XP keeps his."""
        entered = self.xp_entered(play) if play.first(EnterResult) else {}
        completed = []
        for placing in placings:
            if placing.place and not placing.xp_spent:
                placing = replace(placing, xp_spent=entered.get(self.driver_key(placing), 0))
            completed.append(placing)
        return completed

    def _places(self, placings: Sequence[Placing]) -> set[tuple[str, int, bool]]:
        """Returns each starter's key, his place, and whether he finished."""
        return {
            (self.driver_key(placing), placing.place, placing.finished)
            for placing in placings
            if placing.place
        }

    def _xp_spent(self, placings: Sequence[Placing]) -> dict[str, int]:
        """Returns the XP that each driver spent in a race, by `driver_key`. Zeros are left out."""
        return {
            self.driver_key(placing): placing.xp_spent for placing in placings if placing.xp_spent
        }

    def changes_venue(self, report: RaceReported) -> bool:
        """Tells whether the report gives a circuit or a date that the record does not have."""
        circuit, date = self.venue(report.season, report.race)
        return report.circuit not in ("", circuit) or report.date not in ("", date)

    def venue(self, season: int, race: int) -> tuple[str, str]:
        """Returns a race's circuit and date. Each is empty if the record does not have it."""
        venue = self.state.venues.get(race_label(season, race))
        return (venue.circuit, venue.date) if venue else ("", "")
