"""The state that every game has, and the way events are folded into it."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, ClassVar, Generic, TypeVar

import msgspec

from events.base import Event, Term
from events.common import Announcement, CampaignStarted, DiceCommitted, RoundAnnounced, RoundOpened
from events.errors import IntegrityError, LogError
from events.languages import Language
from events.names import known_name
from projections.core.plays import Play


class CampaignState(msgspec.Struct):
    # What the game calls one who takes part.
    NOUN: ClassVar[str] = "team"

    name: str = ""
    lang: Language = "en"
    rules: Term = Term()
    # That of the round played last.
    rules_version: int = 0
    open_round: str = ""
    deadline: str = ""
    beacon_source: str = ""
    commitment: str = ""
    # Where sheets go, and the address of the web site.
    contact: str = ""
    site: str = ""

    def participants(self) -> Collection[str]:
        """Everyone who has ever taken part."""
        return ()

    def span_of(self, name: str) -> tuple[str, str] | None:
        """The first and the last of the rounds that share a name, as those of a match do."""
        return None


def participant_named(state: CampaignState, typed: str) -> str:
    return known_name(state.NOUN, typed, state.participants())


S = TypeVar("S", bound=CampaignState)
Recorder = Callable[[S, Any], None]
Recorders = Mapping[type[Event], Recorder[S]]


def _started(state: CampaignState, event: CampaignStarted) -> None:
    state.name, state.lang = event.name, event.lang
    state.contact, state.site = event.contact, event.site


def _opened(state: CampaignState, event: RoundOpened) -> None:
    state.rules_version = event.rules_version


def _announced(state: CampaignState, event: RoundAnnounced) -> None:
    state.open_round = event.round
    state.deadline, state.beacon_source = event.deadline, event.beacon_source


def _committed(state: CampaignState, event: DiceCommitted) -> None:
    state.commitment = event.commitment


def _both(first: Recorder[S], second: Recorder[S]) -> Recorder[S]:
    def record(state: S, event: Event) -> None:
        first(state, event)
        second(state, event)

    return record


class Fold(Generic[S]):
    """A game's state, and a recorder for each type of event that changes it."""

    def __init__(self, state_type: type[S], *recorders: Recorders[S]) -> None:
        """Where several record the same type of event, they do so in this order."""
        self.empty = state_type
        self.recorders: dict[type[Event], Recorder[S]] = {
            CampaignStarted: _started,
            RoundOpened: _opened,
            RoundAnnounced: _announced,
            DiceCommitted: _committed,
        }
        for sort, recorder in (pair for own in recorders for pair in own.items()):
            earlier = self.recorders.get(sort)
            self.recorders[sort] = _both(earlier, recorder) if earlier else recorder
        self._decoder = msgspec.msgpack.Decoder(state_type)

    def apply(self, state: S, play: Play) -> None:
        recorder_for = self.recorders.get
        try:
            for event in play.events:
                if (recorder := recorder_for(type(event))) is not None:
                    recorder(state, event)
        except (IntegrityError, LookupError, ValueError) as error:
            seq = next(seq for seq, logged in play.numbered() if logged is event)
            cause = f"it names {error}, which isn't there" if type(error) is KeyError else error
            raise LogError(
                f"commit {play.commit}, event {seq} does not fit the events before it: {cause}"
            ) from error

    def announce(self, state: S, announcements: Iterable[Announcement]) -> S:
        """Changes the state after a round into the one that the next is played from."""
        for event in announcements:
            if (recorder := self.recorders.get(type(event))) is not None:
                recorder(state, event)
        return state

    def pack(self, state: S) -> bytes:
        return msgspec.msgpack.encode(state)

    def unpack(self, packed: bytes) -> S:
        return self._decoder.decode(packed)

    def copy(self, state: S) -> S:
        return self.unpack(self.pack(state))
