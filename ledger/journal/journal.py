"""Reading the journal's files, folding them with the log, and appending to them."""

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
from ledger.store.private import Private, encoded
from projections.core.wording import Wording
from projections.hosting.wording import ENGLISH

J = TypeVar("J", bound=JournalState, covariant=True)
R = TypeVar("R")

FOLDER = "journal"
_FILE_NUMBER = re.compile(rf"{FOLDER}/([0-9]{{6,}})\.(?:json|lost)")
_SNAPSHOT = "journal"
_TRIAL_FILE = f"{FOLDER}/.trial"
_TRIAL_BYTES = 100_000
# So many files are quicker to fold again than a snapshot is to write.
_FILES_PER_SNAPSHOT = 10


class Step(Struct, Generic[R]):
    """All that one step did. The log then had so many `commits`, the last with this `seal`."""

    time: datetime
    commits: int
    seal: str
    records: list[R]


@dataclass(frozen=True)
class JournalKind(Generic[J]):
    """A game's state, the union of its records, and how it sums up a commit."""

    state: type[J]
    records: Any
    summary_of: Callable[[Commit], CommitSummary]


def file_name(number: int) -> str:
    return f"{FOLDER}/{number:06d}.json"


def _lost_name(number: int) -> str:
    return f"{FOLDER}/{number:06d}.lost"


def has_file(private: Private, number: int) -> bool:
    return private.has(file_name(number)) or private.has(_lost_name(number))


def file_numbers(private: Private) -> list[int]:
    """Other files, such as a sync tool's conflict copies, are no part of the journal."""
    matches = map(_FILE_NUMBER.fullmatch, private.names_in(FOLDER))
    return sorted({int(match[1]) for match in matches if match})


def read_steps(private: Private, number: int, records: Any = msgspec.Raw) -> list[Step[Any]]:
    """A file that the game master has given up as lost has none."""
    try:
        return private.read(file_name(number), Step[records])
    except PitbookError as error:
        if error.remedy:
            error.remedied_by("journal_file", lost=str(private.root / _lost_name(number)))
        raise


def written_at(private: Private, number: int) -> datetime | None:
    """The time of a file, which tells it from another copy's file of that number."""
    steps = read_steps(private, number)
    return steps[-1].time if steps else None


def has_seen_a_commit(private: Private) -> bool:
    """Whether it is the journal of a campaign that was started, and not of an attempt."""
    steps = (step for number in file_numbers(private) for step in read_steps(private, number))
    return any(step.commits for step in steps)


class Journal(Generic[J]):
    """`state` is the fold of `commits` and of all the files. Without `private`, it is empty."""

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
        snapshot = None if afresh else self._snapshot(private)
        if snapshot:
            self.state = snapshot
            self._files_in_snapshot = snapshot.position.files
            self._commits_in_snapshot = snapshot.position.commits
        # Listing takes as long as the journal is, so after a snapshot only the next are asked for.
        last_listed = 0 if snapshot else max(file_numbers(private), default=0)
        position = self.state.position
        while True:
            has_later = position.files < last_listed or has_file(private, position.files + 1)
            if has_file(private, position.files):
                self._apply(read_steps(private, position.files, self.kind.records))
            elif has_later:
                missing = private.root / file_name(position.files)
                lost = private.root / _lost_name(position.files)
                error = PitbookError(f"{missing} is missing, though later files are there.")
                raise error.remedied_by("journal_gap", lost=str(lost))
            else:
                break
        self._reach(len(self._commits))
        self._keep_snapshot(private)

    def fold_log_alone(self) -> J:
        """For a journal without `private`: gives the state that the log would lead to by itself."""
        self._reach(len(self._commits))
        return self.state

    def _apply(self, steps: Iterable[Step[Record]]) -> None:
        """Folds one file."""
        state = self.state
        position = state.position
        position.last_written = None
        for step in steps:
            if self._log_has(step.commits, step.seal):
                self._reach(step.commits)
            else:
                position.other_logs[step.seal] = step.commits
                state.post.lacking_seal = step.seal
            for record in step.records:
                state.apply(record, Written(step.time, position.files))
            state.end_step()
            position.last_written = step.time
        position.files += 1

    def _log_has(self, commits: int, seal: str) -> bool:
        return commits == 0 or (
            commits <= len(self._commits) and self._commits[commits - 1].seal == seal
        )

    def _reach(self, commits: int) -> None:
        """Folds the log up to that length."""
        position = self.state.position
        for commit in self._commits[position.commits : commits]:
            self.state.apply_commit(self.kind.summary_of(commit))
            position.commits = commit.number + 1
            position.seal = commit.seal

    def _snapshot(self, private: Private) -> J | None:
        """The cached state, if the log and the journal have only grown since."""
        data = private.cache.get(_SNAPSHOT)
        if not data:
            return None
        state = msgspec.json.decode(data, type=self.kind.state)
        position = state.position
        if not self._log_has(position.commits, position.seal):
            return None
        if any(self._log_has(commits, seal) for seal, commits in position.other_logs.items()):
            return None
        if position.files and written_at(private, position.files - 1) != position.last_written:
            return None
        return state

    def _keep_snapshot(self, private: Private) -> None:
        position = self.state.position
        has_new_files = position.files >= self._files_in_snapshot + _FILES_PER_SNAPSHOT
        if has_new_files or position.commits > self._commits_in_snapshot:
            private.keep_in_cache(_SNAPSHOT, msgspec.json.encode(self.state))
            self._files_in_snapshot = position.files
            self._commits_in_snapshot = position.commits

    def append(self, now: datetime, records: Sequence[Record]) -> None:
        """Writes one step, whole or not at all. The caller holds the writers' lock."""
        if not records:
            return
        private = self.require_private()
        position = self.state.position
        step = Step(now, position.commits, position.seal, list(records))
        private.create(file_name(position.files), encoded([step]))
        self._apply([step])
        self._keep_snapshot(private)

    def require_room(self) -> None:
        """Raises `OSError` unless a step could be written now."""
        private = self.require_private()
        private.store(_TRIAL_FILE, bytes(_TRIAL_BYTES))
        private.remove(_TRIAL_FILE)

    def require_private(self) -> Private:
        if self.private is None:
            missing = PitbookError("This copy of the campaign has no private/.")
            raise missing.remedied_by("private_folder")
        return self.private

    def is_up_to_date(self, commits: Sequence[Commit]) -> bool:
        """Whether nobody else has written to the log or the journal since it was folded."""
        position = self.state.position
        has_new_file = has_file(self.require_private(), position.files)
        return commits[-1].seal == position.seal and not has_new_file

    def copy_of_state(self) -> J:
        """For trying out records without writing them."""
        return msgspec.json.decode(msgspec.json.encode(self.state), type=self.kind.state)

    def steps(self, number: int) -> list[Step[Record]]:
        return read_steps(self.require_private(), number, self.kind.records)

    def mail(self, typed_id: str, say: Wording = ENGLISH) -> KeptMail:
        """Finds a mail of any round by its ID, or by how that begins."""
        inbox = self.state.inbox
        start = typed_id.strip().lower()
        found = sorted(key for key in {*inbox.mails, *inbox.known} if key.startswith(start))
        if not found or not start:
            raise PitbookError(say("post.mail.no_such", id=typed_id))
        if len(found) > 1:
            raise PitbookError(say("post.mail.several", id=start, mails=found[:10]))
        [mail_id] = found
        if mail_id in inbox.mails:
            return inbox.mails[mail_id]
        *_, latest = self._verdicts_on(mail_id)
        return inbox.known[mail_id].as_it_stands(latest)

    def _verdicts_on(self, mail_id: str) -> Iterator[KeptMail]:
        for step in self.steps(self.state.inbox.known[mail_id].journal_file):
            for record in step.records:
                if isinstance(record, MailJudged) and record.mail.id == mail_id:
                    yield record.mail
