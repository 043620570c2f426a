"""A campaign that is run by `post`, for tests to write to."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime, make_msgid
from uuid import uuid4

from tests.club import race, racer, table
from tests.ledger.post.servers import PASSWORD
from tests.mails import mail

DEADLINE = "2025-03-20T20:00:00+01:00"
TEAMS = ("Ford", "Lotus", "March")


class Host:
    """A game master with a mailbox, and a clock that the test moves."""

    def __init__(self, pitbook, dovecot, postman):
        self.pitbook, self.dovecot, self.postman = pitbook, dovecot, postman
        self.user, self.now = uuid4().hex, datetime(2025, 3, 6, 19, tzinfo=UTC)

    def start(self, teams=TEAMS, **keys):
        players = (
            racer(t, player=f"Player {t}", address=f"{t.lower()}@example.org") for t in teams
        )
        self.pitbook.init(table("", **{"deadline": DEADLINE} | keys) + race() + "".join(players))
        return self.set_up()

    def set_up(self, more="", imap=(), smtp=(), **schedule):
        server = {
            "host": "127.0.0.1",
            "user": self.user,
            "ca_file": str(self.dovecot.root / "ca.pem"),
        }
        settings = (
            table("", address="gm@example.org")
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

    def deliver(self, *messages, arrived=None, flags=None):
        with self.dovecot.session(self.user) as imap:
            for message in messages:
                raw = message if isinstance(message, bytes) else message.as_bytes()
                assert imap.append("INBOX", flags, arrived or self.now, raw)[0] == "OK"

    def letter(self, sender, body, envelope=mail, **headers):
        message = envelope(
            body, sender=sender if "@" in sender else f"{sender.lower()}@example.org"
        )
        message.replace_header("Date", format_datetime(self.now))
        message["Message-ID"] = make_msgid("x" * 60, "example.org")
        for name, value in headers.items():
            message[name.replace("_", "-")] = value
        return message

    def send(self, sender, body, **headers):
        self.deliver(message := self.letter(sender, body, **headers))
        return message

    def post(self, *options, ok=True):
        """The mails of one pass. What it printed is in `said`."""
        before, result = len(self.postman.mails), self.pitbook.run("post", *options)
        self.said = result.output
        assert result.exit_code == (not ok), result.output
        assert PASSWORD not in self.said
        return self.postman.mails[before:]

    @property
    def open_round(self):
        return self.pitbook.json("status")["open_round"]


def kinds(mails):
    return [(own["X-Pitbook-Draft"], own.to.partition("@")[0]) for own in mails]


def text_of(message):
    return message.get_body(("plain",)).get_content().replace("\r\n", "\n")
