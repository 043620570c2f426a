"""Times the Round screen of a real `pitbook ui` over HTTP, while the sheets of 21 teams wait.

`python -m benchmarks.page` runs only this benchmark.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from unittest.mock import patch
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from benchmarks.campaigns import computer_sheets, latest_state
from benchmarks.hosted import ROUNDS_IN_A_YEAR, TEAMS, HostedCampaign, hosted_for
from benchmarks.measuring import SEED, Result, least_of, pitbook, ratio, seconds
from ledger import Campaign

_REPEATS = 15


class _RoundScreen:
    """The Round screen of a page that is running, as a browser with the link would fetch it."""

    def __init__(self, folder: Path, link: str) -> None:
        self._folder = folder
        self._changes = count()
        self._browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        with self._browser.open(link) as response:
            self._address = response.url

    def time_request(self) -> float:
        return seconds(self._fetch)

    def time_request_after_change(self) -> float:
        """Hands in an addendum beside the page, and times the first request after that."""
        campaign = Campaign(self._folder)
        team = campaign.status().data["sheets"][0]["team"]
        addendum = (
            f"NACHTRAG\nRENNSTALL: {team}\nRENNEN: {campaign.open_round}\n"
            f"KONTAKTE: Greeting no. {next(self._changes)}\n"
        )
        report = campaign.submit(("phone.txt", addendum.encode()), entered=True, reason="by phone")
        if not report.data["receipts"]:
            raise RuntimeError(report.json())
        return self.time_request()

    def time_status_command(self) -> float:
        return seconds(partial(pitbook, self._folder, "status"))

    def _fetch(self) -> None:
        with self._browser.open(self._address) as response:
            html = response.read().decode()
        if f"{TEAMS} of {TEAMS} sheets are in" not in html:
            raise RuntimeError(html)


@contextmanager
def _running_page(folder: Path) -> Iterator[_RoundScreen]:
    """Runs `pitbook ui` for a campaign, in a process of its own."""
    arguments = ["-C", str(folder), "ui", "--no-browser", "--port", "0"]
    with subprocess.Popen(
        [sys.executable, "-m", "cli", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
    ) as process:
        try:
            link = process.stdout.readline() if process.stdout else ""
            yield _RoundScreen(folder, link.strip())
        finally:
            process.terminate()


def _hand_in_all_sheets(folder: Path) -> None:
    sheets = computer_sheets(latest_state(folder), TEAMS)
    Campaign(folder).submit(*[(f"{team}.txt", text.encode()) for team, text in sheets.items()])


def _played_by_files(years: int, scratch: Path) -> Path:
    """Returns a campaign that has never had a mailbox, and whose open round has all its sheets."""
    folder = scratch / f"by-files-{years}"
    campaign = Campaign.create(folder, setup={"rules": {"free_drivers": 12}}, seed=SEED)
    for _ in range(years * ROUNDS_IN_A_YEAR):
        _hand_in_all_sheets(folder)
        campaign.resolve(campaign.open_round)
    _hand_in_all_sheets(folder)
    return folder


def _ratios(title: str, old_folder: Path, young_folder: Path) -> Iterator[Result]:
    """Compares the screen with the command, and with itself in a younger campaign."""
    # The screen tries a waiting sheet of the game master's, which the command does not.
    for campaign in (Campaign(old_folder), Campaign(young_folder)):
        campaign.store_master_sheet(campaign.open_round, {"editorial": "A fine day for racing."})
    with _running_page(old_folder) as old, _running_page(young_folder) as young:
        old_time, old_command, young_time, young_command = least_of(
            old.time_request,
            old.time_status_command,
            young.time_request,
            young.time_status_command,
            repeats=_REPEATS,
        )
        old_changed, command_beside_changes, young_changed = least_of(
            old.time_request_after_change,
            old.time_status_command,
            young.time_request_after_change,
            repeats=_REPEATS,
        )
    yield ratio(f"Round, {title}: 2 years / status", young_time, young_command, limit=0.25)
    yield ratio(f"Round, {title}: 20 years / status", old_time, old_command, limit=0.25)
    yield ratio(f"Round, {title}: 20 years / 2", old_time, young_time, limit=1.5)
    yield ratio("  just changed: 20 years / status", old_changed, command_beside_changes, 0.25)
    yield ratio("  just changed: 20 years / 2", old_changed, young_changed, limit=1.5)


def results(scratch: Path, old: HostedCampaign, young: HostedCampaign) -> Iterator[Result]:
    """Times the Round screen after 20 years and after 2, with a mailbox and without."""
    for campaign in (old, young):
        campaign.deliver_all_sheets()
        campaign.make_pass()
    with patch.dict(os.environ, old.environment, PITBOOK_HOME=str(scratch / "page")):
        yield from _ratios("mailbox", old.folder, young.folder)
        yield from _ratios("files", _played_by_files(20, scratch), _played_by_files(2, scratch))


def _main() -> None:
    with tempfile.TemporaryDirectory(prefix="pitbook-") as name:
        scratch = Path(name)
        for result in results(scratch, hosted_for(20, scratch), hosted_for(2, scratch)):
            print(result, flush=True)


if __name__ == "__main__":
    _main()
