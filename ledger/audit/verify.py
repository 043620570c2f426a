"""The audit of a whole log. It reads no cache and no private data, and writes nothing."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from events.base import Event, Input
from events.common import Amended, Announcement, Retracted, RoundOpened, TableDiceGiven
from events.errors import LogError, PitbookError
from ledger.audit.replay import Auditor
from ledger.core.game import Discrepancy, Progress
from ledger.core.history import History, PlayRef
from ledger.store import commits
from projections.core.fold import S
from projections.core.plays import Play


class Damage(NamedTuple):
    """A commit that cannot be read, or whose seal is broken."""

    commit: int
    cause: str


class WrongEvent(NamedTuple):
    commit: int
    round: str
    seq: int
    discrepancy: Discrepancy


class Discretion(NamedTuple):
    """An allowed act of the game master."""

    ref: PlayRef
    seq: int
    event: Event


@dataclass
class Findings:
    faults: list[Damage | WrongEvent] = field(default_factory=list)
    discretion: list[Discretion] = field(default_factory=list)
    events: int = 0
    dice: int = 0
    by_hand: int = 0
    # Whether every commit could be read.
    complete: bool = True


def audit(history: History[S], progress: Progress | None) -> Findings:
    """`history` has no cache, and has read nothing yet."""
    damage, findings = _read_chain(history), Findings()
    if history.refs:
        _check_rounds(history, findings, progress)
    if damage:
        # A broken seal is the plainer proof, unless the fault lies in an earlier commit.
        earlier = [fault for fault in findings.faults if fault.commit < damage.commit]
        located = [fault for fault in findings.faults if isinstance(fault, WrongEvent)]
        findings.faults, findings.complete = earlier or [damage, *located], False
    return findings


def _read_chain(history: History[S]) -> Damage | None:
    """Lists the sound commits and, if it can be read at all, the first with a broken seal."""
    log = history.log
    history.require_campaign()
    try:
        log.refresh()
        history.list_plays()
    except LogError as error:
        number = len(log.commits)
        with suppress(LogError, OSError):
            log.commits.append(commits.inspect(number, log.source.read(number), sealed=False))
        with suppress(LogError, IndexError):
            history.list_plays()
        return Damage(number, str(error))
    return None


def _check_rounds(history: History[S], findings: Findings, progress: Progress | None) -> None:
    ref = history.refs[0]
    try:
        auditor = Auditor(history)
        for done, ref in enumerate(history.refs, 1):
            play = history.play(ref)
            findings.events += len(play.events)
            findings.by_hand += history.game.faces_typed(play)
            findings.discretion += _discretion(history.game.discretion, ref, play)
            if not findings.faults and (wrong := auditor.check(ref, play)):
                findings.faults.append(
                    WrongEvent(play.commit, play.round, play.first_seq + wrong.at, wrong)
                )
            findings.dice = auditor.dice
            if progress:
                progress(done, len(history.refs))
    except PitbookError as error:
        findings.faults = findings.faults or [Damage(ref.commit.number, str(error))]


def _discretion(own: tuple[type[Event], ...], ref: PlayRef, play: Play) -> Iterator[Discretion]:
    """Each act is listed once, though later plays may repeat it."""

    def is_listed(event: Event) -> bool:
        match event:
            case RoundOpened():
                return bool(event.beacon)
            case TableDiceGiven():
                return event is play.first(TableDiceGiven)
            case Amended():
                return event.first_round == play.round and ref.edition > 1
            case Retracted():
                return ref.edition == 1
            case Announcement():
                return not play.round
        return isinstance(event, own)

    for seq, event in play.numbered():
        if not isinstance(event, Input):
            break
        if is_listed(event):
            yield Discretion(ref, seq, event)
