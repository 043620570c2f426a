"""What the rules of all table games share: one action, judged, with its dice."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec.structs import replace

from events.base import Event, Outcome
from events.common import Amended, DieRolled, RoundAnnounced
from events.errors import IllegalActionError
from events.tabletop import Abandon, Action, MatchAbandoned, MatchClosed, Score
from ledger.core.round_in_play import RoundInPlay
from projections.core.ranking import ranked
from projections.core.recorders import events_taken_by
from projections.tabletop.state import T, TableState

E = TypeVar("E", bound=Event)
R = TypeVar("R")
ROLL_NEEDED = "roll_needed"


class Die(NamedTuple):
    """`name` is a key of the `term.die` wording."""

    name: str
    faces: tuple[int, ...]


def d(sides: int) -> Die:
    return Die(f"d{sides}", tuple(range(1, sides + 1)))


def roll_off(names: Sequence[str], roll: Callable[[str, int], int]) -> dict[str, tuple[int, ...]]:
    """Each name's rolls, highest first. Those tied roll again; `roll` is told how often so far."""
    rolls: dict[str, tuple[int, ...]] = dict.fromkeys(names, ())
    while tied := [n for n in names if list(rolls.values()).count(rolls[n]) > 1]:
        for name in tied:
            rolls[name] += (roll(name, len(rolls[name])),)
    return dict(sorted(rolls.items(), key=lambda item: item[1], reverse=True))


class Referee(Generic[T]):
    """Judges one action. What it records is caused by the dice just rolled, or else the action."""

    def __init__(self, in_play: RoundInPlay[T], index: int, action: Action) -> None:
        self.state, self.replacements = in_play.state, in_play.replacements
        notes = [note for _, note in in_play.given(Amended)]
        self._amending = bool(notes)
        # What happened at the table is played again, after something earlier was corrected.
        self.replaying = any(note.first_round != self.state.action for note in notes)
        self._proceedings, self._index, self._faces = in_play, index, list(action.faces)
        self._by_hand = self.state.dice == "table" and bool(action.text) and not self._amending

    def given(self, sort: type[E]) -> list[E]:
        return [event for _, event in self._proceedings.given(sort)]

    def record(self, event: Outcome) -> None:
        rolled = type(self._proceedings.events[-1]) is DieRolled
        cause = self._proceedings.latest if rolled else self._index
        self._proceedings.record(replace(event, cause=cause))

    def roll(self, die: Die, purpose: str, who: str, rule: str) -> int:
        """`purpose` is a key of the `term.roll` wording. With `who`, it names the stream."""
        stream, sides = "/".join(filter(None, (purpose, who))), len(die.faces)
        n, index, source = self._proceedings.dice.roll(stream, sides)
        wanted = {"die": die.name, "purpose": purpose, "who": who}
        shown = self._faces.pop(0) if self._faces else None
        if shown in die.faces:
            index, source = die.faces.index(shown), "table"
        elif shown is not None and not self._amending:
            low, high = die.faces[0], die.faces[-1]
            raise IllegalActionError(rule, "no_such_face", face=shown, low=low, high=high, **wanted)
        elif self._by_hand:
            raise IllegalActionError(rule, ROLL_NEEDED, **wanted)
        shows = None if die.faces == d(sides).faces else die.faces[index]
        self._proceedings.record(
            DieRolled(stream, n, sides, index + 1, source, 1, shows, rule=rule, cause=self._index)
        )
        return die.faces[index]

    def close_match(self, scores: Mapping[str, int], rule: str) -> None:
        """The highest score wins, and ties are shared."""
        result = tuple(Score(row.name, row.rank, row.score) for row in ranked(scores))
        self.record(MatchClosed(self.state.match, result, rule=rule))

    def require_dice_used(self) -> None:
        require(not self._faces or self._amending, "", "surplus_faces", faces=self._faces)


Judge = Callable[[Referee[T], Any], None]


def require(condition: object, rule: str, reason: str, /, **details: object) -> None:
    if not condition:
        raise IllegalActionError(rule, reason, **details)


def require_no_match(state: TableState, rule: str) -> None:
    require(not state.playing, rule, "match_running", match=state.match)


def require_distinct(names: Sequence[str], rule: str) -> None:
    for name in names:
        require(names.count(name) == 1, rule, "named_twice", name=name)


def _abandon(referee: Referee[T], _: Action) -> None:
    require(referee.state.playing, "", "no_match")
    referee.record(MatchAbandoned(referee.state.match, rule=""))


def offered(sorts: Mapping[Any, object]) -> list[type[Action]]:
    """The sorts of action, or tuples of them, whose condition holds."""
    held = (key if isinstance(key, tuple) else (key,) for key, holds in sorts.items() if holds)
    return [sort for several in held for sort in several]


def by_action(*judges: Callable[[R, Any], None]) -> dict[type[Action], Callable[[R, Any], None]]:
    """Each under the sorts of action that its second argument is annotated with."""
    return {sort: judge for judge in judges for sort in events_taken_by(judge)}


class Secrets(NamedTuple, Generic[T]):
    """Orders that wait in private/, and are logged only with the action that reveals them."""

    sort: type[Action]
    # A later order with the same key replaces an earlier one.
    key: Callable[[Any], str]
    # The keys that a state wants an order for. With the last of them, `reveal` plays by itself.
    wanted: Callable[[T], Collection[str]]
    reveal: Action


class Rulebook(NamedTuple, Generic[T]):
    judges: Mapping[type[Action], Judge[T]]
    # The sorts of action that help and completion offer in a state. The judges do the refusing.
    possible: Callable[[T], Iterable[type[Action]]]
    secrets: Secrets[T] | None = None

    def decide(self, in_play: RoundInPlay[T]) -> None:
        for index, action in in_play.given(Action):
            referee = Referee(in_play, index, action)
            (_abandon if type(action) is Abandon else self.judges[type(action)])(referee, action)
            referee.require_dice_used()
        in_play.record(RoundAnnounced(str(int(in_play.state.action) + 1), rule=""))
