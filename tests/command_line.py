"""Runs `pitbook` as a user would, though in this process."""

import json
from pathlib import Path

from click.testing import CliRunner

from cli.main import pitbook
from tests.paths import CASES, SEED


class Pitbook:
    def __init__(self, folder):
        self.folder = Path(folder)

    def run(self, *arguments, typed=None):
        arguments = ["-C", str(self.folder), *map(str, arguments)]
        return CliRunner().invoke(pitbook, arguments, input=typed, catch_exceptions=False)

    def __call__(self, *arguments):
        """The output of a command that must succeed."""
        result = self.run(*arguments)
        assert result.exit_code == 0, result.output
        return result.stdout

    def refuses(self, *arguments):
        """All that a command says when it must exit with 1, on one line."""
        result = self.run(*arguments)
        assert result.exit_code == 1, result.output
        return " ".join(result.output.split())

    def json(self, *arguments):
        return json.loads(self(*arguments, "--format", "json"))

    def rows(self, query):
        return [tuple(row.values()) for row in self.json("sql", query)]

    def file(self, name, text):
        path = self.folder.parent / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def init(self, setup=""):
        self("init", self.folder, "--setup", self.file("setup.toml", setup), "--seed", SEED)
        return self

    def play(self, *sheets, master=None):
        if sheets:
            self("submit", self.file("sheets.txt", "\n".join(sheets)))
        options = ["--master", self.file("master.toml", master)] if master else []
        return self("resolve", self.json("status")["open_round"], "--yes", *options)


def start_case(command, name):
    case = CASES / name
    seed = (case / "seed.txt").read_text(encoding="utf-8").strip()
    command("init", command.folder, "--setup", case / "setup.toml", "--seed", seed)
    return command


def play_case(command, name):
    start_case(command, name)
    for sheets in sorted((CASES / name / "sheets").iterdir()):
        dice = CASES / name / f"dice-{sheets.name}.txt"
        command("submit", sheets)
        command("resolve", sheets.name.replace("-", "/"), *(["--dice", dice] * dice.exists()))
