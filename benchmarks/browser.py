"""What a player waits for: the audit in Chromium, and a practice."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.measuring import Result, pitbook, ratio, seconds
from ledger import Campaign
from ledger.output.bytecode import unpack
from ledger.output.engines import PYODIDE
from ledger.output.packages import archive_of
from ledger.output.serving import served

_REPEATS = 5
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_VERDICT_TIME = "performance.getEntriesByName('judged')[0].startTime / 1000"
_BARE_PAGE = """<!doctype html><script>
new Worker("bare.mjs", { type: "module" }).onmessage = () => {
  performance.mark("judged");
  document.body.innerHTML = '<p class="verdict fine">Started</p>';
};
</script>"""
_BARE_WORKER = """import { loadPyodide } from "./package/pyodide.mjs";
postMessage((await loadPyodide()).runPython("1"));"""


def _lay_out_bare_pyodide(folder: Path) -> None:
    """Makes a site that only starts Pyodide, as its makers ship it."""
    (folder / "package").mkdir(parents=True)
    unpack(archive_of(PYODIDE), folder / "package")
    (folder / "audit.html").write_text(_BARE_PAGE, encoding="utf-8")
    (folder / "bare.mjs").write_text(_BARE_WORKER, encoding="utf-8")


def _time_to_verdict(tab: Page, address: str) -> float:
    tab.goto(f"{address}audit.html")
    tab.wait_for_selector(".verdict.fine", timeout=300_000)
    return float(tab.evaluate(_VERDICT_TIME))


def _first_and_second_visit(browser: Browser, address: str) -> tuple[float, float]:
    with browser.new_context() as context:
        tab = context.new_page()
        return _time_to_verdict(tab, address), _time_to_verdict(tab, address)


def audit(young: Path, old: Path, scratch: Path) -> Iterator[Result]:
    """Times a first visit to the `young` campaign, and a return to the `old` one."""
    if not (chromium := shutil.which("chromium")):
        print("Without Chromium on the PATH, the browser's audit is not measured.")
        return
    _lay_out_bare_pyodide(scratch / "bare")
    with (
        served(scratch / "bare") as bare_site,
        Campaign(young).preview() as young_site,
        Campaign(old).preview() as old_site,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium, args=_QUIET)
        turns = [
            [_first_and_second_visit(browser, site) for site in (bare_site, young_site, old_site)]
            for _ in range(_REPEATS)
        ]
    bare, first, old_first = (min(turn[site][0] for turn in turns) for site in range(3))
    old_again = min(turn[2][1] for turn in turns)
    yield ratio("first verdict, 3 years / bare Pyodide", first, bare, 1.4)
    result = ratio("a return, 10 years / bare Pyodide", old_again, bare, 1.4)
    yield result._replace(detail=f"{result.detail}; the first visit takes {old_first:.1f} s")


def practice(scratch: Path) -> Result:
    parts = ["Turbo-W10", "Turbo-M10", "Turbo-R10"]
    setup, sheets = ["[[race]]\nsections = 4\ngrid = 20\nplace_money = [500000, 400000]"], []
    for n, name in enumerate(f"Team{letter}" for letter in "abcdefghijklmnopqrst"):
        setup.append(f'[[team]]\nname = "{name}"\nstock = {parts}')
        setup.append(f'[[driver]]\nname = "{name}"\nrating = 10\nteam = "{name}"\nsalary = 40000')
        car = "W: {}\nM: {} +d 2\nR: {}".format(*parts)
        points = "".join(f"RENNABSCHNITT {s}: {20 + n * s % 9}\n" for s in range(1, 5))
        sheets.append(
            f"RENNMELDEBLATT\nRENNSTALL: {name}\n{car}\nF: {name} +e 2\nQUALI: {n}\n{points}"
        )
    files = {"grid.toml": setup, "own.txt": sheets[:1], "rivals.txt": sheets[1:]}
    for name, texts in files.items():
        (scratch / name).write_text("\n".join(texts), encoding="utf-8")
    Campaign.create(scratch / "grid", setup=scratch / "grid.toml")
    command = ("practice", scratch / "own.txt", "--rival", scratch / "rivals.txt")
    time = seconds(partial(pitbook, scratch / "grid", *command))
    return Result("1,000 practice races of 20 cars, in seconds", time, 5, "")
