"""Writes a campaign's data into a folder, for other tools. Knows no game."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import duckdb

from ledger.core.history import History
from ledger.core.mail_game import MailGame
from ledger.core.progress import Progress
from ledger.output.database import Warehouse
from ledger.output.output_folder import OutputFile, OutputFolder
from projections.core.fold import S
from projections.core.plays import Play
from projections.core.wording.errors import error_for
from projections.warehouse.export import tables_in, write_csv, write_parquet

_WRITERS = {"parquet": write_parquet, "csv": write_csv}


def export_tables(history: History[S], folder: Path, format: str, progress: Progress) -> list[Path]:
    """Writes a file for each view and each table of events, and returns their paths."""
    if format not in _WRITERS:
        raise error_for("output.no_such_format", format=repr(format))
    write_table = _WRITERS[format]

    def write_tables(connection: duckdb.DuckDBPyConnection) -> list[Path]:
        files = [
            OutputFile(f"{name}.{format}", partial(write_table, connection, table))
            for name, table in tables_in(connection).items()
        ]
        return _write_export(folder, files, partial(progress.report, "exporting"))

    with closing(Warehouse(history, progress)) as warehouse:
        return warehouse.use(lambda database: database.run(write_tables), confined=False)


def export_beancount(
    game: MailGame[S], history: History[S], folder: Path, progress: Progress
) -> list[Path]:
    """Writes every payment into one file for Beancount, and returns its path in a list."""

    def rounds() -> Iterator[tuple[Play, S]]:
        for done, ref in enumerate(history.in_force.values(), 1):
            yield history.play(ref), history.state_after(ref)
            progress.report("exporting", done, len(history.in_force))

    def write(path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(game.reports.beancount(history.state().name, rounds()))

    return _write_export(folder, [OutputFile("campaign.beancount", write)])


def _write_export(
    folder: Path, files: Sequence[OutputFile], report: Callable[[int, int], None] | None = None
) -> list[Path]:
    """Writes the files, and returns their paths. An earlier export in another format stays."""
    OutputFolder(folder, "export").update(files, is_obsolete=lambda _: False, report=report)
    return [folder / file.name for file in files]
