"""Passes of `post`, as calls. The servers are stand-ins in memory, so only our work counts."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import UTC, date, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime
from itertools import count
from pathlib import Path
from unittest.mock import patch

from benchmarks.measuring import Result, best_of, ratio, seconds
from ledger import Campaign
from ledger.core.history import History
from ledger.mail.fetching import Fetched, OpenFolder
from ledger.store.cache import Cache
from ledger.store.folder import Folder
from ledger.store.source import LogFolder
from ledger.turbo2000.computer_teams.profiles import profiles
from ledger.turbo2000.computer_teams.season import round_of_sheets
from ledger.turbo2000.game import GAME

_TEAMS = 21
_BATCH = 200
_SETUP = "deadline = 2027-01-15T20:00:00Z\n[rules]\nfree_drivers = 12\n"
_SETTINGS = """address = "gm@example.org"
imap.host = "imap.example.org"
smtp.host = "smtp.example.org"
schedule.resolve = true
"""


class _HostedCampaign:
    """A campaign with a clock of its own. It is its own mailbox too."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._now = datetime(2027, 1, 1, tzinfo=UTC)
        self._mails: list[Fetched] = []
        setup = folder.with_suffix(".toml")
        setup.write_text(f'name = "{folder.name}"\n{_SETUP}', encoding="utf-8")
        with self._running():
            Campaign.create(folder, setup=setup, seed="1" * 64)
        (folder / "private" / "post.toml").write_text(_SETTINGS, encoding="utf-8")

    @contextmanager
    def _running(self) -> Iterator[None]:
        hosts = str(self._folder.with_name("hosts"))
        with (
            patch.dict(os.environ, PITBOOK_MAIL_PASSWORD="none", PITBOOK_HOSTS=hosts),
            patch("ledger.campaign.clock.now", lambda: self._now),
            patch("ledger.post.collecting.open_mailbox", lambda _: nullcontext(self)),
            patch("ledger.mail.sending.Sender.send", lambda *_: None),
        ):
            yield

    def folders_to_read(self, main: str) -> list[str]:
        return [main]

    def open(self, folder: str) -> OpenFolder:
        return OpenFolder(validity=1, last_uid=len(self._mails))

    def still_there(self, uids: Sequence[int]) -> list[int]:
        return list(uids)

    def uids_after(self, last_uid: int, since: date | None) -> list[int]:
        return list(range(last_uid + 1, len(self._mails) + 1))

    def batches(self, uids: Sequence[int]) -> Iterator[list[Fetched]]:
        for start in range(0, len(uids), _BATCH):
            yield [self._mails[uid - 1] for uid in uids[start : start + _BATCH]]

    def deliver(self, team: str, text: str) -> None:
        self._now += timedelta(seconds=1)
        message = EmailMessage()
        message["From"] = f"{team.lower()}@example.org"
        message["Date"] = format_datetime(self._now)
        message["Subject"] = "My move"
        message.set_content(text)
        uid = len(self._mails) + 1
        self._mails.append(Fetched(uid, self._now, message.as_bytes(), False, False))

    def sheets(self) -> dict[str, str]:
        folder = Folder(self._folder)
        history = History(LogFolder(folder), lambda _: GAME, Cache(folder.cache)).refresh()
        return round_of_sheets(history.state(), profiles(_TEAMS), "")

    def make_pass(self) -> str | None:
        """Returns the round that it has played, if any."""
        with self._running():
            report = Campaign(self._folder).post()
        if not report.ok or report.data["held"]:
            raise RuntimeError(report.json())
        played: str | None = report.data["played"]
        return played

    def play(self, rounds: int) -> "_HostedCampaign":
        for _ in range(rounds):
            for team, text in self.sheets().items():
                self.deliver(team, text)
            self._now += timedelta(days=15) if len(self._mails) <= _TEAMS else timedelta(days=14)
            if not self.make_pass():
                raise RuntimeError("A round was not played.")
        return self


def _seconds_for_flood(folder: Path, mails: int) -> float:
    campaign = _HostedCampaign(folder).play(1)
    team, text = next(iter(campaign.sheets().items()))
    for _ in range(mails):
        campaign.deliver(team, text)
    return seconds(campaign.make_pass)


def results(scratch: Path) -> Iterator[Result]:
    folders = (scratch / f"flooded-{number}" for number in count())
    turns = [[_seconds_for_flood(next(folders), mails) for mails in (800, 100)] for _ in range(3)]
    many, few = map(min, zip(*turns, strict=True))
    yield ratio("post: 800 mails of one team / 100", many, few, 10)
    old = _HostedCampaign(scratch / "hosted-long").play(20 * 6)
    young = _HostedCampaign(scratch / "hosted-briefly").play(2 * 6)
    after_20, after_2 = best_of(old.make_pass, young.make_pass, repeats=25)
    yield ratio("idle post: after 20 years / after 2", after_20, after_2, 1.5)
