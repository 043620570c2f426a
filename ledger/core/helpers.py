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
    """A helper could not start, or has crashed. Whoever needs its result must do its work."""


def processes_for(work: int, least_share: int) -> int:
    """Returns how many processes should do the work, if each is to get at least `least_share`."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return max(1, min(cores or 1, _MOST_PROCESSES, work // least_share))


def shares(weights: Sequence[int], least_share: int) -> list[range]:
    """Divides a list of tasks into one run of indexes for each process.

    The runs take about equally long. The first is for the calling process, and is longer by
    `least_share`, since that much work can be done while a helper starts.
    """
    processes = processes_for(sum(weights), least_share)
    running_totals = list(accumulate(weights))
    shared_work = sum(weights) - least_share
    runs = []
    start = 0
    for number in range(1, processes + 1):
        end = bisect(running_totals, least_share + shared_work * number // processes)
        if end > start:
            runs.append(range(start, end))
        start = end
    return runs or [range(0)]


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
            # `communicate` must not touch the pipe once it is closed.
            self._process.stdin = None
            if pipe:
                with pipe:
                    pipe.write(job)

    def result(self, while_waiting: Callable[[], object] | None = None) -> T:
        """Waits for what the function returns, or raises `HelperFailedError`.

        It calls `while_waiting` several times a second, which can end the wait by raising.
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
    """Starts a helper for each job, which is a tuple of arguments, and ends them all afterwards."""
    with ExitStack() as stack:
        yield [stack.enter_context(closing(Helper(function, arguments))) for arguments in jobs]
