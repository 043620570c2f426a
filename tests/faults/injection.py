"""Runs a command in a real process of its own, with a fault at one of its file operations."""

import errno
import multiprocessing
import os
import signal
import sys
from typing import NamedTuple

from ledger.campaign import clock
from tests.command_line import Pitbook
from tests.ledger.post.servers import PASSWORD

FAULTS = ("kill", "io_error", "full_disk")
_AUDITED = {"open", "os.rename", "os.link", "os.mkdir", "os.remove", "os.scandir", "os.listdir"}
_TAKING_SPACE = {"create", "write", "os.link", "os.mkdir"}


class Outcome(NamedTuple):
    """`status` is None if the process was killed. `operations` is how many it got to."""

    status: int | None
    output: str
    operations: int


def _context():
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.faults.preload"])
    return context


class _Saboteur:
    """Counts the operations on the campaign's files, and strikes at the one numbered `at`."""

    def __init__(self, folder, fault, at):
        self.folder, self.fault, self.at, self.count = str(folder), fault, at, 0
        self.write, self.fsync = os.write, os.fsync
        sys.addaudithook(self._audit)
        os.write, os.fsync = self._write, self._fsync

    def _operation(self, name, before_failing=lambda: None):
        self.count += 1
        full = self.fault == "full_disk" and self.count >= self.at and name in _TAKING_SPACE
        if full or (self.count == self.at and self.fault in ("kill", "io_error")):
            before_failing()
            if self.fault == "kill":
                os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
            code = errno.ENOSPC if full else errno.EIO
            raise OSError(code, os.strerror(code))

    def _audit(self, event, arguments):
        if event in _AUDITED and str(arguments[0]).startswith(self.folder):
            if event == "os.link" and self.fault == "no_links":
                raise OSError(errno.EPERM, os.strerror(errno.EPERM))
            creates = event == "open" and arguments[2] & os.O_CREAT
            self._operation("create" if creates else event)

    def _write(self, descriptor, data):
        self._operation("write", lambda: self.write(descriptor, data[: len(data) // 2]))
        return self.write(descriptor, data)

    def _fsync(self, descriptor):
        self._operation("fsync")
        self.fsync(descriptor)


def _child(pipe, folder, arguments, fault, at, barrier, now, environment):
    # The server that forks it was started with an earlier environment.
    os.environ.update(environment)
    if now:
        clock.now, os.environ["PITBOOK_MAIL_PASSWORD"] = lambda: now, PASSWORD
    saboteur = _Saboteur(folder, fault, at)
    if barrier:
        barrier.wait()
    try:
        result = Pitbook(folder).run(*arguments)
        outcome = Outcome(result.exit_code, result.output, saboteur.count)
    except Exception as error:
        outcome = Outcome(-1, f"traceback: {error!r}", saboteur.count)
    saboteur.fault = None
    pipe.send(outcome)


def _start(folder, arguments, fault=None, at=0, barrier=None, now=None):
    ours, theirs = _context().Pipe(duplex=False)
    process = _context().Process(
        target=_child, args=(theirs, folder, arguments, fault, at, barrier, now, dict(os.environ))
    )
    process.start()
    theirs.close()
    return process, ours, at


def _finish(process, pipe, at):
    try:
        outcome = pipe.recv()
    except EOFError:
        outcome = Outcome(None, "", at)
    process.join()
    pipe.close()
    return outcome


def run_with_fault(folder, arguments, fault=None, at=0, now=None):
    """With `now`, its clock stands there, and it has the password of the tests' mail servers."""
    return _finish(*_start(folder, arguments, fault, at, now=now))


def run_at_once(folder, commands, fault=None):
    barrier = _context().Barrier(len(commands))
    running = [_start(folder, arguments, fault, 0, barrier) for arguments in commands]
    return [_finish(*process) for process in running]
