"""What a player waits for: the audit and a what-if in Chromium, and a practice."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.measuring import Result, pitbook, ratio, seconds, simulate
from ledger import Campaign
from ledger.output.bytecode import unpack
from ledger.output.engines import PYODIDE
from ledger.output.packages import archive_of
from ledger.output.serving import served

_REPEATS = 5
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_TIMEOUT_MILLISECONDS = 300_000
_VERDICT_TIME = "performance.getEntriesByName('judged')[0].startTime / 1000"
_BARE_PAGE = """<!doctype html><script>
new Worker("bare.mjs", { type: "module" }).onmessage = () => {
  performance.mark("judged");
  document.body.innerHTML = '<p class="verdict fine">Started</p>';
};
</script>"""
_BARE_WORKER = """import { loadPyodide } from "./package/pyodide.mjs";
postMessage((await loadPyodide()).runPython("1"));"""

_TRIALS = 40
# It runs on the page "What if", and returns the seconds of each call to the page's worker.
# Each sheet has other qualifying points, so that no answer can come from a cache.
_TIME_CALLS = """async ({ move, trials }) => {
  const entry = textOf(readEntries().entryLines);
  const vary = (sheet, points) => sheet.replace(/QUALIFIKATION: \\d+/, `QUALIFIKATION: ${points}`);
  async function secondsOf(method, parameters) {
    const start = performance.now();
    await pitbook.call(method, parameters);
    return (performance.now() - start) / 1000;
  }
  const now = new Date().toISOString();
  const times = { check: [], what_if: [] };
  for (let points = 0; points < trials; points += 1) {
    times.check.push(await secondsOf("check", [now, "sheet", vary(move, points)]));
    times.what_if.push(await secondsOf("what_if.race", [vary(entry, points)]));
  }
  return times;
}"""

_PRACTICE_TEAMS = [f"Team{letter}" for letter in "abcdefghijklmnopqrst"]
_PRACTICE_RACE = """[[race]]
sections = 4
grid = 20
place_money = [500000, 400000]
"""
_PRACTICE_TEAM = """[[team]]
name = "{team}"
stock = ["Turbo-W10", "Turbo-M10", "Turbo-R10"]

[[driver]]
name = "{team}"
rating = 10
team = "{team}"
salary = 40000
"""
_PRACTICE_ENTRY = """RENNMELDEBLATT
RENNSTALL: {team}
W: Turbo-W10
M: Turbo-M10 +d 2
R: Turbo-R10
F: {team} +e 2
QUALI: {qualifying}
"""


class _Visits(NamedTuple):
    """The seconds to the audit's verdict, on a browser's first visit and on its second."""

    first: float
    second: float


def _lay_out_bare_pyodide(folder: Path) -> None:
    """Makes a site that only starts plain Pyodide, as a baseline for the audit's time."""
    (folder / "package").mkdir(parents=True)
    unpack(archive_of(PYODIDE), folder / "package")
    (folder / "audit.html").write_text(_BARE_PAGE, encoding="utf-8")
    (folder / "bare.mjs").write_text(_BARE_WORKER, encoding="utf-8")


def _time_to_verdict(tab: Page, address: str) -> float:
    """Opens the audit page, and returns the seconds until it shows its verdict."""
    tab.goto(f"{address}audit.html")
    tab.wait_for_selector(".verdict.fine", timeout=_TIMEOUT_MILLISECONDS)
    return float(tab.evaluate(_VERDICT_TIME))


def _visit_twice(browser: Browser, address: str) -> _Visits:
    """Visits the audit page twice, starting with an empty cache."""
    with browser.new_context() as context:
        tab = context.new_page()
        return _Visits(first=_time_to_verdict(tab, address), second=_time_to_verdict(tab, address))


def audit(scratch: Path) -> Iterator[Result]:
    """Times the audit page in Chromium, against a page that only starts Pyodide.

    It reports a first visit for a campaign of 3 years, and a second visit for one of 10 years.
    """
    chromium = shutil.which("chromium")
    if not chromium:
        print("Without Chromium on the PATH, the browser's audit is not measured.")
        return
    young = simulate(scratch / "young club", teams=21, years=3)
    old = simulate(scratch / "club", teams=21, years=10)
    _lay_out_bare_pyodide(scratch / "bare")

    bare_visits = []
    young_visits = []
    old_visits = []
    with (
        served(scratch / "bare") as bare_site,
        Campaign(young).preview() as young_site,
        Campaign(old).preview() as old_site,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium, args=_QUIET)
        for _ in range(_REPEATS):
            bare_visits.append(_visit_twice(browser, bare_site))
            young_visits.append(_visit_twice(browser, young_site))
            old_visits.append(_visit_twice(browser, old_site))

    bare_first = min(visits.first for visits in bare_visits)
    young_first = min(visits.first for visits in young_visits)
    old_first = min(visits.first for visits in old_visits)
    old_second = min(visits.second for visits in old_visits)
    yield ratio("first verdict, 3 years / bare Pyodide", young_first, bare_first, limit=1.4)
    result = ratio("a return, 10 years / bare Pyodide", old_second, bare_first, limit=1.4)
    yield result._replace(detail=f"{result.detail}; the first visit takes {old_first:.1f} s")


def what_if(scratch: Path) -> Iterator[Result]:
    """Times a what-if of the latest race in Chromium, against the order form's check.

    Both are calls to a worker that has started. The check is given the same team's whole move.
    """
    chromium = shutil.which("chromium")
    if not chromium:
        print("Without Chromium on the PATH, the what-if is not measured.")
        return
    campaign = Campaign(simulate(scratch / "what if", teams=21, years=3))
    state = campaign.state()
    sheets = campaign.played_inputs(state["round"])["sheets"]
    sheet = next(sheet for sheet in sheets if "QUALIFIKATION" in sheet["text"])
    move = sheet["text"].replace(f"RENNEN: {state['round']}", f"RENNEN: {state['open_round']}")

    with campaign.preview() as site, sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium, args=_QUIET).new_page()
        tab.goto(f"{site}what-if.html#team={sheet['team']}")
        tab.wait_for_selector("#run", timeout=_TIMEOUT_MILLISECONDS)
        times = tab.evaluate(_TIME_CALLS, {"move": move, "trials": _TRIALS})
    what_if_time = median(times["what_if"])
    yield ratio("a what-if / the form's check", what_if_time, median(times["check"]), limit=2)


def practice(scratch: Path) -> Result:
    """Times the command `practice` for one car against 19 rivals."""
    setup = scratch / "grid.toml"
    teams = [_PRACTICE_TEAM.format(team=team) for team in _PRACTICE_TEAMS]
    setup.write_text("\n".join([_PRACTICE_RACE, *teams]), encoding="utf-8")
    Campaign.create(scratch / "grid", setup=setup)

    entries = [_practice_entry(number, team) for number, team in enumerate(_PRACTICE_TEAMS)]
    player_file = scratch / "player.txt"
    player_file.write_text(entries[0], encoding="utf-8")
    rivals_file = scratch / "rivals.txt"
    rivals_file.write_text("\n".join(entries[1:]), encoding="utf-8")

    command = ("practice", player_file, "--rival", rivals_file)
    time = seconds(partial(pitbook, scratch / "grid", *command))
    return Result("1,000 practice races of 20 cars, in seconds", time, limit=5, detail="")


def _practice_entry(number: int, team: str) -> str:
    """Returns a team's race entry. Its points vary with `number`, so that the cars spread out."""
    entry = _PRACTICE_ENTRY.format(team=team, qualifying=number)
    for section in range(1, 5):
        points = 20 + (number * section) % 9
        entry += f"RENNABSCHNITT {section}: {points}\n"
    return entry
