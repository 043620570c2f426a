"""Reads the journal's files, folds them with the log, and appends to them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from events.errors import PitbookError
from ledger.journal.inbox import KeptMail, MailJudged
from ledger.journal.record import Record, Written
from ledger.journal.state import CommitSummary, JournalState
from ledger.store.commits import Commit
from ledger.store.damage import DamagedFileError
from ledger.store.private import Private, encoded
from projections.core.wording import Wording
from projections.core.wording.errors import error_for
from projections.hosting.wording import ENGLISH

J = TypeVar("J", bound=JournalState, covariant=True)
R = TypeVar("R")

FOLDER = "journal"
_FILE_NUMBER = re.compile(rf"{FOLDER}/([0-9]{{6,}})\.(?:json|lost)")
_SNAPSHOT_KEY = "journal"
_TRIAL_FILE = f"{FOLDER}/.trial"
_TRIAL_BYTES = 100_000
# For fewer new files than this, folding them again is quicker than writing a snapshot.
_FILES_PER_SNAPSHOT = 10
_MOST_MAILS_LISTED = 10


class Step(Struct, Generic[R]):
    """The records that were written to the journal together.

    `commits` is the number of commits that the log had then, and `seal` is that of the last.
    """

    time: datetime
    commits: int
    seal: str
    records: list[R]


@dataclass(frozen=True)
class JournalKind(Generic[J]):
    """What a game adds to the journal: its type of state, and the union of its record types.

    `summary_of` returns what the fold needs to know of a commit.
    """

    state: type[J]
    records: Any
    summary_of: Callable[[Commit], CommitSummary]


def file_name(number: int) -> str:
    return f"{FOLDER}/{number:06d}.json"


def _lost_name(number: int) -> str:
    """Returns the name of the marker by which the game master gives up a journal file as lost."""
    return f"{FOLDER}/{number:06d}.lost"


def has_file(private: Private, number: int) -> bool:
    """Tells whether the file with that number is there, or was given up as lost."""
    return private.has(file_name(number)) or private.has(_lost_name(number))


def file_numbers(private: Private) -> list[int]:
    """Returns the numbers of the journal's files, in order, the lost ones among them.

    Other files, such as a sync tool's conflict copies, are no part of the journal.
    """
    numbers = set()
    for name in private.names_in(FOLDER):
        if match := _FILE_NUMBER.fullmatch(name):
            numbers.add(int(match[1]))
    return sorted(numbers)


def read_steps(private: Private, number: int, records: Any = msgspec.Raw) -> list[Step[Any]]:
    """Returns the steps in one file. A file that was given up as lost has none.

    `records` is the union of a game's records. Without it, they are left undecoded.
    """
    try:
        return private.read(file_name(number), Step[records])
    except DamagedFileError as error:
        error.remedied_by("journal_file", lost=str(private.root / _lost_name(number)))
        raise


def written_at(private: Private, number: int) -> datetime | None:
    """Returns when the journal's file with that number was written, or None if it has no steps.

    Two copies of a campaign can have different files of one number. This time tells them apart.
    """
    steps = read_steps(private, number)
    return steps[-1].time if steps else None


def has_seen_a_commit(private: Private) -> bool:
    """Tells whether any step of the journal was written when the log already had a commit.

    If none was, the journal is only left over from a failed attempt to start a campaign.
    """
    for number in file_numbers(private):
        if any(step.commits for step in read_steps(private, number)):
            return True
    return False


def _gap_at(private: Private, number: int) -> PitbookError:
    """Returns the error about a file that is missing though later ones are there."""
    path = str(private.root / file_name(number))
    error = DamagedFileError(path, path, "journal_gap")
    return error.remedied_by("journal_gap", lost=str(private.root / _lost_name(number)))


class Journal(Generic[J]):
    """The journal of one campaign. `state` is the fold of `commits` and of its own files.

    Without `private`, nothing is folded, and the state is empty. With `afresh`, the fold does not
    start from a cached snapshot.
    """

    def __init__(
        self,
        kind: JournalKind[J],
        private: Private | None,
        commits: Sequence[Commit],
        *,
        afresh: bool = False,
    ) -> None:
        self.kind = kind
        self.private = private
        self._commits = list(commits)
        self.state = kind.state()
        self._files_in_snapshot = 0
        self._commits_in_snapshot = 0
        if private:
            self._fold(private, afresh=afresh)

    def _fold(self, private: Private, *, afresh: bool) -> None:
        """Builds `state` from the journal's files and the log, and from a snapshot if there is one.

        Raises if a file is missing though a later one is there.
        """
        snapshot = None if afresh else self._snapshot(private)
        if snapshot:
            self.state = snapshot
            self._files_in_snapshot = snapshot.position.files
            self._commits_in_snapshot = snapshot.position.commits
        # Listing a long journal is slow. So after a snapshot, a gap is looked for one file ahead.
        last_listed = 0 if snapshot else max(file_numbers(private), default=0)
        position = self.state.position
        while True:
            number = position.files
            # The later file is looked for first. In the other order, a writer who adds both files
            # between the two looks would make it seem that there is a gap.
            has_later_file = number < last_listed or has_file(private, number + 1)
            if has_file(private, number):
                self._fold_file(read_steps(private, number, self.kind.records))
            elif has_later_file:
                raise _gap_at(private, number)
            else:
                break
        self._fold_log_up_to(len(self._commits))
        self._keep_snapshot(private)

    def fold_log_alone(self) -> J:
        """Folds the log's commits, and returns the state. It is for a journal without `private`."""
        self._fold_log_up_to(len(self._commits))
        return self.state

    def _fold_file(self, steps: Iterable[Step[Record]]) -> None:
        """Folds the steps of the journal's next file into the state.

        Before each step, it folds the commits that the log had when that step was written.
        """
        state = self.state
        position = state.position
        position.last_written = None
        for step in steps:
            if self._log_has(step.commits, step.seal):
                self._fold_log_up_to(step.commits)
            else:
                # The step was written after a commit that this log lacks.
                position.other_logs[step.seal] = step.commits
                state.post.lacking_seal = step.seal
            for record in step.records:
                state.apply(record, Written(step.time, position.files))
            state.end_step()
            position.last_written = step.time
        position.files += 1

    def _log_has(self, commit_count: int, seal: str) -> bool:
        """Tells whether the log's first `commit_count` commits are there, and end in `seal`."""
        if commit_count == 0:
            return True
        return commit_count <= len(self._commits) and self._commits[commit_count - 1].seal == seal

    def _fold_log_up_to(self, commit_count: int) -> None:
        """Folds those of the log's first `commit_count` commits that are not folded yet."""
        position = self.state.position
        for commit in self._commits[position.commits : commit_count]:
            self.state.apply_commit(self.kind.summary_of(commit))
            position.commits = commit.number + 1
            position.seal = commit.seal

    def _snapshot(self, private: Private) -> J | None:
        """Returns the cached state, or None if there is none that fits the log and the journal.

        It fits if both have only grown since it was cached.
        """
        data = private.cache.get(_SNAPSHOT_KEY)
        if not data:
            return None
        state = msgspec.json.decode(data, type=self.kind.state)
        position = state.position
        if not self._log_has(position.commits, position.seal):
            return None
        # A commit that was missing may be back. The steps that followed it must be folded anew.
        if any(self._log_has(commits, seal) for seal, commits in position.other_logs.items()):
            return None
        # The last file that the snapshot has folded may have been removed or replaced since.
        if position.files and written_at(private, position.files - 1) != position.last_written:
            return None
        return state

    def _keep_snapshot(self, private: Private) -> None:
        """Caches the state, if a commit or enough files have come since the last snapshot."""
        position = self.state.position
        has_new_files = position.files >= self._files_in_snapshot + _FILES_PER_SNAPSHOT
        if has_new_files or position.commits > self._commits_in_snapshot:
            private.keep_in_cache(_SNAPSHOT_KEY, msgspec.json.encode(self.state))
            self._files_in_snapshot = position.files
            self._commits_in_snapshot = position.commits

    def append(self, now: datetime, records: Sequence[Record]) -> None:
        """Writes the records as the journal's next file, and folds them into the state.

        The file is written whole or not at all. The caller holds the writers' lock.
        """
        if not records:
            return
        private = self.require_private()
        position = self.state.position
        step = Step(now, position.commits, position.seal, list(records))
        private.create(file_name(position.files), encoded([step]))
        self._fold_file([step])
        self._keep_snapshot(private)

    def require_room(self) -> None:
        """Raises `OSError` if the disk has no room for a step. A trial file finds that out."""
        private = self.require_private()
        private.store(_TRIAL_FILE, bytes(_TRIAL_BYTES))
        private.remove(_TRIAL_FILE)

    def require_private(self) -> Private:
        if self.private is None:
            missing = error_for("store.no_private")
            raise missing.remedied_by("private_folder")
        return self.private

    def is_up_to_date(self, commits: Sequence[Commit]) -> bool:
        """Tells whether nobody else has written to the log or the journal since it was folded."""
        position = self.state.position
        has_new_file = has_file(self.require_private(), position.files)
        return commits[-1].seal == position.seal and not has_new_file

    def copy_of_state(self) -> J:
        """Returns a copy of the state, on which records can be tried out without writing them."""
        return msgspec.json.decode(msgspec.json.encode(self.state), type=self.kind.state)

    def steps(self, number: int) -> list[Step[Record]]:
        """Returns the steps in the file with that number."""
        return read_steps(self.require_private(), number, self.kind.records)

    def mail(self, typed_id: str, say: Wording = ENGLISH) -> KeptMail:
        """Finds a mail of any round by its ID, or by how that begins."""
        inbox = self.state.inbox
        start = typed_id.strip().lower()
        all_ids = {*inbox.mails, *inbox.known}
        fitting_ids = sorted(mail_id for mail_id in all_ids if mail_id.startswith(start))
        if not fitting_ids or not start:
            raise say.refusal("post.mail.no_such", id=typed_id).remedied_by("inbox")
        if len(fitting_ids) > 1:
            listed_ids = fitting_ids[:_MOST_MAILS_LISTED]
            raise say.refusal("post.mail.several", id=start, mails=listed_ids)
        [mail_id] = fitting_ids
        if mail_id in inbox.mails:
            return inbox.mails[mail_id]
        return self._old_mail(mail_id)

    def all_mail(self) -> Iterator[KeptMail]:
        """Yields every mail that the journal remembers, however old, with its present status."""
        inbox = self.state.inbox
        yield from inbox.mails.values()
        for mail_id in inbox.known.keys() - inbox.mails.keys():
            yield self._old_mail(mail_id)

    def _old_mail(self, mail_id: str) -> KeptMail:
        """Reads from the journal's files a mail that is too old to be in the state."""
        known_mail = self.state.inbox.known[mail_id]
        verdicts = []
        for step in self.steps(known_mail.journal_file):
            for record in step.records:
                if isinstance(record, MailJudged) and record.mail.id == mail_id:
                    verdicts.append(record)
        return known_mail.as_it_stands(verdicts[-1].mail)
