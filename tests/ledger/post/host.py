"""A campaign that is run by `post`, for tests to write to."""

import re
import shutil
from copy import copy
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime, make_msgid
from uuid import uuid4

from tests.club import entry, race, racer, table
from tests.command_line import Pitbook
from tests.ledger.post.servers import PASSWORD
from tests.mails import mail

DEADLINE = "2025-03-20T20:00:00+01:00"
TEAMS = ("Ford", "Lotus", "March")


class Host:
    """A game master with a mailbox, and a clock that the test moves."""

    def __init__(self, pitbook, dovecot, postman):
        self.pitbook = pitbook
        self.dovecot = dovecot
        self.postman = postman
        self.user = uuid4().hex
        self.now = datetime(2025, 3, 6, 19, tzinfo=UTC)

    def start(self, teams=TEAMS, **keys):
        return self.init(teams, **keys).set_up()

    def init(self, teams=TEAMS, **keys):
        players = (
            racer(team, player=f"Player {team}", address=f"{team.lower()}@example.org")
            for team in teams
        )
        self.pitbook.init(table("", **{"deadline": DEADLINE} | keys) + race() + "".join(players))
        return self

    def set_up(self, more="", imap=(), smtp=(), top=(), **schedule):
        server = {
            "host": "127.0.0.1",
            "user": self.user,
            "ca_file": str(self.dovecot.root / "ca.pem"),
        }
        settings = (
            table("", **{"address": "gm@example.org"} | dict(top))
            + table("[imap]", **server | {"port": self.dovecot.tls} | dict(imap))
            + table(
                "[smtp]",
                **server | {"port": self.postman.port, "security": "starttls"} | dict(smtp),
            )
            + table("[schedule]", **{"resolve": True, "time_zone": "Europe/Berlin"} | schedule)
        )
        self.private("post.toml", settings + more)
        return self

    def private(self, name, text):
        return self.pitbook.file(f"{self.pitbook.folder.name}/private/{name}", text)

    def wait(self, **time):
        self.now += timedelta(**time)

    def wait_for_deadline(self):
        self.now = datetime.fromisoformat(self.pitbook.json("status")["deadline"])
        self.wait(minutes=1)

    def deliver(self, *messages, arrived=None, flags=None, folder="INBOX"):
        """Puts mails into the mailbox, and returns the UID of the last."""
        with self.dovecot.session(self.user) as imap:
            imap.create(folder)
            for message in messages:
                raw = message if isinstance(message, bytes) else message.as_bytes()
                answer, [said] = imap.append(folder, flags, arrived or self.now, raw)
                assert answer == "OK"
        return int(re.search(rb"APPENDUID \d+ (\d+)", said)[1])

    def rebuild_mailbox(self, *more):
        """Delivers all mail anew, and `more` with it. It gets new UIDs, and seems new."""
        with self.dovecot.session(self.user) as imap:
            imap.select(readonly=True)
            raws = [part[1] for part in imap.fetch("1:*", "(BODY.PEEK[])")[1] if part != b")"]
        box = self.dovecot.root / "mail" / self.user
        for path in [
            *box.glob("dovecot.*"),
            box / "dovecot-uidlist",
            *box.glob("cur/*"),
            *box.glob("new/*"),
        ]:
            path.unlink()
        self.deliver(*raws, *more)

    def letter(self, sender, body, envelope=mail, **headers):
        message = envelope(
            body, sender=sender if "@" in sender else f"{sender.lower()}@example.org"
        )
        message.replace_header("Date", format_datetime(self.now))
        message["Message-ID"] = make_msgid("x" * 60, "example.org")
        for name, value in headers.items():
            del message[name.replace("_", "-")]
            message[name.replace("_", "-")] = value
        return message

    def send(self, sender, body, **headers):
        self.deliver(message := self.letter(sender, body, **headers))
        return message

    def post(self, *options, ok=True):
        """Makes a pass, and returns the mails that it sent. What it printed is in `said`."""
        before = len(self.postman.mails)
        result = self.pitbook.run("post", *options)
        self.said = result.output
        assert result.exit_code == (0 if ok else 1), result.output
        assert PASSWORD not in self.said
        return self.postman.mails[before:]

    def send_all(self, teams=TEAMS):
        for team in teams:
            self.send(team, entry(team, [50, 50]))
        return self

    def play_round(self):
        """Has all teams send, makes a pass after the deadline, and returns its mails."""
        self.send_all().wait_for_deadline()
        mails = self.post()
        self.wait(hours=1)
        return mails

    def beside(self, name):
        """Returns the same game master and mailbox, with a campaign in another folder."""
        other = copy(self)
        other.pitbook = Pitbook(self.pitbook.folder.with_name(name))
        return other

    def copied(self, name):
        other = self.beside(name)
        shutil.copytree(self.pitbook.folder, other.pitbook.folder)
        return other

    def restored(self, backup, name):
        other = self.beside(name)
        other.said = self.pitbook("restore", backup, other.pitbook.folder)
        return other

    def inbox(self, **facts):
        rows = self.pitbook.json("inbox")
        return [row for row in rows if facts.items() <= row.items()]

    def waiting_teams(self):
        return [sheet["team"] for sheet in self.pitbook.json("status")["sheets"]]

    def status(self):
        return " ".join(self.pitbook("status").split())

    @property
    def open_round(self):
        return self.pitbook.json("status")["open_round"]


def kinds(mails):
    """Returns each mail's kind, with the part of its recipient before the @."""
    return [(message["X-Pitbook-Draft"], message.to.partition("@")[0]) for message in mails]


def text_of(message):
    return message.get_body(("plain",)).get_content().replace("\r\n", "\n")


def words_of(message):
    return " ".join(text_of(message).split())


def letters_to(name, mails):
    """Returns all that these mails say to that address, as one text."""
    return " ".join(words_of(mail) for mail in mails if mail.to.partition("@")[0] == name)


def gazettes(teams=TEAMS):
    """Returns the `kinds` of a round's gazettes. The game master's own copy comes last."""
    return [("gazette", name.lower()) for name in (*teams, "gm")]
