"""A campaign that `post` hosts, with stand-ins in memory for the mail servers."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import UTC, date, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime
from pathlib import Path
from unittest.mock import patch

from benchmarks.campaigns import computer_sheets, latest_state
from benchmarks.measuring import SEED
from ledger import Campaign
from ledger.mail.fetching import Fetched, OpenFolder

TEAMS = 21
ROUNDS_IN_A_YEAR = 6
_MAILS_IN_A_BATCH = 200
_SETUP = "deadline = 2027-01-15T20:00:00Z\n[rules]\nfree_drivers = 12\n"
_SETTINGS = """address = "gm@example.org"
imap.host = "imap.example.org"
smtp.host = "smtp.example.org"
schedule.resolve = true
"""


class _Mailbox:
    """Stands in for an IMAP mailbox with one folder. Its mails are numbered from 1."""

    def __init__(self) -> None:
        self._mails: list[Fetched] = []

    def add(self, message: EmailMessage, time: datetime) -> None:
        uid = len(self._mails) + 1
        self._mails.append(
            Fetched(uid, time, message.as_bytes(), is_too_large=False, is_deleted=False)
        )

    def folders_to_read(self, main: str) -> list[str]:
        return [main]

    def open(self, folder: str) -> OpenFolder:
        return OpenFolder(validity=1, last_uid=len(self._mails))

    def still_there(self, uids: Sequence[int]) -> list[int]:
        return list(uids)

    def uids_after(self, last_uid: int, since: date | None) -> list[int]:
        return list(range(last_uid + 1, len(self._mails) + 1))

    def batches(self, uids: Sequence[int]) -> Iterator[list[Fetched]]:
        for start in range(0, len(uids), _MAILS_IN_A_BATCH):
            yield [self._mails[uid - 1] for uid in uids[start : start + _MAILS_IN_A_BATCH]]


class HostedCampaign:
    """A campaign that `post` hosts, with a clock and a mailbox of its own."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._now = datetime(2027, 1, 1, tzinfo=UTC)
        self._mailbox = _Mailbox()
        self._rounds_played = 0
        # What a command needs, to take this copy for the host.
        self.environment = {
            "PITBOOK_MAIL_PASSWORD": "none",
            "PITBOOK_HOSTS": str(folder.with_name("hosts")),
        }
        setup = folder.with_suffix(".toml")
        setup.write_text(f'name = "{folder.name}"\n{_SETUP}', encoding="utf-8")
        with self._with_stand_ins():
            Campaign.create(folder, setup=setup, seed=SEED)
        (folder / "private" / "post.toml").write_text(_SETTINGS, encoding="utf-8")

    @contextmanager
    def _with_stand_ins(self) -> Iterator[None]:
        """Gives Pitbook this campaign's clock and mailbox, and lets no mail go out."""
        with (
            patch.dict(os.environ, self.environment),
            patch("ledger.campaign.clock.now", lambda: self._now),
            patch("ledger.post.collecting.open_mailbox", lambda _: nullcontext(self._mailbox)),
            patch("ledger.mail.sending.Sender.send", lambda *_: None),
        ):
            yield

    def deliver(self, team: str, text: str) -> None:
        """Puts a mail from this team into the mailbox, one second after the last."""
        self._now += timedelta(seconds=1)
        message = EmailMessage()
        message["From"] = f"{team.lower()}@example.org"
        message["Date"] = format_datetime(self._now)
        message["Subject"] = "My move"
        message.set_content(text)
        self._mailbox.add(message, self._now)

    def sheets(self) -> dict[str, str]:
        """Returns the text that each computer team sends for the open round, by team."""
        return computer_sheets(latest_state(self.folder), TEAMS)

    def deliver_all_sheets(self) -> None:
        for team, text in self.sheets().items():
            self.deliver(team, text)

    def make_pass(self) -> str | None:
        """Runs `post` once, and returns the round that it has played, if any."""
        with self._with_stand_ins():
            report = Campaign(self.folder).post()
        if not report.ok or report.data["held"]:
            raise RuntimeError(report.json())
        played: str | None = report.data["played"]
        return played

    def play(self, rounds: int) -> None:
        """Plays that many rounds: all teams mail their sheets, and then `post` resolves them."""
        for _ in range(rounds):
            self.deliver_all_sheets()
            # The first deadline is on the fifteenth day, and each further one a fortnight later.
            self._now += timedelta(days=15 if self._rounds_played == 0 else 14)
            if not self.make_pass():
                raise RuntimeError("A round was not played.")
            self._rounds_played += 1


def hosted_for(years: int, scratch: Path) -> HostedCampaign:
    """Returns a new campaign in which `post` has played so many years."""
    campaign = HostedCampaign(scratch / f"hosted-{years}")
    campaign.play(years * ROUNDS_IN_A_YEAR)
    return campaign
