"""The chain of commits in log/."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime

import msgspec
from msgspec.structs import replace

from ledger.store import commits, disk
from ledger.store.cache import Cache
from ledger.store.commits import Commit, Header, Span
from ledger.store.damage import DamagedCommitError
from ledger.store.folder import Folder
from ledger.store.source import CommitSource, Stamp
from projections.core.wording.errors import error_for

_COMMIT_NAME = re.compile(r"([0-9]{6}|[1-9][0-9]{6,})\.jsonl")
_COMMIT_NUMBERS = re.compile(f"/{_COMMIT_NAME.pattern}(?=/)")
_INDEX_KEY = "index"
# The index is saved when its unsaved commits are more than one in this many.
_ONE_UNSAVED_IN = 250
# With `only_recent`, so many of the last commits are still checked.
_RECENT = 500

# Each commit that was checked, with the stamp that its file then had. It is kept in the cache.
Index = list[tuple[Stamp, Commit]]


def is_commit_name(name: str) -> bool:
    return _COMMIT_NAME.fullmatch(name) is not None


class Log:
    """A campaign's commits. `commits` is empty until `refresh` has checked them."""

    def __init__(self, source: CommitSource, cache: Cache) -> None:
        self.source = source
        self.cache = cache
        self.commits: list[Commit] = []
        self._index: Index = []
        if cached_index := cache.get(_INDEX_KEY):
            self._index = msgspec.msgpack.decode(cached_index, type=Index)
        self._unsaved_commits = 0

    def numbers(self) -> list[int]:
        """Returns the numbers of the commit files that are there, in order."""
        # One search of the joined names is quicker than one for each name. No name has a slash.
        all_names = f"/{'/'.join(self.source.file_names())}/"
        return sorted(map(int, _COMMIT_NUMBERS.findall(all_names)))

    def is_empty(self) -> bool:
        # If the first commit can be opened, there is no need to list thousands of files.
        with suppress(OSError, KeyError):
            self.source.read(0, length=0)
            return False
        return not self.numbers()

    def has_grown(self) -> bool:
        """Tells whether the log has a commit beyond `commits`. It only looks for the next file."""
        try:
            self.source.read(len(self.commits), length=0)
        except (FileNotFoundError, KeyError):
            return False
        return True

    def strays(self) -> list[str]:
        """Returns the files in log/ that are no commits, such as a sync tool's conflict copies."""
        visible_names = [name for name in self.source.file_names() if not name.startswith(".")]
        return sorted(name for name in visible_names if not is_commit_name(name))

    def refresh(self, *, only_recent: bool = False) -> None:
        """Checks the commit files and their chain of seals, and brings `commits` up to date.

        If it raises `LogError`, `commits` has those before the faulty one. With `only_recent`,
        older commits that were sound before are not checked again, and need only be there.
        """
        numbers = self.numbers()
        index = self._old_part_of_index(numbers) if only_recent else []
        previous_seal = None
        if index:
            _, last_old_commit = index[-1]
            previous_seal = last_old_commit.seal
        try:
            for number in range(len(index), len(numbers)):
                if numbers[number] != number:
                    raise commits.damaged_commit(number, "missing")
                stamp = self.source.stamp(number)
                commit = self._checked_commit(number, stamp)
                if commit.header.previous != previous_seal:
                    raise _broken_chain(commit, previous_seal)
                index.append((stamp, commit))
                previous_seal = commit.seal
        finally:
            self._index = index
            self.commits = [commit for _, commit in index]
            self._save_index()

    def _old_part_of_index(self, numbers: list[int]) -> Index:
        """Returns the index without its most recent commits. That part need not be checked again.

        `numbers` are those of the commit files that are there, in order. If they show that an old
        file is missing, the result is empty.
        """
        old_count = max(0, len(self._index) - _RECENT)
        # The numbers count up from 0, so one equals its position only if none is missing before it.
        has_no_gap = old_count < len(numbers) and numbers[old_count] == old_count
        return self._index[:old_count] if has_no_gap else []

    def _checked_commit(self, number: int, stamp: Stamp) -> Commit:
        """Takes a commit from the index if its file is unchanged, and otherwise checks the file."""
        if number < len(self._index):
            indexed_stamp, commit = self._index[number]
            if indexed_stamp == stamp:
                return commit
        commit = commits.inspect(number, self.source.read(number))
        self._unsaved_commits += 1
        return commit

    def read(self, commit: Commit, span: Span) -> bytes:
        return self.source.read(commit.number, span.start, span.end - span.start)

    def first_line(self, commit: Commit) -> bytes:
        """Returns the line of a commit's file that holds its header."""
        return self.source.read(commit.number, 0, commit.spans[0].start)

    def next_header(
        self,
        now: datetime,
        game: str,
        labels: Sequence[str],
        retracts: Mapping[str, str] | None = None,
    ) -> Header:
        """Returns the header for the next commit, which holds the rounds with these labels.

        In a table game, a round can be an undo. `retracts` has the label of each such round, with
        that of the round that it undoes.
        """
        previous_seal = self.commits[-1].seal if self.commits else None
        time = now.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        header = Header(commits.FORMAT, len(self.commits), previous_seal, time, game, tuple(labels))
        if not retracts:
            return header
        # The log's format has one field for a commit of one round, and another for several.
        if len(labels) == 1:
            return replace(header, retracts=retracts[labels[0]])
        return replace(header, undoes=dict(retracts))

    def write(
        self,
        folder: Folder,
        header: Header,
        rounds: Sequence[bytes],
        prepare: Callable[[str], None] | None = None,
    ) -> Commit:
        """Writes the next commit into `folder`, which must be where this log is read from.

        The caller holds the folder's lock, and has refreshed since taking it. `prepare` is told the
        commit's seal just before the commit is written.
        """
        number = header.number
        data, commit = commits.seal_up(header, rounds)
        if prepare:
            prepare(commit.seal)
        try:
            # A crash could leave the temporary file behind, and that would give away a round which
            # is still open. So it lies in private/, and not in log/, which players get.
            disk.create_file(folder.log / commits.file_name(number), data, drafts=folder.private)
        except FileExistsError as error:
            raise error_for("store.overtaken", commit=number).remedied_by("status") from error
        self._index.append((self.source.stamp(number), commit))
        self.commits.append(commit)
        self._unsaved_commits += 1
        self._save_index()
        return commit

    def _save_index(self) -> None:
        """Puts the index of checked commits into the cache, if enough of it is new.

        A long index is not worth writing after each commit. Whoever loads it simply checks again
        the few commits that it lacks.
        """
        if self._unsaved_commits > len(self._index) // _ONE_UNSAVED_IN:
            self.cache.put(_INDEX_KEY, msgspec.msgpack.encode(self._index))
            self._unsaved_commits = 0


def _broken_chain(commit: Commit, previous_seal: str | None) -> DamagedCommitError:
    """Returns the error about a commit whose header misstates the seal of the commit before it."""
    return DamagedCommitError(
        commits.path_of(commit.number),
        f"commit {commit.number}",
        "commit.broken_chain",
        previous=commit.number - 1,
        expected=str(previous_seal),
        found=str(commit.header.previous),
    )
