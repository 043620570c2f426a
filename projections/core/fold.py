"""The state that every game has, and the way events are folded into it."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, ClassVar, Generic, TypeVar

import msgspec

from events.base import Event, Term
from events.common import Announcement, CampaignStarted, DiceCommitted, RoundAnnounced, RoundOpened
from events.errors import IntegrityError, LogError
from events.languages import Language
from projections.core.plays import Play


class CampaignState(msgspec.Struct):
    """The part of the state that every game has. Each game adds its own in a subclass."""

    # What the game calls one who takes part.
    NOUN: ClassVar[str] = "team"

    name: str = ""
    lang: Language = "en"
    rules: Term = Term()
    # The rules version of the round that was played last.
    rules_version: int = 0
    open_round: str = ""
    deadline: str = ""
    beacon_source: str = ""
    commitment: str = ""
    # Where sheets go, and the address of the web site.
    contact: str = ""
    site: str = ""

    def participants(self) -> Collection[str]:
        """Returns the names of all who have ever taken part."""
        return ()

    def span_of(self, name: str) -> tuple[str, str] | None:
        """Returns the first and last round of the match with this name, or None if none has it."""
        return None


S = TypeVar("S", bound=CampaignState)
# A recorder changes the state by one event.
Recorder = Callable[[S, Any], None]
Recorders = Mapping[type[Event], Recorder[S]]


def _record_start(state: CampaignState, event: CampaignStarted) -> None:
    state.name = event.name
    state.lang = event.lang
    state.contact = event.contact
    state.site = event.site


def _record_opening(state: CampaignState, event: RoundOpened) -> None:
    state.rules_version = event.rules_version


def _record_announcement(state: CampaignState, event: RoundAnnounced) -> None:
    state.open_round = event.round
    state.deadline = event.deadline
    state.beacon_source = event.beacon_source


def _record_commitment(state: CampaignState, event: DiceCommitted) -> None:
    state.commitment = event.commitment


def _in_turn(first: Recorder[S], second: Recorder[S]) -> Recorder[S]:
    """Returns a recorder that applies an event with `first`, and then with `second`."""

    def record(state: S, event: Event) -> None:
        first(state, event)
        second(state, event)

    return record


class Fold(Generic[S]):
    """A game's type of state, and a recorder for each type of event that changes it.

    Where several tables have a recorder for the same type of event, these run in the order given.
    """

    def __init__(self, state_type: type[S], *recorder_tables: Recorders[S]) -> None:
        self.empty = state_type
        self.recorders: dict[type[Event], Recorder[S]] = {
            CampaignStarted: _record_start,
            RoundOpened: _record_opening,
            RoundAnnounced: _record_announcement,
            DiceCommitted: _record_commitment,
        }
        for table in recorder_tables:
            for event_type, recorder in table.items():
                earlier = self.recorders.get(event_type)
                self.recorders[event_type] = _in_turn(earlier, recorder) if earlier else recorder
        self._decoder = msgspec.msgpack.Decoder(state_type)

    def apply(self, state: S, play: Play) -> None:
        """Changes the state by all events of a play. Raises `LogError` if one does not fit it."""
        recorder_for = self.recorders.get
        try:
            for event in play.events:
                recorder = recorder_for(type(event))
                if recorder is not None:
                    recorder(state, event)
        except (IntegrityError, LookupError, ValueError) as error:
            # `event` is still the one at which the loop failed.
            seq = next(seq for seq, logged in play.numbered() if logged is event)
            cause = f"it names {error}, which isn't there" if type(error) is KeyError else error
            # A fold reads no files, so it cannot use the wording.
            english = f"commit {play.commit}, event {seq} does not fit the events before it"
            german = f"Commit {play.commit}, Ereignis {seq} passt nicht zu den Ereignissen davor"
            raise LogError(f"{english}: {cause}").translated(
                "en", {"de": f"{german} ({cause})."}
            ) from error

    def announce(self, state: S, announcements: Iterable[Announcement]) -> S:
        """Changes the state by the announcements made between two rounds, and returns it."""
        for event in announcements:
            recorder = self.recorders.get(type(event))
            if recorder is not None:
                recorder(state, event)
        return state

    def pack(self, state: S) -> bytes:
        """Returns a snapshot of the state, from which `unpack` makes an equal one."""
        return msgspec.msgpack.encode(state)

    def unpack(self, packed: bytes) -> S:
        return self._decoder.decode(packed)

    def copy(self, state: S) -> S:
        """Returns a deep copy of the state."""
        return self.unpack(self.pack(state))
