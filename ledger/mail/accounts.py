"""A login at a mail server, and why a connection to it failed, in a hobbyist's words."""

import re
import socket
import ssl
from dataclasses import dataclass, field
from typing import Literal

from events.errors import PitbookError
from ledger.files.text import one_line
from ledger.mail.tls import TIME_LIMIT_SECONDS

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

    def __str__(self) -> str:
        return f"The {self.protocol.upper()} server {self.host}:{self.port}"

    def quoted(self, said: object) -> str:
        """A server's words, which could repeat the password."""
        text = said.decode(errors="replace") if isinstance(said, bytes) else str(said)
        return one_line(text.replace(self.password, "***") if self.password else text)[:300]

    def puts_off(self, said: object) -> PutOffError:
        return PutOffError(
            f"{self} has a passing fault, or wants a pause. It says: {self.quoted(said)}"
        )

    def login_refused(self, said: object) -> PutOffError:
        text = self.quoted(said)
        if _IS_PASSING.search(text):
            return self.puts_off(said)
        if _WANTS_APP_PASSWORD.search(text):
            cause = "wants an app password: make one in your provider's security settings"
        elif _WANTS_OAUTH.search(text):
            cause = "takes no password, only OAuth, which Pitbook cannot use"
        else:
            cause = (
                f"refuses the user {self.user} with this password. One of them is wrong, or your "
                "provider wants an app password, or must first be told to allow mail programs"
            )
        return LoginError(f"{self} {cause}. It says: {text}")

    def failure(self, error: Exception) -> ServerError:
        keys = f"port and security under [{self.protocol}]"
        # smtplib wraps what the socket has raised.
        match error.__context__ if isinstance(error.__context__, TimeoutError) else error:
            case ssl.SSLCertVerificationError():
                cause = "has a certificate that cannot be trusted, so it was told no password"
            case ssl.SSLEOFError() | ConnectionResetError() | BrokenPipeError():
                cause = "has dropped the connection"
            case ssl.SSLError():
                cause = f"does not speak TLS there. Check {keys}"
            case socket.gaierror():
                cause = "cannot be found. Check its name, and that you are online"
            case TimeoutError():
                cause = (
                    f"has not answered within {TIME_LIMIT_SECONDS} s. If that lasts, check {keys}"
                )
            case ConnectionRefusedError():
                cause = f"refuses the connection. It is down, or check {keys}"
            case _:
                cause = "has failed"
        return ServerError(f"{self} {cause}: {self.quoted(error)}")
