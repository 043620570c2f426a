"""Shares work with other processes, one for each spare core.

It does not use `multiprocessing`, which runs a user's script again on Windows and macOS unless
that script has a guard.
"""

import os
import pickle
import sys
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import accumulate
from typing import Any, Generic, TypeVar

T = TypeVar("T")

_MOST_PROCESSES = 4
_SECONDS_PER_WAIT = 0.1
# Reads a function and its arguments from its input, and writes the result to its output.
_HELPER_PROGRAM = """
import gc, os, pickle, sys
gc.set_threshold(50_000)
sys.path[:] = pickle.load(sys.stdin.buffer)
function, arguments = pickle.load(sys.stdin.buffer)
pickle.dump(function(*arguments), sys.stdout.buffer)
sys.stdout.buffer.flush()
os._exit(0)
"""


class HelperFailedError(Exception):
    """A helper process could not start, or has crashed. The caller must do its work instead."""


def processes_for(work: int, least_share: int) -> int:
    """Returns how many processes should do the work, if each is to get at least `least_share`."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return max(1, min(cores or 1, _MOST_PROCESSES, work // least_share))


def shares(weights: Sequence[int], least_share: int) -> list[range]:
    """Divides a list of tasks among processes, and returns a range of indexes for each.

    `weights` says how much work each task is. `least_share` is the least work for which it pays to
    start a helper process.
    The first range is for the calling process. It has `least_share` more work than the others,
    since that much can be done while a helper process starts. So all end at about the same time.
    """
    processes = processes_for(sum(weights), least_share)
    running_totals = list(accumulate(weights))
    shared_work = sum(weights) - least_share
    ranges = []
    start = 0
    for number in range(1, processes + 1):
        end = bisect(running_totals, least_share + shared_work * number // processes)
        if end > start:
            ranges.append(range(start, end))
        start = end
    return ranges or [range(0)]


class Helper(Generic[T]):
    """A process that calls one function. It starts at once."""

    def __init__(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> None:
        from subprocess import DEVNULL, PIPE, Popen

        job = pickle.dumps(sys.path) + pickle.dumps((function, arguments))
        # -P keeps a campaign's folder, which may come from anybody, off the path for imports.
        command = [sys.executable, "-P", "-c", _HELPER_PROGRAM]
        self._process: Popen[bytes] | None = None
        # If it cannot start or take its job, `result` says so.
        with suppress(OSError):
            self._process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
            pipe = self._process.stdin
            # `result` calls `communicate`, which would fail on the pipe once that is closed.
            self._process.stdin = None
            if pipe:
                with pipe:
                    pipe.write(job)

    def result(self, while_waiting: Callable[[], object] | None = None) -> T:
        """Waits for the process, and returns its function's result or raises `HelperFailedError`.

        Meanwhile it calls `while_waiting` several times a second, which can raise to end the wait.
        """
        from subprocess import TimeoutExpired

        if self._process is None:
            raise HelperFailedError
        output = None
        while output is None:
            with suppress(TimeoutExpired):
                output, _ = self._process.communicate(timeout=_SECONDS_PER_WAIT)
            if while_waiting:
                while_waiting()
        if self._process.returncode != 0:
            raise HelperFailedError
        result: T = pickle.loads(output)
        return result

    def close(self) -> None:
        """Ends the process, whether or not it has finished."""
        if self._process:
            with self._process:
                self._process.kill()


@contextmanager
def running_helpers(
    function: Callable[..., T], jobs: Sequence[tuple[Any, ...]]
) -> Iterator[list[Helper[T]]]:
    """Starts a helper process for each job, and ends them all when the `with` block ends.

    A job is a tuple of arguments for `function`.
    """
    with ExitStack() as stack:
        yield [stack.enter_context(closing(Helper(function, arguments))) for arguments in jobs]
