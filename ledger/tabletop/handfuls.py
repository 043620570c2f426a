"""Works out which dice an action needs from the table, a handful at a time.

The rules roll one die after another, and follow each hit to its end. Players roll all dice of one
purpose together. So the action is tried out with made-up dice in place of the missing ones, and the
dice that every trial has rolled for the next purpose make the next handful.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple

from events.base import Event
from events.errors import IllegalActionError
from events.tabletop import Action
from ledger.core.round_in_play import RoundInPlay
from ledger.tabletop.rules import NO_AIM, Referee, Roll
from ledger.tabletop.trials import Trials
from projections.tabletop.state import T

# With too few trials, a handful would often have a die that turns out not to be needed.
_TRIALS = 16


class DieSort(NamedTuple):
    """Dice of one sort can be rolled together, since it does not matter which is which."""

    # Its aim is left out, because functions cannot be compared. The other fields stand for it.
    roll: Roll
    # None if the roll neither succeeds nor fails.
    good_faces: tuple[int, ...] | None
    bonus: int
    member: str


def _sort_of(roll: Roll) -> DieSort:
    succeeds, bonus, member = roll.aim
    good_faces = None if succeeds is None else tuple(filter(succeeds, sorted(set(roll.die.faces))))
    return DieSort(roll._replace(aim=NO_AIM), good_faces, bonus, member)


@dataclass
class Handful:
    """Dice that are rolled together, and the faces that were given for them so far."""

    sort: DieSort
    count: int
    # The action's events, as far as they were certain when these dice were asked for.
    events_before: Sequence[Event]
    faces: list[int] = field(default_factory=list)


class Tray(NamedTuple):
    """All handfuls so far. The action can be played if each of them has all its faces."""

    handfuls: list[Handful]
    # The faces that the rules have taken from the handfuls, in the order in which they are typed.
    used_faces: list[int]


class _TrialReferee(Referee[T]):
    """Takes faces from the handfuls, and notes each die for which they have none."""

    def __init__(self, in_play: RoundInPlay[T], action: Action, handfuls: list[Handful]) -> None:
        super().__init__(in_play, in_play.latest, action)
        self.used_faces: list[int] = []
        self.missing: list[DieSort] = []
        self.certain_events: Sequence[Event] = ()
        self._faces_left: dict[DieSort, list[int]] = {}
        for handful in handfuls:
            self._faces_left.setdefault(handful.sort, []).extend(handful.faces)

    def _face_by_hand(self, roll: Roll) -> int | None:
        if self._typed_faces:
            return super()._face_by_hand(roll)
        sort = _sort_of(roll)
        if faces := self._faces_left.get(sort):
            if not self.missing:
                self.used_faces.append(faces[0])
            return faces.pop(0)
        if not self.missing:
            self.certain_events = self._in_play.events[self._action_index :]
        self.missing.append(sort)
        return None


class HandfulFinder(Generic[T]):
    """Finds the handfuls of one action."""

    def __init__(self, trials: Trials[T], action: Action) -> None:
        self._trials = trials
        self._action = action

    def tray(self, rolled: Sequence[int]) -> Tray:
        """Puts the rolled faces into one handful after another, until faces or handfuls run out.

        Raises `IllegalActionError` if the rules refuse the action, or a face does not fit.
        """
        faces_left = list(rolled)
        handfuls: list[Handful] = []
        while True:
            first_trial = self._trial(0, handfuls)
            has_gaps = any(len(handful.faces) < handful.count for handful in handfuls)
            if has_gaps or not first_trial.missing:
                break
            for sort, count in self._next_dice(first_trial, handfuls).items():
                handful = Handful(sort, count, first_trial.certain_events, faces_left[:count])
                del faces_left[:count]
                for face in handful.faces:
                    if face not in sort.roll.die.faces:
                        raise sort.roll.no_such_face(face)
                handfuls.append(handful)
        if faces_left:
            raise IllegalActionError("", "surplus_faces", faces=faces_left)
        return Tray(handfuls, first_trial.used_faces)

    def _next_dice(
        self, first_trial: _TrialReferee[T], handfuls: list[Handful]
    ) -> Counter[DieSort]:
        """Counts the dice that every trial lacks for the purpose of the first missing die."""
        purpose = first_trial.missing[0].roll.purpose
        wanted = Counter(sort for sort in first_trial.missing if sort.roll.purpose == purpose)
        for number in range(1, _TRIALS):
            if wanted.total() == 1:
                break
            wanted &= Counter(self._trial(number, handfuls).missing)
        return wanted

    def _trial(self, number: int, handfuls: list[Handful]) -> _TrialReferee[T]:
        """Judges the action, with the dice of a made-up seed where the handfuls have none."""
        in_play = self._trials.begin(self._action, seed=number)
        referee = _TrialReferee(in_play, self._action, handfuls)
        try:
            self._trials.version.rulebook.judge(referee, self._action)
        except IllegalActionError:
            # A refusal that follows a made-up die may be that die's doing.
            if not referee.missing:
                raise
        return referee
