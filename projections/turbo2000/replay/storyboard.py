"""Collects the steps of a race's replay, and keeps the frame that they have led to.

A frame has each car, by its index among the actors, with these fields:

    status        "waiting" to qualify, "running", "finished", "retired" or "excluded"
    rank          sorts the cars that are not out; a car that retires leaves a gap in the ranks
    points        what it has reached in qualifying
    distance      how far it has come in the race
    W, M, R, F    the ratings of its chassis, engine, tyres and driver
    mark          what happened to it in the latest step that was about it, such as "held"
    retired_in    the section in which it retired, once it has

It also has the "race", with its `phase`, its `section`, and the distances of the last and the first
car when that section began: `rear` and `front`.
"""

from collections.abc import Sequence
from typing import Any, Literal

from events.base import Outcome
from events.turbo2000.lots import LotDrawn
from projections.core.wording import Wording
from projections.replay.model import Change, Frame, Roll, Section, Step
from projections.turbo2000.replay.race_log import RaceLog
from projections.turbo2000.round_paths import event_link

Pace = Literal["", "quick", "slow"]
# Whatever decides one of these places is not hurried through.
PODIUM_PLACES = 3
_RACE = "race"


class Storyboard:
    """The steps so far. Whatever is changed in the frame becomes part of the next step."""

    def __init__(self, log: RaceLog, say: Wording, *, with_reasons: bool) -> None:
        self.log = log
        self.say = say
        self.sections: list[Section] = []
        self.steps: list[Step] = []
        self._with_reasons = with_reasons
        self._actors = {driver: index for index, driver in enumerate(log.entries)}
        self._frame: Frame = {}
        self._change: Frame = {}

    def words(self, key: str, /, **fields: object) -> str:
        """Returns one of the replay's sentences."""
        return self.say(f"race_replay.{key}", **fields)

    def car(self, driver: str) -> dict[str, Any]:
        """Returns a car's fields as they stand."""
        return self._frame[str(self._actors[driver])]

    def change_car(self, driver: str, /, **fields: object) -> None:
        self._change_thing(str(self._actors[driver]), fields)

    def change_race(self, **fields: object) -> None:
        self._change_thing(_RACE, fields)

    def _change_thing(self, key: str, fields: dict[str, object]) -> None:
        thing = self._frame.setdefault(key, {})
        for name, value in fields.items():
            if thing.get(name) != value:
                thing[name] = value
                self._change.setdefault(key, {})[name] = value

    def begin_section(self, title: str) -> None:
        self.sections.append(Section(title, len(self.steps)))

    def tell(
        self,
        words: str,
        event: Outcome,
        drivers: Sequence[str] = (),
        rolls: Sequence[Roll] = (),
        pace: Pace = "",
    ) -> None:
        """Adds a step, with the rule and the reasons of `event`.

        The first of `drivers` is the one who acts. A step without any concerns everybody.
        """
        change: Change = {**self._change}
        self._change = {}
        actors = [self._actors[driver] for driver in drivers]
        reasons = self._reasons(event) if self._with_reasons else ""
        self.steps.append(Step(words, change, event.rule, actors, reasons, list(rolls), pace))

    def _reasons(self, event: Any) -> str:
        """Returns the address of an event's row, in its driver's part of the explanation."""
        driver = event.candidates[0] if type(event) is LotDrawn else event.driver
        team = self.log.entries[driver].team
        return event_link(self.log.play.round, team, self.log.seq_of(event))
