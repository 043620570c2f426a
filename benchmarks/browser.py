"""What a player waits for: the audit in Chromium, and a practice."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.measuring import Result, best_of, pitbook, ratio, seconds
from ledger import Campaign

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_MARKS = "Object.fromEntries(performance.getEntriesByType('mark').map(m => [m.name, m.startTime]))"


def _audit_times(browser: Browser, address: str) -> tuple[float, float, float]:
    """The times to the verdict and to the replay, from when Python runs; and the time to that."""
    with browser.new_context() as context:
        tab = context.new_page()
        tab.goto(f"{address}audit.html")
        tab.wait_for_selector(".verdict.fine", timeout=300_000)
        marks = tab.evaluate(_MARKS)
    start, replayed, judged = (marks[name] / 1000 for name in ("started", "replayed", "judged"))
    return judged - start, replayed - start, start


def audit(folder: Path) -> Iterator[Result]:
    if not (chromium := shutil.which("chromium")):
        print("Without Chromium on the PATH, the browser's audit is not measured.")
        return
    with Campaign(folder).preview() as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_QUIET)
        page, replay, start = min(_audit_times(browser, address) for _ in range(3))
    whole, bare = best_of(partial(pitbook, folder, "verify"), partial(pitbook, folder, "rules"))
    result = ratio("audit page / verify, after start-up", page, whole - bare, 5)
    yield result._replace(detail=f"{result.detail}; the page starts in {start:.1f} s")
    yield ratio("the same, without the site's gazettes", replay, whole - bare, 5)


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
