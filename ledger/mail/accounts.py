"""A login at a mail server, and why a connection to it failed, in a hobbyist's words."""

import re
import socket
import ssl
from dataclasses import dataclass, field
from typing import Literal

from events.errors import PitbookError
from ledger.files.text import one_line
from ledger.mail.tls import TIME_LIMIT_SECONDS
from projections.core.wording import Wording
from projections.hosting.wording import ENGLISH

Security = Literal["ssl", "starttls", "none"]

_WANTS_APP_PASSWORD = re.compile(
    r"(?i)app(?:lication)?[ -](?:specific )?password|web ?(?:login|browser)|5\.7\.9\b"
)
_WANTS_OAUTH = re.compile(r"(?i)oauth|basic ?auth|LOGINDISABLED|5\.7\.139")
_IS_PASSING = re.compile(
    r"(?i)\[(?:UNAVAILABLE|INUSE|LIMIT|SERVERBUG)\]|temporar|try (?:again )?later"
)


class ServerError(PitbookError):
    """A mail server cannot be used just now."""


class PutOffError(ServerError):
    """The server has turned us away for now. Asking again at once may lock the account."""


class LoginError(PutOffError):
    """The server does not take the password, which only the game master can mend."""


@dataclass(frozen=True)
class Account:
    protocol: Literal["imap", "smtp"]
    host: str
    port: int
    security: Security
    user: str
    password: str = field(repr=False)
    ca_file: str = ""
    # It words the faults.
    say: Wording = field(default=ENGLISH, repr=False)

    def __str__(self) -> str:
        return self.say(
            "server.name", protocol=self.protocol.upper(), host=self.host, port=self.port
        )

    def in_words(self, key: str, said: object = "", **facts: object) -> str:
        """A sentence about this server, from the wording's `server`."""
        table = f"[{self.protocol}]"
        facts |= {"server": self, "user": self.user, "table": table, "said": self.quoted(said)}
        return self.say(f"server.{key}", **facts)

    def quoted(self, said: object) -> str:
        """A server's words, which could repeat the password."""
        text = said.decode(errors="replace") if isinstance(said, bytes) else str(said)
        # imaplib puts bytes into its messages.
        text = re.sub(r"\Ab(['\"])(.*)\1\Z", r"\2", text)
        return one_line(text.replace(self.password, "***") if self.password else text)[:300]

    def puts_off(self, said: object) -> PutOffError:
        return PutOffError(self.in_words("puts_off", said))

    def login_refused(self, said: object) -> PutOffError:
        text = self.quoted(said)
        if _IS_PASSING.search(text):
            return self.puts_off(said)
        if _WANTS_APP_PASSWORD.search(text):
            return LoginError(self.in_words("app_password", said))
        if _WANTS_OAUTH.search(text):
            return LoginError(self.in_words("oauth", said))
        return LoginError(self.in_words("wrong_login", said))

    def failure(self, error: Exception) -> ServerError:
        # smtplib wraps what the socket has raised.
        match error.__context__ if isinstance(error.__context__, TimeoutError) else error:
            case ssl.SSLCertVerificationError():
                key = "certificate"
            case ssl.SSLEOFError() | ConnectionResetError() | BrokenPipeError():
                key = "dropped"
            case ssl.SSLError():
                key = "no_tls"
            case socket.gaierror():
                key = "not_found"
            case TimeoutError():
                key = "silent"
            case ConnectionRefusedError():
                key = "refuses"
            case _:
                key = "failed"
        return ServerError(self.in_words(key, error, seconds=TIME_LIMIT_SECONDS))
