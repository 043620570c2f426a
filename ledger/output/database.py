"""Keeps the DuckDB file in cache/ up to date with the log."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path
from typing import Generic, TypeVar

import duckdb

from events.errors import PitbookError
from ledger.core.history import History
from ledger.core.progress import Progress
from ledger.store import disk
from projections.core.fold import S
from projections.core.report import Table
from projections.warehouse.query import DamagedDatabaseError, Database

T = TypeVar("T")


class Warehouse(Generic[S]):
    """A file is named for the seal that it is loaded up to, and never changed.

    DuckDB lets nobody else open a file that is being written, so a new one is made from a copy.
    """

    def __init__(self, history: History[S], progress: Progress | None = None) -> None:
        self._history = history
        self._progress = progress or Progress()
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    def use(self, work: Callable[[Database], T], *, confined: bool = True) -> T:
        """If the file proves damaged, it is built anew and `work` is done again."""
        with ExitStack() as opened:
            return self._start(work, opened, confined=confined)

    def answer(self, query: str) -> Iterator[Table]:
        """In parts. Once the first is out, it is too late to start again."""

        def begin(database: Database) -> Iterator[Table]:
            parts = database.parts(query)
            return chain([next(parts)], parts)

        with ExitStack() as opened:
            yield from self._start(begin, opened, confined=True)

    def _start(self, work: Callable[[Database], T], opened: ExitStack, *, confined: bool) -> T:
        def attempt(*, reuse: bool) -> T:
            database = opened.enter_context(Database(self._file(reuse=reuse), confined=confined))
            self._require_loaded_up_to(database, -1)
            return work(database)

        try:
            return attempt(reuse=True)
        except DamagedDatabaseError:
            opened.close()
            return attempt(reuse=False)

    def close(self) -> None:
        if self._scratch:
            self._scratch.cleanup()

    def _require_loaded_up_to(self, database: Database, commit: int) -> None:
        if database.seal() != self._history.log.commits[commit].seal:
            raise DamagedDatabaseError("The database belongs to another log.")

    def _file(self, *, reuse: bool) -> Path:
        if not self._scratch and (folder := self._history.cache.folder()):
            with suppress(OSError, UnicodeEncodeError, duckdb.Error):
                # DuckDB takes only paths that are UTF-8.
                str(folder.resolve()).encode()
                return self._update(folder, reuse=reuse)
        # The cache is read-only, full, or out of reach.
        try:
            self._scratch = self._scratch or tempfile.TemporaryDirectory(prefix="pitbook-")
            return self._update(Path(self._scratch.name), reuse=reuse)
        except (OSError, duckdb.Error) as error:
            raise PitbookError(f"The database for SQL cannot be built: {error}") from error

    def _update(self, folder: Path, *, reuse: bool) -> Path:
        paths = [folder / f"sql-{commit.seal[:32]}.duckdb" for commit in self._history.log.commits]
        if reuse and paths[-1].exists():
            return paths[-1]
        present = set(folder.glob("sql-*.duckdb"))
        loaded = max((n for n, path in enumerate(paths) if reuse and path in present), default=-1)
        draft = disk.temporary_name(folder)
        try:
            if loaded >= 0:
                shutil.copyfile(paths[loaded], draft)
                with Database(draft) as earlier:
                    self._require_loaded_up_to(earlier, loaded)
            self._load(draft, after_commit=loaded)
            draft.replace(paths[-1])
        finally:
            for leftover in (draft, draft.with_name(f"{draft.name}.wal"), *(present - {paths[-1]})):
                with suppress(OSError):
                    leftover.unlink()
        return paths[-1]

    def _load(self, path: Path, after_commit: int) -> None:
        from projections.warehouse.load import Arrival, load
        from projections.warehouse.schema import Schema

        history, game = self._history, self._history.game
        new = [ref for ref in history.refs if ref.commit.number > after_commit]

        def arrivals() -> Iterator[Arrival]:
            for done, ref in enumerate(new):
                self._progress.report("loading", done, len(new))
                yield Arrival(history.play(ref), ref.round_no, history.read(ref))

        superseded = [ref.first_seq for ref in history.refs if history.is_superseded(ref)]
        load(
            path,
            Schema(game.sql),
            game.codec.types,
            arrivals(),
            superseded,
            history.log.commits[-1].seal,
        )
