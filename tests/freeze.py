"""Freezes a campaign for a new format or rules version: `python -m tests.freeze GAME-N`.

What a release has frozen is never made again. It is what later releases are held to.
"""

import re
import shutil
import sys
import tempfile
from pathlib import Path

from ledger import Campaign
from ledger.history import History
from ledger.store.folder import Folder
from tests.command_line import Pitbook, start_case
from tests.paths import CASES, ROOT
from tests.table import play_example

FROZEN = ROOT / "tests" / "frozen"


def gazettes(folder):
    """By file name: every edition of every gazette in both languages, and each in force as JSON.

    Of a table game, that is each match's last.
    """
    campaign, printed = Campaign(folder), {}
    query = "SELECT round, edition FROM rounds"
    if History(Folder(folder)).refresh().game.at_table:
        query += " SEMI JOIN event.match_closed USING (round)"
    editions = dict(campaign.sql(query).rows) | {"start": 1}
    for label, count in editions.items():
        name = label.replace("/", "-")
        printed[f"{name}.json"] = campaign.gazette(label).json()
        for edition in range(1, count + 1):
            for lang in ("en", "de"):
                gazette = campaign.gazette(label, lang=lang, edition=edition)
                printed[f"{name}.{edition}.{lang}.txt"] = gazette.text
    return printed


def play_turbo2000(pitbook):
    """A year with every sort of input: hand dice, beacon, reseed, the GM's acts, an amendment."""
    sheets = CASES / "three-years" / "sheets"
    start_case(pitbook, "three-years")
    everything = re.sub(r"(?m)^# ", "", pitbook("form", "--master"))
    everything = everything.replace("Ford", "Dachs").replace("Zanotti", "Oldtimer")
    for race in range(1, 7):
        options = []
        if race == 2:
            options = ["--dice", pitbook.file("dice.txt", "qualifying/risk/Aldini: 0 9")]
        if race == 3:
            pitbook("reseed", "--reason", "a new game master", "--seed", "3" * 64)
        if race == 5:
            options = ["--master", pitbook.file("master.toml", everything)]
        if race == 6:
            options = ["--beacon", "4 8 15 16 23 42"]
        paths = sorted((sheets / f"1-{race}").iterdir())
        pitbook("submit", *(path for path in paths if race < 6 or path.stem != "Dachs"))
        pitbook("resolve", f"1/{race}", "--yes", *options)
    pitbook("amend", "1/6", "--without", "Iltis", "--reason", "the sheet was a draft", "--yes")


def play_table_game(pitbook, game):
    """Its example, with an undo and a reseed. A league also has an import and its correction."""
    play_example(pitbook, game)
    [(last,)] = pitbook.rows("SELECT text FROM actions ORDER BY round_no DESC LIMIT 1")
    pitbook("act", "undo")
    pitbook("reseed", "--reason", "a new referee", "--seed", "3" * 64)
    pitbook("act", "go" if game == "autoscooter" else last)
    if game == "formula-de":
        rows = "race,driver,position,status\n2,Kari,{},FIN\n2,Åse,2,FIN\n3,Ola,1,FIN"
        pitbook("import", pitbook.file("results.csv", rows.format(1)))
        pitbook("act", "close")
        pitbook(
            "import", pitbook.file("results.csv", rows.format(3)), "--replace", "--reason", "slip"
        )


def freeze(name):
    game = name.rpartition("-")[0]
    with tempfile.TemporaryDirectory() as scratch:
        pitbook = Pitbook(Path(scratch, "club"))
        if game == "turbo2000":
            play_turbo2000(pitbook)
        else:
            play_table_game(pitbook, game)
        printed = gazettes(pitbook.folder)
        shutil.copytree(pitbook.folder / "log", FROZEN / name / "log")
        (FROZEN / name / "gazettes").mkdir()
        for file_name, text in printed.items():
            (FROZEN / name / "gazettes" / file_name).write_bytes(text.encode())


if __name__ == "__main__":
    freeze(sys.argv[1])
