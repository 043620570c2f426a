"""What players should know even of a sound log: cautions, and the game master's discretion."""

from collections.abc import Iterator, Sequence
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
from ledger.core.history import History
from ledger.core.mail_game import MailGame
from ledger.core.play_ref import PlayRef
from projections.core.corrections import changed_inputs
from projections.core.fold import S
from projections.core.plays import Play
from projections.core.sentences import in_words
from projections.core.wording import Wording

# From this many actions in a row, only the first and the last are named.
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
    """A caution or an act of discretion, with its place in the log if it has one.

    Its text can have several lines.
    """

    round: str | None = None
    commit: int | None = None
    seq: int | None = None
    superseded: bool = False
    text: str = ""


class _Act(NamedTuple):
    """An input by which the game master has used his discretion."""

    ref: PlayRef
    seq: int
    event: Event


class Disclosures(Generic[S]):
    """Collects the cautions and the game master's acts of discretion from every play.

    Such an act is something that he chose and no rule decided, such as an amendment. Each is listed
    once, even if later plays repeat it.
    """

    def __init__(self, history: History[S]) -> None:
        self._history = history
        self._acts: list[_Act] = []
        # By action, how many dice were rolled at the table.
        self._faces_typed: dict[PlayRef, int] = {}
        self._beacons = Beacons()
        # The actions of a table game that changed nothing.
        self.idle: Sequence[PlayRef] = ()

    def add(self, ref: PlayRef, play: Play) -> None:
        """Notes the acts of discretion, the beacons and the typed dice of the log's next play."""
        self._beacons.add(play, ref.commit.header.time)
        game = self._history.game
        if ref.edition == 1 and isinstance(game, ActionGame):
            faces = game.faces_typed(play)
            if faces:
                self._faces_typed[ref] = faces
        base_types: tuple[type[Event], ...] = (*_MAY_BE_DISCRETION, *game.checks.discretion)
        candidate_types = {type(event) for event in play.all(base_types)}
        for seq, event in play.numbered():
            # Only an input can be such an act, and all inputs stand before the other events.
            if not isinstance(event, Input):
                break
            if type(event) in candidate_types and self._is_discretion(event, ref, play):
                self._acts.append(_Act(ref, seq, event))

    def _is_discretion(self, event: Event, ref: PlayRef, play: Play) -> bool:
        """Tells whether an input is an act of discretion, and not the repetition of one."""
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
                # It is first logged between two rounds. The next round only repeats it.
                return not play.round
        return isinstance(event, self._history.game.checks.discretion)

    def acts(self, say: Wording) -> list[Remark]:
        """Returns every act of discretion, in words."""
        remarks = [self._remark(act, self._describe(act, say)) for act in self._acts]
        if refs := list(self._faces_typed):
            count = sum(self._faces_typed.values())
            text = say("audit.faces", actions=len(refs), rounds=_spans(refs, say), count=count)
            remarks.append(_remark_at(refs[0], text))
        return remarks

    def cautions(self, say: Wording) -> Iterator[Remark]:
        """Yields a caution for each chance that the game master had to influence the dice."""
        for act in self._acts:
            for text in self._cautions_on(act, say):
                yield self._remark(act, text)
        if self.idle:
            text = say("audit.caution.idle", actions=len(self.idle), rounds=_spans(self.idle, say))
            yield _remark_at(self.idle[0], text)

    def _cautions_on(self, act: _Act, say: Wording) -> Iterator[str]:
        """Yields the cautions on one act. Only a beacon or a new master seed can have any."""
        time = act.ref.commit.header.time
        match act.event:
            case RoundOpened(beacon=beacon) if act.ref.edition == 1:
                yield from self._beacons.cautions(act.ref.round, beacon, say)
            case Reseeded(sheets_were_in=True, round=label):
                yield say("audit.caution.reseed", open=label, time=time)
            case Reseeded(sheets_were_in=None, round=label):
                if isinstance(self._history.game, MailGame):
                    yield say("audit.caution.reseed_unknown", open=label, time=time)

    def _remark(self, act: _Act, text: str) -> Remark:
        ref = act.ref
        return Remark(ref.round, ref.commit.number, act.seq, self._history.is_superseded(ref), text)

    def _describe(self, act: _Act, say: Wording) -> str:
        """Returns an act in words or, if that fails, as the JSON of its event."""
        try:
            return "\n".join(self._sentences(act.ref, act.event, say))
        except (PitbookError, *UNFORESEEN):
            # A forged event may be impossible to word, and the audit must still give its verdict.
            return encode([act.event]).decode().strip()

    def _sentences(self, ref: PlayRef, event: Event, say: Wording) -> list[str]:
        """Returns the sentences that tell players what the game master did with this event."""
        history = self._history
        match event:
            case CampaignStarted():
                return [say("audit.seed_by_hand")]
            case Reseeded():
                logged_at = say("audit.logged_at", time=ref.commit.header.time)
                sentences = [in_words(event, say), logged_at]
                if event.seed_by_hand:
                    sentences.append(say("audit.seed_by_hand"))
                return sentences
            case RoundOpened(beacon=beacon):
                return self._beacons.describe(ref.round, beacon, say)
            case TableDiceGiven():
                streams = [dice.stream for dice in history.play(ref).all(TableDiceGiven)]
                return [say("audit.table_dice", streams=streams)]
            case Amended():
                old = history.play(history.ref(ref.round, ref.edition - 1))
                new = history.play(ref)
                return [in_words(event, say), *changed_inputs(old.events, new.events, say)]
            case Abandon():
                abandoned = history.play(ref).all(MatchAbandoned)[0]
                return [say("audit.abandoned", match=abandoned.match)]
        return [in_words(event, say)]


def _remark_at(ref: PlayRef, text: str) -> Remark:
    """Returns a remark that is placed at the start of the play `ref`."""
    return Remark(ref.round, ref.commit.number, ref.first_seq, superseded=False, text=text)


def _spans(refs: Sequence[PlayRef], say: Wording) -> list[str]:
    """Returns the numbers of these actions. A long run is shortened, as in "4 to 19"."""
    numbers = [int(ref.round) for ref in refs if ref.round.isdecimal()]
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    spans = []
    for run in runs:
        if len(run) >= _SHORTEST_SPAN:
            spans.append(say("audit.span", first=str(run[0]), last=str(run[-1])))
        else:
            spans += [str(number) for number in run]
    return spans
