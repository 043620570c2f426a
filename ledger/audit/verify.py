"""The audit of a whole log. It reads no cache and no private data, and writes nothing."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic, NamedTuple

from events.errors import UNFORESEEN, LogError, PitbookError
from ledger.audit.disclosure import Disclosures
from ledger.audit.replay import Auditor
from ledger.core.game import Discrepancy, Progress
from ledger.core.history import History
from ledger.store import commits
from projections.core.fold import S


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
    ref = history.refs[0]
    try:
        auditor = Auditor(history)
        for done, ref in enumerate(history.refs, 1):
            play = history.play(ref, lines := history.read(ref))
            findings.events += len(play.events)
            findings.disclosures.add(ref, play)
            if not findings.faults and (wrong := auditor.check(ref, play, lines)):
                findings.faults.append(
                    WrongEvent(play.commit, play.round, play.first_seq + wrong.at, wrong)
                )
            findings.dice, findings.disclosures.idle = auditor.dice, auditor.idle
            if progress:
                progress(done, len(history.refs))
    except PitbookError as error:
        findings.faults = findings.faults or [Damage(ref.commit.number, str(error))]
    except UNFORESEEN as error:
        cause = f"commit {ref.commit.number} holds events that fit no campaign: {error!r}"
        findings.faults = findings.faults or [Damage(ref.commit.number, cause)]


def require_sound(history: History[S]) -> None:
    """`history` is as for `audit`."""
    if faults := audit(history, None).faults:
        fault = LogError(f"The log cannot be shown: commit {faults[0].commit} is not sound.")
        raise fault.remedied_by("verify")
