"""The audit of a whole log. It reads no cache and no private data, and writes nothing."""

from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Generic, NamedTuple

from events.common import START, DieRolled
from events.errors import UNFORESEEN, LogError, NewerPitbookError, PitbookError
from ledger.audit.disclosure import Disclosures
from ledger.audit.replay import Auditor
from ledger.core.game import Discrepancy, Game
from ledger.core.helpers import helping, shares
from ledger.core.history import History, PlayRef
from ledger.core.progress import Progress
from ledger.store import commits
from ledger.store.commits import Commit
from ledger.store.source import CommitSource, LogFolder
from projections.core.fold import S
from projections.core.plays import Play

_LEAST_SHARE = 5_000_000


class Damage(NamedTuple):
    """A commit that cannot be read, or whose seal is broken."""

    commit: int
    cause: str
    # A newer Pitbook may find it sound.
    is_too_new: bool = False


class WrongEvent(NamedTuple):
    commit: int
    round: str
    seq: int
    discrepancy: Discrepancy


@dataclass
class Findings(Generic[S]):
    disclosures: Disclosures[S]
    # The last commit that an earlier audit vouches for.
    since: Commit | None = None
    faults: list[Damage | WrongEvent] = field(default_factory=list)
    events: int = 0
    # Of what follows `since`.
    rounds: int = 0
    dice: int = 0
    # Whether every commit could be read.
    complete: bool = True

    def is_vouched_for(self, ref: PlayRef) -> bool:
        return self.since is not None and ref.commit.number <= self.since.number

    def add(self, ref: PlayRef, play: Play) -> None:
        self.events += len(play.events)
        self.disclosures.add(ref, play)
        if not self.is_vouched_for(ref):
            self.dice += len(play.all(DieRolled))
            if ref.round not in ("", START):
                self.rounds += 1


def audit(history: History[S], progress: Progress, since: str | None = None) -> Findings[S]:
    """Audits the log. `history` has no cache, and has read nothing yet.

    If the log has the seal `since`, only what follows that seal is decided again.
    """
    damage = _read_chain(history)
    findings = Findings(Disclosures(history))
    if since and not damage:
        findings.since = history.commit_sealed(since)
    if history.refs:
        # The caller's function runs out here, so that its errors are never taken for the log's.
        with closing(_check_rounds(history, findings)) as steps:
            for done, total in steps:
                progress.report("verifying", done, total)
    if damage:
        # A broken seal is the plainer proof, unless the fault lies in an earlier commit.
        earlier = [fault for fault in findings.faults if fault.commit < damage.commit]
        located = [fault for fault in findings.faults if isinstance(fault, WrongEvent)]
        findings.faults = earlier or [damage, *located]
        findings.complete = False
    return findings


def _damage(commit: int, error: PitbookError) -> Damage:
    return Damage(commit, str(error), isinstance(error, NewerPitbookError))


def _read_chain(history: History[S]) -> Damage | None:
    """Lists the sound commits and, if it can be read at all, the first with a broken seal."""
    log = history.log
    history.require_campaign()
    try:
        log.refresh()
        history.list_plays()
    except LogError as error:
        number = len(log.commits)
        with suppress(LogError, OSError, KeyError):
            log.commits.append(commits.inspect(number, log.source.read(number), sealed=False))
        with suppress(LogError, IndexError):
            history.list_plays()
        return _damage(number, error)
    return None


def _shares(history: History[S], findings: Findings[S]) -> list[range]:
    """Divides the plays among processes. The first share has all that is vouched for."""
    if type(history.log.source) is not LogFolder:
        return [range(len(history.refs))]
    sizes = [
        0 if findings.is_vouched_for(ref) else ref.span.end - ref.span.start for ref in history.refs
    ]
    return shares(sizes, _LEAST_SHARE)


def _check_rounds(
    history: History[S], findings: Findings[S]
) -> Generator[tuple[int, int], None, None]:
    """Fills in `findings`. Yields how many plays of its own share are done, and of how many."""
    refs = history.refs
    own, *others = _shares(history, findings)
    last_seal = history.log.commits[-1].seal
    jobs = [(history.log.source, history.game_named, last_seal, share) for share in others]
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
                if index not in own:
                    continue
                if findings.is_vouched_for(ref):
                    auditor.pass_over(ref, play)
                else:
                    check(play, lines)
                yield index + 1, len(own)
            idle = [None if findings.faults else verdict() for verdict in verdicts]
        if None not in idle:
            auditor.idle += (refs[index] for found in idle for index in found or ())
            return
        # A helper only ever vouches. What is wrong is found here.
        for ref in () if findings.faults else refs[own.stop :]:
            check(history.play(ref, lines := history.read(ref)), lines)
    except PitbookError as error:
        findings.faults = findings.faults or [_damage(ref.commit.number, error)]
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
    if faults := audit(history, Progress()).faults:
        fault = LogError(f"The log cannot be shown: commit {faults[0].commit} is not sound.")
        raise fault.remedied_by("verify")
