"""Measures peak memory, with each piece of work in a process of its own. It needs Linux."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Result, python

# This does some work on a campaign, and then prints its own peak memory in KB.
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
_KB_PER_MB = 1024


def results(old: Path, young: Path) -> Iterator[Result]:
    """Measures the peak memory of replay, of `verify`, and of a query with a huge answer."""
    if not Path("/proc/self/status").exists():
        print("Memory is measured on Linux only.")
        return
    for name, work in _WORK.items():
        old_peak = _peak_megabytes(work, old)
        young_peak = _peak_megabytes(work, young)
        yield Result(f"memory of {name}, MB", old_peak, limit=200, detail="")
        growth = old_peak / young_peak
        detail = f"{old_peak:.0f} MB / {young_peak:.0f} MB"
        yield Result(f"memory of {name}: old / after 2 years", growth, limit=1.5, detail=detail)
    for style in ("csv", "json"):
        peak = _peak_megabytes(_LONG_ANSWER.format(style=style), young)
        yield Result(f"memory of 3 million rows as {style}, MB", peak, limit=250, detail="")


def _peak_megabytes(work: str, campaign: Path) -> float:
    """Runs the Python code `work` on a campaign, and returns the most memory that it took."""
    return int(python("-c", _SCRIPT.format(work=work), campaign)) / _KB_PER_MB
