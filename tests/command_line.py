"""Runs `pitbook` as a user would, though in this process."""

import json
from pathlib import Path

from click.testing import CliRunner

from cli.main import pitbook
from tests.paths import CASES, SEED


class Pitbook:
    """The command, for the campaign in one folder."""

    def __init__(self, folder):
        self.folder = Path(folder)

    def run(self, *arguments, typed=None):
        """Runs a command, and returns click's result. `typed` is its standard input."""
        arguments = ["-C", str(self.folder), *map(str, arguments)]
        return CliRunner().invoke(pitbook, arguments, input=typed, catch_exceptions=False)

    def __call__(self, *arguments):
        """Runs a command that must succeed, and returns its output."""
        result = self.run(*arguments)
        assert result.exit_code == 0, result.output
        return result.stdout

    def refuses(self, *arguments):
        """Runs a command that must exit with 1, and returns all that it said, on one line."""
        result = self.run(*arguments)
        assert result.exit_code == 1, result.output
        return " ".join(result.output.split())

    def json(self, *arguments):
        return json.loads(self(*arguments, "--format", "json"))

    def rows(self, query):
        """Returns the rows of an SQL query as tuples."""
        return [tuple(row.values()) for row in self.json("sql", query)]

    def file(self, name, text):
        """Writes text or bytes to a file beside the campaign's folder, and returns its path."""
        path = self.folder.parent / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def init(self, setup=""):
        """Starts the campaign from the text of a setup file, with a seed of zeros."""
        self("init", self.folder, "--setup", self.file("setup.toml", setup), "--seed", SEED)
        return self

    def play(self, *sheets, master=None):
        """Submits these sheets, resolves the open round, and returns its gazette."""
        if sheets:
            self("submit", self.file("sheets.txt", "\n".join(sheets)))
        options = ["--master", self.file("master.toml", master)] if master else []
        return self("resolve", self.json("status")["open_round"], "--yes", *options)


def start_case(command, name):
    """Starts the campaign of a folder in tests/cases/."""
    case = CASES / name
    seed = (case / "seed.txt").read_text(encoding="utf-8").strip()
    command("init", command.folder, "--setup", case / "setup.toml", "--seed", seed)
    return command


def play_case(command, name):
    """Starts the campaign of a folder in tests/cases/, and plays all its rounds."""
    start_case(command, name)
    for sheets in sorted((CASES / name / "sheets").iterdir()):
        dice = CASES / name / f"dice-{sheets.name}.txt"
        command("submit", sheets)
        options = ["--dice", dice] if dice.exists() else []
        command("resolve", sheets.name.replace("-", "/"), *options)
