"""The replay of a match of Stokk Kar."""

from collections.abc import Sequence
from itertools import takewhile

from events.base import Event
from events.common import DieRolled
from events.stokk_kar import outcomes as did
from events.tabletop import MatchClosed, MatchOpened
from projections.core.wording import Wording
from projections.render.charts import colour_of
from projections.replay.cards import Card, CardLabels
from projections.replay.model import Frame, Roll
from projections.stokk_kar.cards import card_labels, cards_of, headline_of
from projections.stokk_kar.state.model import State
from projections.tabletop.card_staging import CardStaging
from projections.tabletop.staging import faces_of

# What comes of a volley or a ram. These events name only the team that is hit.
_HARM = (
    *(did.HitLocated, did.ArmourTested, did.DamageRolled, did.StructureLost, did.FuelTankHit),
    *(did.WoundRolled, did.SaveRolled, did.Wounded, did.CarOut),
)
_DRAMATIC = (
    *(did.StructureLost, did.FuelTankHit, did.CarOut, did.RerollUsed, MatchClosed),
    *(did.StructureCorrected, did.CarRestored),
)
_ROUTINE = (did.TeamEntered, did.InitiativeRolled, did.RoundBegan, did.PhaseBegan, did.Moved)


class DerbyStaging(CardStaging[State]):
    name_fields = ("team", "target")

    def __init__(self, final: State, say: Wording) -> None:
        super().__init__(final, say)
        # The volley or the ram whose hits are being told.
        self._attack: did.VolleyFired | did.Rammed | None = None

    def colours(self) -> dict[str, str]:
        """Returns the teams as they entered. Each has the same colour in all its matches."""
        all_teams = list(self.final.garage)
        return {name: colour_of(all_teams.index(name)) for name in self.final.arena.teams}

    def labels(self) -> CardLabels:
        return card_labels(self.say)

    def cards(self, state: State) -> dict[str, Card]:
        return cards_of(state, self.say)

    def headline(self, state: State) -> str:
        return headline_of(state, self.say)

    def frame(self, state: State, event: Event) -> Frame:
        if isinstance(event, MatchOpened):
            # The mission is set by the next event.
            return self.frame_of({}, self.headline(self.final))
        return super().frame(state, event)

    def section_title(self, state: State, event: Event) -> str:
        match event:
            case did.RoundBegan():
                return self.say("replay.section.round", round=event.number)
            case did.PhaseBegan():
                return self.say("replay.section.phase", round=state.arena.round, phase=event.phase)
            case MatchClosed():
                return self.say("replay.match.result")
        return ""

    def concerned(self, state: State, event: Event) -> Sequence[str]:
        """Returns the team that acts, and its target. Harm also concerns whoever has dealt it."""
        if isinstance(event, _HARM):
            if self._attack and self._attack.target == event.team:
                return [self._attack.team, event.team]
            return [event.team]
        self._attack = event if isinstance(event, did.VolleyFired | did.Rammed) else None
        return super().concerned(state, event)

    def is_dramatic(self, event: Event) -> bool:
        return isinstance(event, _DRAMATIC) or (isinstance(event, did.Wounded) and not event.left)

    def is_routine(self, event: Event) -> bool:
        return isinstance(event, _ROUTINE)

    def rolls(self, event: Event, earlier: Sequence[Event]) -> list[Roll]:
        faces = _faces_of(event, earlier)
        if not faces:
            return []
        least = _least_face_needed(event)
        if not least:
            has_failed = isinstance(event, did.MoveBarred | did.RolledAgain) or (
                isinstance(event, did.GroundTested) and event.failed
            )
            return [Roll(faces, "", [0] if has_failed else [])]
        failed = [index for index, face in enumerate(faces) if face < least]
        return [Roll(faces, self.say("replay.match.at_least", face=least), failed)]


def _faces_of(event: Event, earlier: Sequence[Event]) -> list[int]:
    """Returns an event's dice. Some events do not have theirs, which were rolled just before."""
    match event:
        case did.SpiesOrdered():
            return [face for spys_rolls in event.rolls for face in spys_rolls]
        case did.RolledAgain():
            return [event.first]
        case did.TeamEntered() if event.rerolls:
            return [event.rerolls]
        case did.MoveChanged() | did.Slid() | did.Swerved():
            latest_dice = takewhile(_is_about_a_die, reversed(earlier))
            faces = [die.face for die in latest_dice if isinstance(die, did.RollCounted)]
            return faces[::-1]
    return faces_of(event)


def _is_about_a_die(event: Event) -> bool:
    return isinstance(event, DieRolled | did.RollCounted)


def _least_face_needed(event: Event) -> int:
    """Returns the lowest face with which an event's roll succeeds, or 0 if it has no such limit."""
    match event:
        case did.VolleyFired() | did.Rammed() | did.WoundRolled() | did.SaveRolled():
            return event.needs
        case did.ArmourTested():
            return max(1, event.armour - event.strength)
    return 0
