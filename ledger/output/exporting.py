"""Writes a campaign's data into a folder, for other tools. Knows no game."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path

import duckdb

from events.errors import PitbookError
from ledger.core.history import History
from ledger.core.mail_game import MailGame
from ledger.core.progress import Progress
from ledger.output.database import Warehouse
from ledger.output.own_files import OwnFile, OwnFiles
from projections.core.fold import S
from projections.core.plays import Play
from projections.warehouse.export import tables_in, write_csv, write_parquet

_WRITERS = {"parquet": write_parquet, "csv": write_csv}


def export_tables(history: History[S], folder: Path, style: str, progress: Progress) -> list[Path]:
    if style not in _WRITERS:
        raise PitbookError(f"There is no format {style!r}. Choose parquet, csv or beancount.")

    def write_tables(database: duckdb.DuckDBPyConnection) -> list[Path]:
        writers = {
            f"{name}.{style}": partial(_WRITERS[style], database, table)
            for name, table in tables_in(database).items()
        }
        return _write(folder, writers, progress)

    with closing(Warehouse(history, progress)) as warehouse:
        return warehouse.use(lambda database: database.run(write_tables), confined=False)


def _write(
    folder: Path, writers: Mapping[str, Callable[[Path], None]], progress: Progress
) -> list[Path]:
    """An export in another format stays."""
    files = [OwnFile(name, write) for name, write in writers.items()]
    OwnFiles(folder, "export").write(files, lambda _: False, partial(progress.report, "exporting"))
    return [folder / name for name in writers]


def export_journal(
    game: MailGame[S], history: History[S], folder: Path, progress: Progress
) -> list[Path]:
    def rounds() -> Iterator[tuple[Play, S]]:
        for done, ref in enumerate(history.in_force.values(), 1):
            yield history.play(ref), history.state_after(ref)
            progress.report("exporting", done, len(history.in_force))

    def write(path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(game.reports.beancount(history.state().name, rounds()))

    return _write(folder, {"campaign.beancount": write}, Progress())
