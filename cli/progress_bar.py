"""Shows how far a long operation has got."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import rich.progress

    from ledger import Progress


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    """Gives the `Progress` for an operation. It shows as a bar on a terminal, and not on a pipe."""
    from ledger import Progress

    if not sys.stderr.isatty():
        yield Progress()
        return
    with closing(_Bar()) as bar:
        yield Progress(bar.show)


class _Bar:
    """A bar that has the name of the operation's stage beside it.

    It appears only with the first report, since most queries have nothing to wait for.
    """

    def __init__(self) -> None:
        self._display: rich.progress.Progress | None = None
        self._stage = ""

    def show(self, progress: "Progress") -> None:
        """Draws the bar for this progress. Each new stage of the operation gets a new bar."""
        if self._display is None:
            self._display = _new_display()
            self._display.start()
        # Without a total, the bar only shows that work is going on.
        total = progress.total if progress.total else None
        if progress.stage != self._stage:
            self._stage = progress.stage
            for finished_task in self._display.task_ids:
                self._display.remove_task(finished_task)
            self._display.add_task(progress.title(), total=total)
        [task] = self._display.task_ids
        self._display.update(task, completed=progress.done, total=total)

    def close(self) -> None:
        """Takes the bar off the screen."""
        if self._display is not None:
            self._display.stop()


def _new_display() -> "rich.progress.Progress":
    import rich.console
    import rich.progress

    console = rich.console.Console(stderr=True)
    return rich.progress.Progress(console=console, transient=True, redirect_stdout=False)
