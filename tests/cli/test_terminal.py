"""What only a terminal shows: the SQL prompt, Ctrl-C, and progress bars."""

import os
import shutil
import signal
import subprocess
import sys

import pexpect
import pytest

from tests.needs import slow

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="pexpect needs a POSIX terminal")


def heed_ctrl_c():
    """Tests that run as a background job inherit that Ctrl-C is ignored, and would pass it on."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def at_terminal(pitbook, *arguments):
    arguments = ["-m", "cli", "-C", str(pitbook.folder), *arguments]
    environment = os.environ | {"TERM": "xterm"}
    return pexpect.spawn(
        sys.executable,
        arguments,
        env=environment,
        encoding="utf-8",
        timeout=60,
        preexec_fn=heed_ctrl_c,
    )


@slow
def test_the_prompt_has_history_long_queries_and_survives_errors_and_ctrl_c(rulebook):
    with at_terminal(rulebook, "sql") as terminal:

        def answer(typed):
            terminal.send(typed)
            terminal.expect_exact("sql> ")
            return terminal.before

        answer("")
        assert "1234" in answer("SELECT 1200\n + 34; -- a sum\n")
        assert "does not exist" in answer("FROM nowhere;\n")
        assert "4242" in answer("SELECT 4200 + 42;\n")
        assert "4242" in answer("\x1b[A\n")
        # Which of DuckDB's threads has the work is a matter of chance.
        for _ in range(5):
            terminal.send("SELECT sum(hash(i)) FROM range(10000000000000) AS numbers (i);\n")
            assert terminal.expect_exact(["sql> ", pexpect.TIMEOUT], timeout=1) == 1
            assert "Traceback" not in answer("\x03")
        assert "5353" in answer("SELECT 5300 + 53;\n")
        terminal.send("quit\n")
        assert terminal.wait() == 0


@slow
@pytest.mark.parametrize(
    ("command", "label"),
    [
        (["sql", "SELECT 1"], "Loading the log"),
        (["export", "tables"], "Loading the log"),
        (["export", "tables"], "Exporting"),
        (["amend", "2/3", "--without", "Ford"], "Playing again"),
    ],
)
def test_the_stage_shows_on_a_terminal_and_not_on_a_pipe(rulebook, command, label):
    with at_terminal(rulebook, *command) as terminal:
        assert label in terminal.read()
    shutil.rmtree(rulebook.folder / "cache")
    piped = subprocess.run(
        [sys.executable, "-m", "cli", "-C", rulebook.folder, *command], capture_output=True
    )
    assert (piped.returncode, piped.stderr) == (0, b"")
