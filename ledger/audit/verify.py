"""The audit of a whole log. It reads no cache and no private data, and writes nothing."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic, NamedTuple

from events.common import DieRolled
from events.errors import UNFORESEEN, LogError, PitbookError
from ledger.audit.disclosure import Disclosures
from ledger.audit.replay import Auditor
from ledger.core.game import Discrepancy, Game, Progress
from ledger.core.helpers import helping, shares
from ledger.core.history import History, PlayRef
from ledger.store import commits
from ledger.store.source import CommitSource, LogFolder
from projections.core.fold import S
from projections.core.plays import Play

_LEAST_SHARE = 5_000_000


class Damage(NamedTuple):
    """A commit that cannot be read, or whose seal is broken."""

    commit: int
    cause: str


class WrongEvent(NamedTuple):
    commit: int
    round: str
    seq: int
    discrepancy: Discrepancy


@dataclass
class Findings(Generic[S]):
    disclosures: Disclosures[S]
    faults: list[Damage | WrongEvent] = field(default_factory=list)
    events: int = 0
    dice: int = 0
    # Whether every commit could be read.
    complete: bool = True

    def add(self, ref: PlayRef, play: Play) -> None:
        self.events += len(play.events)
        self.dice += len(play.all(DieRolled))
        self.disclosures.add(ref, play)


def audit(history: History[S], progress: Progress | None) -> Findings[S]:
    """`history` has no cache, and has read nothing yet."""
    damage, findings = _read_chain(history), Findings(Disclosures(history))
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


def _check_rounds(history: History[S], findings: Findings[S], progress: Progress | None) -> None:
    refs, source = history.refs, history.log.source
    sizes = [ref.span.end - ref.span.start for ref in refs]
    own, *others = shares(sizes, _LEAST_SHARE) if type(source) is LogFolder else [range(len(refs))]
    jobs = [(source, history.game_named, history.log.commits[-1].seal, share) for share in others]
    ref = refs[0]
    try:
        auditor = Auditor(history)

        def check(play: Play, lines: bytes) -> None:
            if not findings.faults and (wrong := auditor.check(ref, play, lines)):
                fault = WrongEvent(play.commit, play.round, play.first_seq + wrong.at, wrong)
                findings.faults.append(fault)

        findings.disclosures.idle = auditor.idle
        with helping(_idle_if_sound, jobs) as verdicts:
            for index, ref in enumerate(refs):
                play = history.play(ref, lines := history.read(ref))
                findings.add(ref, play)
                if index in own:
                    check(play, lines)
                    if progress:
                        progress(index + 1, len(own))
            idle = [None if findings.faults else verdict() for verdict in verdicts]
        if None not in idle:
            auditor.idle += (refs[index] for found in idle for index in found or ())
            return
        # A helper only ever vouches. What is wrong is found here.
        for ref in () if findings.faults else refs[own.stop :]:
            check(history.play(ref, lines := history.read(ref)), lines)
    except PitbookError as error:
        findings.faults = findings.faults or [Damage(ref.commit.number, str(error))]
    except UNFORESEEN as error:
        cause = f"commit {ref.commit.number} holds events that fit no campaign: {error!r}"
        findings.faults = findings.faults or [Damage(ref.commit.number, cause)]


def _idle_if_sound(
    source: CommitSource, game_named: Callable[[str], Game[S]], seal: str, share: range
) -> list[int] | None:
    """In a helper: vouches for a share of the log with that seal, if all before is sound."""
    history = History(source, game_named).refresh()
    auditor = Auditor(history)
    for index, ref in enumerate(history.refs[: share.stop]):
        play = history.play(ref, lines := history.read(ref))
        if index not in share:
            auditor.pass_over(ref, play)
        elif auditor.check(ref, play, lines):
            return None
    idle = set(auditor.idle)
    found = [index for index in share if history.refs[index] in idle]
    return found if history.log.commits[-1].seal == seal else None


def require_sound(history: History[S]) -> None:
    """`history` is as for `audit`."""
    if faults := audit(history, None).faults:
        fault = LogError(f"The log cannot be shown: commit {faults[0].commit} is not sound.")
        raise fault.remedied_by("verify")
