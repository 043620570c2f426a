"""Peak memory, each in a process of its own. It needs Linux's /proc."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Result, python

_SCRIPT = """
import re, sys
from pathlib import Path
from ledger import Campaign
from ledger.games import game_named
from ledger.core.history import History
from ledger.store.folder import Folder
from ledger.store.source import LogFolder
folder = Path(sys.argv[1])
{work}
print(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
"""
_WORK = {
    "replay": "History(LogFolder(Folder(folder)), game_named).refresh().state()",
    "verify": "Campaign(folder).verify()",
}
_LONG_ANSWER = """
from cli.main import pitbook
query = "SELECT round, team, amount, reason, range FROM postings, range(3000) LIMIT 3000000"
options = ["--format", "{style}", "-o", "/dev/null"]
pitbook(["-C", str(folder), "sql", query, *options], standalone_mode=False)
"""


def results(big: Path, young: Path) -> Iterator[Result]:
    if not Path("/proc/self/status").exists():
        print("Memory is measured on Linux only.")
        return
    for name, work in _WORK.items():
        old, new = (int(python("-c", _SCRIPT.format(work=work), f)) / 1024 for f in (big, young))
        yield Result(f"memory of {name}, MB", old, 200, "")
        detail = f"{old:.0f} MB / {new:.0f} MB"
        yield Result(f"memory of {name}: old / after 2 years", old / new, 1.5, detail)
    for style in ("csv", "json"):
        peak = python("-c", _SCRIPT.format(work=_LONG_ANSWER.format(style=style)), young)
        yield Result(f"memory of 3 million rows as {style}, MB", int(peak) / 1024, 250, "")
