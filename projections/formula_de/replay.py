"""The replay of a league's race. One that was only reported is revealed from the last place up."""

from collections.abc import Sequence

from events.base import Event, Outcome
from events.formula_de import actions, league, race
from events.formula_de.terms import Placing
from projections.formula_de.cards import card_labels, cards_of, headline_of, placed, result_of
from projections.formula_de.finishing_order import finishing_order
from projections.formula_de.state.model import State
from projections.render.charts import colour_of
from projections.replay.cards import Card, CardLabels
from projections.replay.model import Roll
from projections.tabletop.card_staging import CardStaging
from projections.tabletop.staging import ExtraStep, faces_of

_NPC_COLOUR = "#8a8a8a"
_DRAMATIC = (race.CarSpun, race.CarEliminated, race.CarFinished, league.RaceClassified)
_ROUTINE = (race.CarLinedUp, race.TyresChosen, race.RoundBegan, race.NpcMoved, league.DriverJoined)
_WHOLE_RACES = (actions.RaceReported, actions.EnterResult)
# An imported or typed result has these in the order of its places, and before its result.
_BY_PLACE = (league.DriverJoined, league.XpSpent)


class RaceStaging(CardStaging[State]):
    name_fields = ("car", "driver", "other")

    def colours(self) -> dict[str, str]:
        """Returns the cars as they lined up or, for a bare result, the drivers by the alphabet.

        A driver has the colour that he has in the site's charts.
        """
        result = result_of(self.final)
        placed_drivers = [placing.driver for placing in result.placings] if result else []
        names = [*self.final.race.cars, *sorted(placed_drivers, key=str.casefold)]
        colours = {name: colour_of(index) for index, name in enumerate(self.final.drivers)}
        return {name: colours.get(name, _NPC_COLOUR) for name in names}

    def labels(self) -> CardLabels:
        return card_labels(self.final, self.say)

    def cards(self, state: State) -> dict[str, Card]:
        return cards_of(state, self.say)

    def headline(self, state: State) -> str:
        return headline_of(state, self.say)

    def section_title(self, state: State, event: Event) -> str:
        match event:
            case race.RoundBegan():
                return self.say("replay.section.round", round=event.number)
            case league.RaceClassified():
                return self.say("replay.match.result")
        return ""

    def without_spoilers(self, events: Sequence[Event], indexes: list[int]) -> list[int]:
        if not any(isinstance(event, _WHOLE_RACES) for event in events):
            return indexes
        return [index for index in indexes if not isinstance(events[index], _BY_PLACE)]

    def is_dramatic(self, event: Event) -> bool:
        return isinstance(event, _DRAMATIC) or _has_failed(event)

    def is_routine(self, event: Event) -> bool:
        return isinstance(event, _ROUTINE)

    def rolls(self, event: Event, earlier: Sequence[Event]) -> list[Roll]:
        faces = [event.points] if isinstance(event, race.PitRolled) else faces_of(event)
        if not faces:
            return []
        needed = ""
        if isinstance(event, race.CheckRolled):
            needed = self.say("replay.match.at_least", face=event.limit + 1)
        return [Roll(faces, needed, [0] if _has_failed(event) else [])]

    def steps_before(self, state: State, event: Outcome) -> list[ExtraStep]:
        """Returns a step for each place of a race that was not run here, starting with the last."""
        if not isinstance(event, league.RaceClassified) or state.race.round:
            return []
        cards = self.cards(state)
        headline = self.headline(state)
        steps = []
        for place, placing in reversed(finishing_order(event)):
            names = []
            if placing:
                cards[placing.driver] = placed(cards.get(placing.driver), placing, self.say)
                names.append(placing.driver)
            words = self._place_in_words(place, placing)
            steps.append(ExtraStep(words, self.frame_of(cards, headline), names))
        return steps

    def _place_in_words(self, place: int, placing: Placing | None) -> str:
        driver = placing.driver if placing else self.say("paper.npc_won")
        key = "not_finished" if placing and not placing.finished else "place"
        return self.say(f"replay.reveal.{key}", place=place, driver=driver)


def _has_failed(event: Event) -> bool:
    """Tells whether an event is a roll that has gone wrong."""
    if isinstance(event, race.CheckRolled):
        return event.damaged
    return isinstance(event, race.StartChecked) and event.start == "stall"
