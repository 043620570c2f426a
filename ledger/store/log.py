"""The chain of commits in log/."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

import msgspec
from msgspec.structs import replace

from events.errors import LogError, PitbookError
from ledger.store import commits, disk
from ledger.store.cache import Cache
from ledger.store.commits import RESTORE_HINT, Commit, Header, Span
from ledger.store.folder import Folder
from ledger.store.source import CommitSource, Stamp

_COMMIT_NAME = re.compile(r"(?:[0-9]{6}|[1-9][0-9]{6,})\.jsonl")
_INDEX, _SHORT_INDEX = "index", 250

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

    def numbers(self) -> list[int]:
        names = filter(is_commit_name, self.source.file_names())
        return sorted(int(name.partition(".")[0]) for name in names)

    def strays(self) -> list[str]:
        """The files in log/ that are no commits, such as a sync tool's conflict copies."""
        names = self.source.file_names()
        return sorted(name for name in names if not is_commit_name(name) and name[0] != ".")

    def refresh(self) -> None:
        """Brings `commits` up to date. On a LogError, it has those that are sound."""
        index: Index = []
        try:
            for number, found in enumerate(self.numbers()):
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
    ) -> Commit:
        """`folder` is the source. The caller holds its lock, and has refreshed since taking it."""
        number, previous = len(self.commits), self.commits[-1].seal if self.commits else None
        time = now.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        header = Header(commits.FORMAT, number, previous, time, game, tuple(labels))
        if retracts and len(labels) == 1:
            header = replace(header, retracts=retracts[labels[0]])
        elif retracts:
            header = replace(header, undoes=dict(retracts))
        data, commit = commits.seal_up(header, rounds)
        try:
            # A draft that a crash leaves behind shows an open round, so it isn't put in log/.
            disk.create_file(folder.log / commits.file_name(number), data, drafts=folder.private)
        except FileExistsError as error:
            raise PitbookError(
                f"Another writer has just added commit {number}, so this command wrote nothing."
            ).remedied_by("status") from error
        self._index.append((self.source.stamp(number), commit))
        self.commits.append(commit)
        # A long index is not worth writing for each action. A reader adds what it lacks.
        if number < _SHORT_INDEX or number % _SHORT_INDEX == 0:
            self.cache.put(_INDEX, msgspec.msgpack.encode(self._index))
        return commit

    def _remember(self, index: Index) -> None:
        if index and index != self._index:
            self.cache.put(_INDEX, msgspec.msgpack.encode(index))
        self._index = index
        self.commits = [commit for _, commit in index]
