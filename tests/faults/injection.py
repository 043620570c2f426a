"""Runs a command in a real process of its own, with a fault at one of its file operations."""

import errno
import multiprocessing
import os
import signal
import sys
from datetime import datetime
from typing import NamedTuple

from ledger.campaign import clock
from tests.command_line import Pitbook
from tests.ledger.post.servers import PASSWORD

# These strike at one operation. A further fault, "no_links", refuses every hard link.
FAULTS = ("kill", "io_error", "full_disk")
# Python's audit hooks report these file operations. They do not report `write` and `fsync`.
_AUDITED = {"open", "os.rename", "os.link", "os.mkdir", "os.remove", "os.scandir", "os.listdir"}
_TAKING_SPACE = {"create", "write", "os.link", "os.mkdir"}
_STATUS_OF_A_CRASH = -1


class Outcome(NamedTuple):
    """How a command ended."""

    # None if the process was killed.
    status: int | None
    output: str
    # How many file operations it got to.
    operations: int


class _Job(NamedTuple):
    """A command to run, with the fault that is to strike at the operation numbered `at`."""

    folder: object
    arguments: list
    fault: str | None
    at: int = 0
    now: datetime | None = None


def run_with_fault(folder, arguments, fault=None, at=0, now=None):
    """Runs a command, with a fault at the file operation numbered `at`, counting from 1.

    With `now`, its clock stands at that time, and it has the password of the tests' mail servers.
    """
    return _RunningJob(_Job(folder, arguments, fault, at, now)).wait()


def run_at_once(folder, commands, fault=None):
    """Starts several commands at the same moment, and returns their outcomes."""
    barrier = _process_context().Barrier(len(commands))
    jobs = [_RunningJob(_Job(folder, arguments, fault), barrier) for arguments in commands]
    return [job.wait() for job in jobs]


def _process_context():
    """Returns the quickest way that this system has to start a fresh process."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.faults.preload"])
    return context


class _RunningJob:
    """Starts a job in a process of its own, which first waits at the barrier if there is one."""

    def __init__(self, job, barrier=None):
        context = _process_context()
        self._job = job
        self._receiver, sender = context.Pipe(duplex=False)
        self._process = context.Process(
            target=_run_in_child, args=(job, sender, barrier, dict(os.environ))
        )
        self._process.start()
        sender.close()

    def wait(self):
        """Waits for the process to end, and returns its outcome. A killed one sends none."""
        try:
            outcome = self._receiver.recv()
        except EOFError:
            outcome = Outcome(None, "", self._job.at)
        self._process.join()
        self._receiver.close()
        return outcome


def _run_in_child(job, sender, barrier, environment):
    """Runs the job's command in this process, and sends its outcome to the test."""
    # The server that forked this process was started with an earlier environment.
    os.environ.update(environment)
    if job.now:
        clock.now = lambda: job.now
        os.environ["PITBOOK_MAIL_PASSWORD"] = PASSWORD
    injector = _FaultInjector(job.folder, job.fault, job.at)
    if barrier:
        barrier.wait()
    try:
        result = Pitbook(job.folder).run(*job.arguments)
        outcome = Outcome(result.exit_code, result.output, injector.operations)
    except Exception as error:
        outcome = Outcome(_STATUS_OF_A_CRASH, f"traceback: {error!r}", injector.operations)
    # An audit hook cannot be removed, so it is made harmless.
    injector.fault = None
    sender.send(outcome)


class _FaultInjector:
    """Counts the operations on the campaign's files, and strikes at the one numbered `at`."""

    def __init__(self, folder, fault, at):
        self.fault = fault
        self.operations = 0
        self._folder = str(folder)
        self._at = at
        self._real_write = os.write
        self._real_fsync = os.fsync
        sys.addaudithook(self._audit)
        os.write = self._write
        os.fsync = self._fsync

    def _audit(self, event, arguments):
        if event not in _AUDITED or not str(arguments[0]).startswith(self._folder):
            return
        if event == "os.link" and self.fault == "no_links":
            raise _os_error(errno.EPERM)
        creates_file = event == "open" and arguments[2] & os.O_CREAT
        self.operations += 1
        if self._is_due("create" if creates_file else event):
            self._strike()

    def _write(self, descriptor, data):
        """Writes as `os.write` does. A write that fails leaves half of its bytes behind."""
        self.operations += 1
        if self._is_due("write"):
            self._real_write(descriptor, data[: len(data) // 2])
            self._strike()
        return self._real_write(descriptor, data)

    def _fsync(self, descriptor):
        self.operations += 1
        if self._is_due("fsync"):
            self._strike()
        self._real_fsync(descriptor)

    def _is_due(self, operation):
        """Says whether the current operation is to fail. A disk that is full stays full."""
        if self.fault == "full_disk":
            return self.operations >= self._at and operation in _TAKING_SPACE
        return self.fault in ("kill", "io_error") and self.operations == self._at

    def _strike(self):
        """Kills this process, or raises the fault's error."""
        if self.fault == "kill":
            # Windows has no SIGKILL, but there SIGTERM is just as sudden.
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        raise _os_error(errno.ENOSPC if self.fault == "full_disk" else errno.EIO)


def _os_error(code):
    return OSError(code, os.strerror(code))
