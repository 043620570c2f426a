"""What a sound log tells players all the same: cautions, and the game master's discretion."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import Generic, NamedTuple

from events.base import Event, Input
from events.codec import encode
from events.common import (
    Amended,
    Announcement,
    CampaignStarted,
    Reseeded,
    Retracted,
    RoundOpened,
    TableDiceGiven,
)
from events.errors import UNFORESEEN, PitbookError
from events.tabletop import Abandon, MatchAbandoned
from ledger.audit.beacons import Beacons
from ledger.core.action_game import ActionGame
from ledger.core.history import History, PlayRef
from ledger.core.mail_game import MailGame
from projections.core.corrections import changed_inputs
from projections.core.fold import S
from projections.core.plays import Play
from projections.core.sentences import in_words
from projections.core.wording import Wording

_SHORTEST_SPAN = 6
_MAY_BE_DISCRETION = (
    CampaignStarted,
    RoundOpened,
    TableDiceGiven,
    Amended,
    Retracted,
    Announcement,
)


class Remark(NamedTuple):
    """One that is not about the log has only its text, which can have several lines."""

    round: str | None = None
    commit: int | None = None
    seq: int | None = None
    superseded: bool = False
    text: str = ""


class _Act(NamedTuple):
    ref: PlayRef
    seq: int
    event: Event


class Disclosures(Generic[S]):
    """Is shown every play, sound or not. Each act is listed once, though later plays repeat it."""

    def __init__(self, history: History[S]) -> None:
        self._history = history
        self._acts: list[_Act] = []
        self._faces_typed: dict[PlayRef, int] = {}
        self._beacons = Beacons()
        self.idle: Sequence[PlayRef] = ()

    def add(self, ref: PlayRef, play: Play) -> None:
        self._beacons.add(play, ref.commit.header.time)
        game = self._history.game
        if ref.edition == 1 and isinstance(game, ActionGame) and (faces := game.faces_typed(play)):
            self._faces_typed[ref] = faces
        sorts: tuple[type[Event], ...] = (
            *_MAY_BE_DISCRETION,
            *self._history.game.checks.discretion,
        )
        candidates = set(map(type, play.all(sorts)))
        for seq, event in takewhile(lambda own: isinstance(own[1], Input), play.numbered()):
            if type(event) in candidates and self._is_discretion(event, ref, play):
                self._acts.append(_Act(ref, seq, event))

    def _is_discretion(self, event: Event, ref: PlayRef, play: Play) -> bool:
        match event:
            case CampaignStarted():
                return event.seed_by_hand
            case RoundOpened():
                return bool(event.beacon)
            case TableDiceGiven():
                return event is play.first(TableDiceGiven)
            case Amended():
                return ref.edition > 1 and play.round in (event.first_round, *event.also_corrected)
            case Retracted():
                return ref.edition == 1
            case Announcement():
                return not play.round
        return isinstance(event, self._history.game.checks.discretion)

    def acts(self, say: Wording) -> list[Remark]:
        listed = [self._remark(act.ref, act.seq, self._told(act, say)) for act in self._acts]
        if refs := list(self._faces_typed):
            count = sum(self._faces_typed.values())
            listed.append(self._about_several(refs, "audit.faces", say, count=count))
        return listed

    def cautions(self, say: Wording) -> Iterator[Remark]:
        for ref, seq, event in self._acts:
            yield from (self._remark(ref, seq, text) for text in self._doubts(event, ref, say))
        if self.idle:
            yield self._about_several(self.idle, "audit.caution.idle", say)

    def _doubts(self, event: Event, ref: PlayRef, say: Wording) -> Iterator[str]:
        time = ref.commit.header.time
        match event:
            case RoundOpened() if ref.edition == 1:
                yield from self._beacons.cautions(ref.round, event.beacon, say)
            case Reseeded(sheets_were_in=True):
                yield say("audit.caution.reseed", open=event.round, time=time)
            case Reseeded(sheets_were_in=None) if isinstance(self._history.game, MailGame):
                yield say("audit.caution.reseed_unknown", open=event.round, time=time)

    def _remark(self, ref: PlayRef, seq: int, text: str) -> Remark:
        return Remark(ref.round, ref.commit.number, seq, self._history.is_superseded(ref), text)

    def _about_several(
        self, refs: Sequence[PlayRef], key: str, say: Wording, **more: int
    ) -> Remark:
        """It stands at the first of them."""
        text = say(key, actions=len(refs), rounds=list(_spans(refs, say)), **more)
        return Remark(refs[0].round, refs[0].commit.number, refs[0].first_seq, False, text)

    def _told(self, act: _Act, say: Wording) -> str:
        try:
            return "\n".join(self._sentences(act, say))
        except (PitbookError, *UNFORESEEN):
            # A forged event may have no words, and must not stop the verdict on it.
            return encode([act.event]).decode().strip()

    def _sentences(self, act: _Act, say: Wording) -> list[str]:
        history, (ref, _, event) = self._history, act
        by_hand = [say("audit.seed_by_hand")] * getattr(event, "seed_by_hand", False)
        match event:
            case CampaignStarted():
                return by_hand
            case Reseeded():
                time = say("audit.logged_at", time=ref.commit.header.time)
                return [in_words(event, say), time, *by_hand]
            case RoundOpened(beacon=beacon):
                return self._beacons.told(ref.round, beacon, say)
            case TableDiceGiven():
                streams = [given.stream for given in history.play(ref).all(TableDiceGiven)]
                return [say("audit.table_dice", streams=streams)]
            case Amended():
                old, new = history.play(history.ref(ref.round, ref.edition - 1)), history.play(ref)
                return [in_words(event, say), *changed_inputs(old.events, new.events, say)]
            case Abandon():
                ended = history.play(ref).all(MatchAbandoned)[0]
                return [say("audit.abandoned", match=ended.match)]
        return [in_words(event, say)]


def _spans(refs: Sequence[PlayRef], say: Wording) -> Iterator[str]:
    """Their actions' numbers, with long runs shortened."""
    numbers = [int(ref.round) for ref in refs if ref.round.isdecimal()]
    for _, group in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in group]
        long = len(run) >= _SHORTEST_SPAN
        yield from [say("audit.span", first=run[0], last=run[-1])] if long else run
