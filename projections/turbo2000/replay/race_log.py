"""A race's events, sorted so that they can be told car by car."""

from collections import defaultdict
from functools import cached_property

from events.base import Event
from events.common import DieRolled
from events.turbo2000 import race
from events.turbo2000.lots import LotDrawn
from events.turbo2000.terms import Championship, Race, split_part
from projections.core.plays import Play

GridVerdict = race.CarQualified | race.CarNotQualified
Meeting = race.CarOvertook | race.CarHeldUp
_GRID_LOT = "lot/grid"


class RaceLog:
    """Finds the events of a race by driver. Where a key has a section, qualifying is section 0."""

    def __init__(self, play: Play, track: Race) -> None:
        self.play = play
        self.track = track
        self.entries = {entry.driver: entry for entry in play.all(race.EntryAccepted)}
        self.engine_wear = {(worn.driver, worn.stage): worn for worn in play.all(race.EngineWorn)}
        self.checks = {(check.driver, check.section): check for check in play.all(race.RiskChecked)}
        self.retirements = {(out.driver, out.section): out for out in play.all(race.CarRetired)}
        self.lots = [lot for lot in play.all(LotDrawn) if lot.lot == _GRID_LOT]
        self.starters = play.all(race.CarQualified)
        self.non_starters = play.all(race.CarNotQualified)
        verdicts: list[GridVerdict] = [*self.starters, *self.non_starters]
        self.grid_verdicts = {verdict.driver: verdict for verdict in verdicts}
        self.completions = {
            (completed.driver, completed.section): completed
            for completed in play.all(race.SectionCompleted)
        }
        # A car's passes in a section, and then the pass that failed, if one did.
        self.meetings: dict[tuple[str, int], list[Meeting]] = defaultdict(list)
        meetings: list[Meeting] = [*play.all(race.CarOvertook), *play.all(race.CarHeldUp)]
        for meeting in meetings:
            self.meetings[meeting.driver, meeting.section].append(meeting)
        self.dice_by_stream: dict[str, list[DieRolled]] = defaultdict(list)
        for die in play.all(DieRolled):
            self.dice_by_stream[die.stream].append(die)

    @cached_property
    def _seqs(self) -> dict[int, int]:
        return {id(event): seq for seq, event in self.play.numbered()}

    def seq_of(self, event: Event) -> int:
        """Returns the number that one of the play's events has in the whole log."""
        return self._seqs[id(event)]

    def dice_of(self, event: race.EngineWorn | race.RiskChecked) -> list[DieRolled]:
        """Returns the dice that decided an event. The last of them is its cause."""
        last_die = None if event.cause is None else self.play.events[event.cause]
        return self.dice_by_stream[last_die.stream] if type(last_die) is DieRolled else []


def ratings_of(entry: race.EntryAccepted) -> dict[Championship, int]:
    """Returns the ratings with which a car's parts and its driver were entered."""
    return {
        "W": split_part(entry.chassis).rating,
        "M": split_part(entry.engine).rating,
        "R": split_part(entry.tyres).rating,
        "F": entry.driver_rating,
    }
