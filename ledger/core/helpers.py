"""Work that divides is shared with other processes, one for each spare core.

`multiprocessing` would run a user's script again on Windows and macOS, unless it has a guard.
"""

import os
import pickle
import sys
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import accumulate
from typing import Any, TypeVar

T = TypeVar("T")

_MOST_SHARES = 4
_HELPER = """
import gc, os, pickle, sys
gc.set_threshold(50_000)
sys.path[:] = pickle.load(sys.stdin.buffer)
function, arguments = pickle.load(sys.stdin.buffer)
pickle.dump(function(*arguments), sys.stdout.buffer)
sys.stdout.buffer.flush()
os._exit(0)
"""


def processes_for(weight: int, least: int) -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, min(cores, _MOST_SHARES, weight // least))


def shares(weights: Sequence[int], least: int) -> list[range]:
    """Runs that take about equally long. Starting a helper costs as much as `least` weighs."""
    count = processes_for(sum(weights), least)
    sums, rest = list(accumulate(weights)), sum(weights) - least
    ends = [bisect(sums, least + rest * n // count) for n in range(1, count + 1)]
    return [range(a, b) for a, b in zip([0, *ends], ends, strict=False) if a < b] or [range(0)]


@contextmanager
def helping(
    function: Callable[..., T], jobs: Sequence[tuple[Any, ...]]
) -> Iterator[list[Callable[[], T | None]]]:
    """Gives a way to wait for each result. It is None if the helper failed: do its work here."""
    with ExitStack() as running:
        yield [_started(function, arguments, running) for arguments in jobs]


def _started(
    function: Callable[..., T], arguments: tuple[Any, ...], running: ExitStack
) -> Callable[[], T | None]:
    from subprocess import DEVNULL, PIPE, Popen

    try:
        # -P keeps a campaign's folder, which may come from anybody, off the path for imports.
        command = [sys.executable, "-P", "-c", _HELPER]
        helper = running.enter_context(Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL))
    except OSError:
        return lambda: None
    running.callback(helper.kill)
    if helper.stdin:
        with suppress(OSError), helper.stdin as asking:
            asking.write(pickle.dumps(sys.path) + pickle.dumps((function, arguments)))

    def result() -> T | None:
        answer = helper.stdout.read() if helper.stdout else b""
        return None if helper.wait() else pickle.loads(answer)

    return result
