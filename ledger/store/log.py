"""The chain of commits in log/."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime

import msgspec
from msgspec.structs import replace

from events.errors import LogError, PitbookError
from ledger.store import commits, disk
from ledger.store.cache import Cache
from ledger.store.commits import RESTORE_HINT, Commit, Header, Span
from ledger.store.folder import Folder
from ledger.store.source import CommitSource, Stamp

_COMMIT_NAME = re.compile(r"([0-9]{6}|[1-9][0-9]{6,})\.jsonl")
_COMMIT_NUMBERS = re.compile(f"/{_COMMIT_NAME.pattern}(?=/)")
_INDEX, _SAVED_EVERY, _RECENT = "index", 250, 500

Index = list[tuple[Stamp, Commit]]


def is_commit_name(name: str) -> bool:
    return _COMMIT_NAME.fullmatch(name) is not None


class Log:
    def __init__(self, source: CommitSource, cache: Cache) -> None:
        self.source = source
        self.cache = cache
        self.commits: list[Commit] = []
        remembered = cache.get(_INDEX)
        self._index: Index = msgspec.msgpack.decode(remembered, type=Index) if remembered else []
        self._unsaved = 0

    def numbers(self) -> list[int]:
        # No file's name has a slash, and one search is quicker than thousands.
        return sorted(map(int, _COMMIT_NUMBERS.findall(f"/{'/'.join(self.source.file_names())}/")))

    def is_empty(self) -> bool:
        # Asking for the first spares listing thousands.
        with suppress(OSError, KeyError):
            self.source.read(0, 0, 0)
            return False
        return not self.numbers()

    def has_grown(self) -> bool:
        """Whether a commit has come since the last `refresh`. It asks for that one file alone."""
        with suppress(FileNotFoundError, KeyError):
            self.source.read(len(self.commits), 0, 0)
            return True
        return False

    def strays(self) -> list[str]:
        """The files in log/ that are no commits, such as a sync tool's conflict copies."""
        names = self.source.file_names()
        return sorted(name for name in names if not is_commit_name(name) and name[0] != ".")

    def refresh(self, *, only_recent: bool = False) -> None:
        """Brings `commits` up to date. On a LogError, it has those that are sound.

        With `only_recent`, older commits that were sound before need only be there.
        """
        numbers, trusted = self.numbers(), max(0, len(self._index) - _RECENT) * only_recent
        is_whole = numbers[trusted : trusted + 1] == [trusted]
        index = self._index[:trusted] if is_whole else []
        try:
            for number, found in enumerate(numbers[len(index) :], len(index)):
                index.append(self._checked(number, found, index[-1][1].seal if index else None))
        finally:
            self._remember(index)

    def _checked(self, number: int, found: int, previous: str | None) -> tuple[Stamp, Commit]:
        if found != number:
            raise LogError(
                f"commit {number} (log/{commits.file_name(number)}) is missing, though later "
                f"ones are there. {RESTORE_HINT}"
            )
        stamp = self.source.stamp(number)
        if number < len(self._index) and self._index[number][0] == stamp:
            commit = self._index[number][1]
        else:
            commit = commits.inspect(number, self.source.read(number))
            self._unsaved += 1
        if commit.header.previous != previous:
            raise LogError(
                f"commit {number} does not follow commit {number - 1}: expected the previous "
                f"seal {previous}, found {commit.header.previous}. One of the two was "
                f"rewritten, or belongs to another copy of the campaign. {RESTORE_HINT}"
            )
        return stamp, commit

    def read(self, commit: Commit, span: Span) -> bytes:
        return self.source.read(commit.number, span.start, span.end - span.start)

    def first_line(self, commit: Commit) -> bytes:
        return self.source.read(commit.number, 0, commit.spans[0].start)

    def append(
        self,
        folder: Folder,
        now: datetime,
        game: str,
        labels: Sequence[str],
        rounds: Sequence[bytes],
        retracts: Mapping[str, str] | None = None,
        *,
        prepare: Callable[[str], None] | None = None,
    ) -> Commit:
        """`folder` is the source. The caller holds its lock, and has refreshed since taking it.

        `prepare` is told the commit's seal just before the commit is written.
        """
        number, previous = len(self.commits), self.commits[-1].seal if self.commits else None
        time = now.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        header = Header(commits.FORMAT, number, previous, time, game, tuple(labels))
        if retracts and len(labels) == 1:
            header = replace(header, retracts=retracts[labels[0]])
        elif retracts:
            header = replace(header, undoes=dict(retracts))
        data, commit = commits.seal_up(header, rounds)
        if prepare:
            prepare(commit.seal)
        try:
            # A draft that a crash leaves behind shows an open round, so it isn't put in log/.
            disk.create_file(folder.log / commits.file_name(number), data, drafts=folder.private)
        except FileExistsError as error:
            raise PitbookError(
                f"Another writer has just added commit {number}, so this command wrote nothing."
            ).remedied_by("status") from error
        self._index.append((self.source.stamp(number), commit))
        self.commits.append(commit)
        self._unsaved += 1
        self._save_index()
        return commit

    def _remember(self, index: Index) -> None:
        self._index, self.commits = index, [commit for _, commit in index]
        self._save_index()

    def _save_index(self) -> None:
        """A long one is not worth writing for each action. A reader adds what it lacks."""
        if self._unsaved > len(self._index) // _SAVED_EVERY:
            self.cache.put(_INDEX, msgspec.msgpack.encode(self._index))
            self._unsaved = 0
