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
    """A die with any numbers on its faces. `name` is a key of the `term.die` wording."""

    name: str
    faces: tuple[int, ...]


def d(sides: int) -> Die:
    """Returns an ordinary die, as gamers write it: `d(6)` shows 1 to 6."""
    return Die(f"d{sides}", tuple(range(1, sides + 1)))


class Aim(NamedTuple):
    """What a player wants to know before he rolls a die by hand. It decides nothing."""

    # Tells whether a face succeeds, in a roll that can succeed or fail.
    succeeds: Callable[[int], bool] | None = None
    # What will be added to the face.
    bonus: int = 0
    # The member of a team whom the roll is about.
    member: str = ""


NO_AIM = Aim()


def at_least(lowest: int, member: str = "") -> Aim:
    """Returns the aim of a roll that succeeds with this face, and with any higher one."""
    return Aim(lambda face: face >= lowest, member=member)


class Roll(NamedTuple):
    """A die that a rule wants rolled, with the arguments of `Referee.roll`."""

    die: Die
    purpose: str
    who: str
    rule: str
    aim: Aim

    @property
    def details(self) -> dict[str, str]:
        """The fields with which a sentence names this roll."""
        return {"die": self.die.name, "purpose": self.purpose, "who": self.who}

    def no_such_face(self, face: int) -> IllegalActionError:
        """Returns the refusal of a face that the die does not have."""
        bounds = {"low": self.die.faces[0], "high": self.die.faces[-1]}
        return IllegalActionError(self.rule, "no_such_face", face=face, **bounds, **self.details)


def roll_off(names: Sequence[str], roll: Callable[[str, int], int]) -> dict[str, tuple[int, ...]]:
    """Has everybody roll, and those who are tied roll again until nobody is tied.

    Returns the rolls by name, with the winner first. `roll` is called with a name, and with the
    number of rolls that this name has had so far.
    """
    rolls: dict[str, tuple[int, ...]] = dict.fromkeys(names, ())
    while True:
        all_rolls = list(rolls.values())
        tied_names = [name for name in names if all_rolls.count(rolls[name]) > 1]
        if not tied_names:
            break
        for name in tied_names:
            rolls[name] += (roll(name, len(rolls[name])),)
    best_first = sorted(rolls, key=lambda name: rolls[name], reverse=True)
    return {name: rolls[name] for name in best_first}


class Referee(Generic[T]):
    """Rolls the dice and records the outcomes of one action, for the rule that judges it."""

    def __init__(self, in_play: RoundInPlay[T], index: int, action: Action) -> None:
        self.state = in_play.state
        self.replacements = in_play.replacements
        amendments = [amendment for _, amendment in in_play.given(Amended)]
        # True if this action is being played again, because an earlier action was corrected.
        self.replaying = any(amendment.first_round != self.state.action for amendment in amendments)
        self._amending = bool(amendments)
        self._in_play = in_play
        self._action_index = index
        self._typed_faces = list(action.faces)
        was_typed_just_now = bool(action.text) and not self._amending
        self._needs_typed_faces = self.state.dice == "table" and was_typed_just_now

    def given(self, sort: type[E]) -> list[E]:
        """Returns the round's inputs of this sort."""
        return [event for _, event in self._in_play.given(sort)]

    def record(self, event: Outcome) -> None:
        """Records an outcome. Its cause is the die that was just rolled, or else the action."""
        follows_a_roll = type(self._in_play.events[-1]) is DieRolled
        cause = self._in_play.latest if follows_a_roll else self._action_index
        self._in_play.record(replace(event, cause=cause))

    def roll(self, die: Die, purpose: str, who: str, rule: str, aim: Aim = NO_AIM) -> int:
        """Rolls a die, records the roll, and returns the face.

        If the player typed a face that he rolled by hand, that counts in place of the seed's. A
        typed face that the die does not have is refused, except in an amendment.

        `purpose` is a key of the `term.roll` wording. With `who`, it names the stream of dice.
        """
        stream = f"{purpose}/{who}" if who else purpose
        sides = len(die.faces)
        # The seed's die is drawn in any case, so that the stream moves on.
        position, index, source = self._in_play.dice.roll(stream, sides)
        face_by_hand = self._face_by_hand(Roll(die, purpose, who, rule, aim))
        if face_by_hand is not None:
            index = die.faces.index(face_by_hand)
            source = "table"
        face = die.faces[index]
        is_ordinary = die.faces == d(sides).faces
        self._in_play.record(
            DieRolled(
                stream,
                position,
                sides,
                face=index + 1,
                source=source,
                lowest=1,
                shows=None if is_ordinary else face,
                rule=rule,
                cause=self._action_index,
            )
        )
        return face

    def _face_by_hand(self, roll: Roll) -> int | None:
        """Returns the next face that was rolled at the table, or None if the seed's die counts."""
        typed_face = self._typed_faces.pop(0) if self._typed_faces else None
        if typed_face in roll.die.faces:
            return typed_face
        if typed_face is not None and not self._amending:
            raise roll.no_such_face(typed_face)
        if self._needs_typed_faces:
            raise IllegalActionError(roll.rule, ROLL_NEEDED, **roll.details)
        return None

    def close_match(self, scores: Mapping[str, int], rule: str) -> None:
        """Ends the match with these scores. The highest wins, and ties are shared."""
        result = tuple(Score(row.name, row.rank, row.score) for row in ranked(scores))
        self.record(MatchClosed(self.state.match, result, rule=rule))

    def require_dice_used(self) -> None:
        """Refuses an action for which more faces were typed than it rolled."""
        if self._typed_faces and not self._amending:
            raise IllegalActionError("", "surplus_faces", faces=self._typed_faces)


Judge = Callable[[Referee[T], Any], None]


def require(condition: object, rule: str, reason: str, /, **details: object) -> None:
    """Refuses the action unless the condition holds. `reason` is a key of the `illegal` wording."""
    if not condition:
        raise IllegalActionError(rule, reason, **details)


def require_no_match(state: TableState, rule: str) -> None:
    require(not state.playing, rule, "match_running", match=state.match)


def require_distinct(names: Sequence[str], rule: str) -> None:
    for name in names:
        require(names.count(name) == 1, rule, "named_twice", name=name)


def _abandon(referee: Referee[T]) -> None:
    require(referee.state.playing, "", "no_match")
    referee.record(MatchAbandoned(referee.state.match, rule=""))


def offered(conditions: Mapping[Any, object]) -> list[type[Action]]:
    """Returns the sorts of action that help should offer: those whose condition is true.

    `conditions` maps one sort of action, or a tuple of sorts, to its condition.
    """
    sorts: list[type[Action]] = []
    for key, holds in conditions.items():
        if holds:
            sorts += key if isinstance(key, tuple) else [key]
    return sorts


def by_action(*judges: Callable[[R, Any], None]) -> dict[type[Action], Callable[[R, Any], None]]:
    """Returns a table from each sort of action to the function that judges it.

    The annotation of a judge's second parameter says which sorts it takes.
    """
    judges_by_sort = {}
    for judge in judges:
        for sort in events_taken_by(judge):
            judges_by_sort[sort] = judge
    return judges_by_sort


class Secrets(NamedTuple, Generic[T]):
    """A game's secret orders. They wait in private/, and are logged only when they are revealed."""

    sort: type[Action]
    # A later order with the same key replaces an earlier one.
    key: Callable[[Any], str]
    # The keys that need an order in a state. Once all have one, `reveal` is played by itself.
    wanted: Callable[[T], Collection[str]]
    reveal: Action
    # The player who may give the order with a wanted key.
    owner: Callable[[T, str], str]


class SecondChance(NamedTuple):
    """A die of the last action or turn, and one way to have it rolled again."""

    # Is the same for all ways to roll the same die again.
    die: str
    face: int
    purpose: str
    who: str
    action: Action
    # The fields of the wording's `dice.reroll`, which says who pays for it, and with what.
    price: Mapping[str, object]
    # The action's fields that go without saying.
    implied: Collection[str] = ()


class Rulebook(NamedTuple, Generic[T]):
    """A table game's rules: a function that judges each sort of action."""

    judges: Mapping[type[Action], Judge[T]]
    # The sorts of action that help and completion offer in a state. The judges do the refusing.
    possible: Callable[[T], Iterable[type[Action]]]
    secrets: Secrets[T] | None = None
    # The rerolls to offer in a state. Those that the judges would refuse are left out later.
    second_chances: Callable[[T], Iterable[SecondChance]] = lambda _: ()
    has_dice: bool = True

    def is_secret(self, sort: type[Action]) -> bool:
        return self.secrets is not None and sort is self.secrets.sort

    def judge(self, referee: Referee[T], action: Action) -> None:
        """Judges one action, and has the referee record what comes of it."""
        if type(action) is Abandon:
            _abandon(referee)
        else:
            self.judges[type(action)](referee, action)
        referee.require_dice_used()

    def decide(self, in_play: RoundInPlay[T]) -> None:
        """Judges the round's actions in their order, and announces the next round."""
        for index, action in in_play.given(Action):
            self.judge(Referee(in_play, index, action), action)
        next_round = int(in_play.state.action) + 1
        in_play.record(RoundAnnounced(str(next_round), rule=""))
