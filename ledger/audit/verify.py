"""The audit of a whole log. It reads no cache and no private data, and writes nothing."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, NamedTuple

from events.common import START, DieRolled
from events.errors import UNFORESEEN, LogError, NewerPitbookError, PitbookError
from ledger.audit.disclosure import Disclosures
from ledger.audit.replay import Auditor
from ledger.core.game import Game
from ledger.core.game_checks import Discrepancy
from ledger.core.helpers import Helper, HelperFailedError, running_helpers, shares
from ledger.core.history import History
from ledger.core.play_ref import PlayRef
from ledger.core.progress import Progress
from ledger.store import commits
from ledger.store.commits import Commit
from ledger.store.source import CommitSource, LogFolder
from projections.core.fold import S
from projections.core.plays import Play
from projections.core.wording.errors import error_for

# In bytes of the log. For less than that, it does not pay to start a helper process.
_LEAST_SHARE = 5_000_000


class Damage(NamedTuple):
    """A commit that cannot be read, or whose seal is broken."""

    commit: int
    cause: str
    # A newer Pitbook may find it sound.
    is_too_new: bool = False
    translations: Mapping[str, str] = {}


class WrongEvent(NamedTuple):
    """An event that can be read, but is not what the log should have in its place."""

    commit: int
    round: str
    seq: int
    discrepancy: Discrepancy


@dataclass
class Findings(Generic[S]):
    """What an audit has found, and how much it has checked."""

    disclosures: Disclosures[S]
    # The last commit that an earlier audit has verified.
    since: Commit | None = None
    faults: list[Damage | WrongEvent] = field(default_factory=list)
    events: int = 0
    # These two count only what follows `since`.
    rounds: int = 0
    dice: int = 0
    # Whether every commit could be read.
    complete: bool = True

    def was_verified_before(self, ref: PlayRef) -> bool:
        return self.since is not None and ref.commit.number <= self.since.number

    def add(self, ref: PlayRef, play: Play) -> None:
        """Counts a play's events, dice and round, and collects its cautions and discretion."""
        self.events += len(play.events)
        self.disclosures.add(ref, play)
        if not self.was_verified_before(ref):
            self.dice += len(play.all(DieRolled))
            if ref.round not in ("", START):
                self.rounds += 1


def audit(history: History[S], progress: Progress, since: str | None = None) -> Findings[S]:
    """Audits the log. `history` must have no cache, and must have read nothing yet.

    If the log has the seal `since`, only the rounds after that seal are decided again.
    """
    damage = _read_commits(history)
    findings = Findings(Disclosures(history))
    if since and not damage:
        findings.since = history.commit_sealed(since)
    if history.refs:
        _PlayChecker(history, findings, progress).check_all()
    if damage:
        findings.faults = _faults_to_report(findings.faults, damage)
        findings.complete = False
    return findings


def require_sound(history: History[S]) -> None:
    """Audits the log, and raises if it has a fault. `history` must be new, and have no cache."""
    if faults := audit(history, Progress()).faults:
        error = error_for("audit.not_sound", LogError, commit=faults[0].commit)
        raise error.remedied_by("verify")


def _read_commits(history: History[S]) -> Damage | None:
    """Reads the commits into `history`, up to the first damaged one. Returns that damage, if any.

    A commit with a broken seal is read too if possible, so that the edited event can be named.
    """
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


def _damage(commit: int, error: Exception) -> Damage:
    """Turns the error that reading or checking a commit has raised into a fault of that commit."""
    if isinstance(error, PitbookError):
        return Damage(commit, str(error), isinstance(error, NewerPitbookError), error.translations)
    return Damage(commit, f"commit {commit} holds events that fit no campaign: {error!r}")


def _faults_to_report(
    faults: list[Damage | WrongEvent], damage: Damage
) -> list[Damage | WrongEvent]:
    """Chooses what to report of a log that has a damaged commit, and perhaps other `faults`.

    If earlier commits have faults, it is only those. Otherwise the damage comes first, as the
    plainer proof, and then any wrong event.
    """
    if earlier_faults := [fault for fault in faults if fault.commit < damage.commit]:
        return earlier_faults
    return [damage, *(fault for fault in faults if isinstance(fault, WrongEvent))]


class _ShareResult(NamedTuple):
    """What a helper process says about its share of the plays."""

    is_sound: bool
    # The actions that changed nothing, by their index among all plays.
    idle_indexes: tuple[int, ...] = ()


class _PlayChecker(Generic[S]):
    """Checks every play of a log, and adds what it finds to `findings`.

    A large log is divided into shares. This process checks the first, and helper processes the
    others. A helper process only says whether its share is sound. If one fails or says no, this
    process checks all the remaining plays itself, so a fault is always found and worded here.
    """

    def __init__(self, history: History[S], findings: Findings[S], progress: Progress) -> None:
        self._history = history
        self._findings = findings
        self._progress = progress

    @cached_property
    def _auditor(self) -> Auditor[S]:
        """Makes the auditor at its first use, and shares its list of idle actions with `findings`.

        Making it raises if the log names an unknown game. So that must wait for the first check,
        which reports such an error as a fault.
        """
        auditor = Auditor(self._history)
        self._findings.disclosures.idle = auditor.idle
        return auditor

    def check_all(self) -> None:
        """Checks the first share here and the others in helper processes, or else all here."""
        history = self._history
        first_share, *helper_shares = self._divide_plays()
        last_seal = history.log.commits[-1].seal
        source = history.log.source
        jobs = [(source, history.game_named, last_seal, share) for share in helper_shares]
        with running_helpers(_check_share, jobs) as helpers:
            self._read_all_and_check(first_share)
            if self._findings.faults or self._helpers_find_all_sound(helpers):
                return
        self._check_alone_from(first_share.stop)

    def _divide_plays(self) -> list[range]:
        """Returns a range of indexes into the log's plays for each process that is to check them.

        The first range is for this process, and the others are for helper processes. They are cut
        by the amount of work, which is measured in bytes of the log.
        """
        refs = self._history.refs
        # A helper process must read the log for itself, and can do so only from a folder.
        # With any other source, such as a ZIP file, this process gets all the plays.
        if type(self._history.log.source) is not LogFolder:
            return [range(len(refs))]
        return shares([self._bytes_to_check(ref) for ref in refs], _LEAST_SHARE)

    def _bytes_to_check(self, ref: PlayRef) -> int:
        """Returns a play's size in the log, or 0 if an earlier audit has checked the play.

        Plays that were checked before are the log's first. At size 0, they all fall into the first
        share, so no helper process checks them again.
        """
        if self._findings.was_verified_before(ref):
            return 0
        return ref.span.end - ref.span.start

    def _read_all_and_check(self, share: range) -> None:
        """Adds every play to the findings, and checks those of the share.

        It reads on after a wrong event, so that all of the game master's discretion is listed.
        """
        for index, ref in enumerate(self._history.refs):
            try:
                lines = self._history.read(ref)
                play = self._history.play(ref, lines)
                self._findings.add(ref, play)
                if index in share:
                    self._check(ref, play, lines)
            except (PitbookError, *UNFORESEEN) as error:
                self._note_damage(ref, error)
                return
            # This is outside the `try`: an error in the caller's callback is no damage to the log.
            self._progress.report("verifying", min(index + 1, len(share)), len(share))

    def _helpers_find_all_sound(self, helpers: list[Helper[_ShareResult]]) -> bool:
        """Waits for the helper processes, and tells whether each has found its share sound.

        If so, the idle actions that they have found are added to this process's list.
        """
        idle_indexes: list[int] = []
        for helper in helpers:
            try:
                result = helper.result(while_waiting=self._stop_if_cancelled)
            except HelperFailedError:
                return False
            if not result.is_sound:
                return False
            idle_indexes += result.idle_indexes
        self._auditor.idle.extend(self._history.refs[index] for index in idle_indexes)
        return True

    def _stop_if_cancelled(self) -> None:
        """Reports the same progress again, which raises if the audit was cancelled."""
        self._progress.report("verifying", self._progress.done, self._progress.total)

    def _check_alone_from(self, start: int) -> None:
        """Checks the plays from index `start` on in this process, up to the first fault."""
        refs = self._history.refs
        for done, ref in enumerate(refs[start:], start):
            self._progress.report("verifying", done, len(refs))
            try:
                lines = self._history.read(ref)
                self._check(ref, self._history.play(ref, lines), lines)
            except (PitbookError, *UNFORESEEN) as error:
                self._note_damage(ref, error)
            if self._findings.faults:
                return

    def _check(self, ref: PlayRef, play: Play, lines: bytes) -> None:
        """Checks one play. After a fault it checks no more, since the state is then unknown."""
        if self._findings.faults:
            return
        if self._findings.was_verified_before(ref):
            self._auditor.skip(ref, play)
        elif discrepancy := self._auditor.check(ref, play, lines):
            seq = play.first_seq + discrepancy.at
            self._findings.faults.append(WrongEvent(play.commit, play.round, seq, discrepancy))

    def _note_damage(self, ref: PlayRef, error: Exception) -> None:
        """Notes an error as a fault of the play's commit, unless a fault was found before."""
        if not self._findings.faults:
            self._findings.faults.append(_damage(ref.commit.number, error))


def _check_share(
    source: CommitSource, game_named: Callable[[str], Game[S]], last_seal: str, share: range
) -> _ShareResult:
    """Checks a share of the plays, in a helper process. It trusts the plays before the share."""
    history = History(source, game_named).refresh()
    if history.log.commits[-1].seal != last_seal:
        # The log has changed since the main process read it.
        return _ShareResult(is_sound=False)
    auditor = Auditor(history)
    for index, ref in enumerate(history.refs[: share.stop]):
        lines = history.read(ref)
        play = history.play(ref, lines)
        if index not in share:
            auditor.skip(ref, play)
        elif auditor.check(ref, play, lines):
            return _ShareResult(is_sound=False)
    idle_refs = set(auditor.idle)
    idle_indexes = tuple(index for index in share if history.refs[index] in idle_refs)
    return _ShareResult(is_sound=True, idle_indexes=idle_indexes)
