"""What a table game says about the replays of its matches. `replay.py` does the rest."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Generic, NamedTuple

from events.base import Event, Outcome
from projections.core.wording import Wording
from projections.replay.model import Actor, Frame, Roll
from projections.replay.page import Stage
from projections.tabletop.state import T


class ExtraStep(NamedTuple):
    """A step that the report does not tell. `names` are those of the actors whom it concerns."""

    words: str
    frame: Frame
    names: Sequence[str] = ()


class Staging(ABC, Generic[T]):
    """Puts one match on a stage. Each game has a subclass, and each match gets a new instance.

    `final` is the state after the match's last action. The methods that take an event are called
    for each event that the report tells, in their order. They must not change or keep the state.
    """

    stage: ClassVar[Stage]
    # The fields in which an event names an actor, with those for the one who acts first.
    name_fields: ClassVar[tuple[str, ...]] = ()
    # Without this, an event that leaves the state as it is, like a roll, needs no new frame.
    shows_events: ClassVar[bool] = True

    def __init__(self, final: T, say: Wording) -> None:
        self.final = final
        self.say = say
        # What the stage needs besides the frames. It may be added to while the frames are made.
        self.scenery: dict[str, Any] = {}

    @abstractmethod
    def actors(self) -> list[Actor]:
        """Returns those who take part, in an order that does not give the result away."""

    @abstractmethod
    def frame(self, state: T, event: Event) -> Frame:
        """Returns what is on stage, given an event and the state after it.

        The state after an action's last event includes the bookkeeping that follows that event.
        A thing that depends on the event, like a collision, is seen for that step only.
        """

    @abstractmethod
    def section_title(self, state: T, event: Event) -> str:
        """Returns the title of the section that this event begins, or "" if it begins none.

        `state` is the one before the event.
        """

    def begin_action(self, events: Sequence[Event]) -> None:
        """Is given all the events of an action, before the steps of that action are made."""

    def concerned(self, state: T, event: Event) -> Sequence[str]:
        """Returns the names of those whom an event concerns. `state` is the one before it.

        A name that is no actor's is passed over. An event without any concerns everybody.
        """
        return [getattr(event, field, "") for field in self.name_fields]

    def without_spoilers(self, events: Sequence[Event], indexes: list[int]) -> list[int]:
        """Returns those `indexes` of an action's events that do not betray the result too early."""
        return indexes

    def is_dramatic(self, event: Event) -> bool:
        """Tells whether a replay that plays by itself should linger on this event."""
        return False

    def is_routine(self, event: Event) -> bool:
        """Tells whether a replay that plays by itself may hurry over this event."""
        return False

    def rolls(self, event: Event, earlier: Sequence[Event]) -> list[Roll]:
        """Returns the dice of an event. `earlier` has the events before it in the same action.

        A game overrides this to say what the dice had to beat, and which of them fell short.
        """
        faces = faces_of(event)
        return [Roll(faces, "")] if faces else []

    def steps_before(self, state: T, event: Outcome) -> list[ExtraStep]:
        """Returns steps that lead up to an event which would tell too much at once."""
        return []


def faces_of(event: Event) -> list[int]:
    """Returns the faces that an event has in its field `roll` or `rolls`."""
    roll = getattr(event, "roll", None)
    if roll is not None:
        return [roll]
    return list(getattr(event, "rolls", ()))
