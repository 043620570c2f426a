"""Trying sheets out. It stores nothing, and the log is all that it needs."""

from collections.abc import Iterable

from ledger.campaign.inputs import FileLike, one_or_several, submissions
from ledger.campaign.opened import OpenedLog, reads
from ledger.core.progress import ProgressLike, as_progress
from projections.core.report import Report


class Trying(OpenedLog):
    @reads
    def check(self, *paths: FileLike) -> Report:
        """Says what sheets would do, and stores nothing. Not `ok` if a line would be rejected."""
        from ledger.turbo2000.desk.trials import check

        return check(self._desk("check"), submissions(paths))

    @reads
    def odds(self, path: FileLike, *, lang: str | None = None) -> Report:
        """Returns the exact chances of each entry in a file, for every boost and daring too."""
        from ledger.turbo2000.desk.trials import odds

        return odds(self._desk("odds"), submissions([path]), self._history.wording(lang))

    @reads
    def practice(
        self,
        path: FileLike,
        other: FileLike | None = None,
        *,
        runs: int = 1000,
        rivals: Iterable[FileLike] = (),
        lang: str | None = None,
        progress: ProgressLike = None,
    ) -> Report:
        """Races a file's entries many times, with throwaway dice.

        If `other` is given, its entries are raced with the same dice, for comparison. `rivals` are
        sheets of other teams. A team that has none among them races with its latest entries.
        """
        from ledger.turbo2000.desk.trials import practice

        plans = [submissions([plan]) for plan in (path, other) if plan is not None]
        rival_files = one_or_several(rivals)
        rival_sheets = submissions(rival_files) if rival_files else None
        desk = self._desk("practice", lang, log_only=True)
        return practice(desk, plans, rival_sheets, runs, as_progress(progress))
