"""A login at a mail server, and the errors that tell a hobbyist why it has failed."""

import re
import socket
import ssl
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

from events.errors import PitbookError
from events.languages import LANGUAGES
from ledger.files.text import one_line
from ledger.mail.tls import TIME_LIMIT_SECONDS
from projections.core.wording import Wording
from projections.hosting.wording import ENGLISH, host_wording

Security = Literal["ssl", "starttls", "none"]

# What a server may say when it refuses a login. The figures are status codes of SMTP.
_WANTS_APP_PASSWORD = re.compile(
    r"(?i)app(?:lication)?[ -](?:specific )?password|web ?(?:login|browser)|5\.7\.9\b"
)
_WANTS_OAUTH = re.compile(r"(?i)oauth|basic ?auth|LOGINDISABLED|5\.7\.139")
_IS_TEMPORARY = re.compile(
    r"(?i)\[(?:UNAVAILABLE|INUSE|LIMIT|SERVERBUG)\]|temporar|try (?:again )?later"
)
# imaplib puts bytes into its messages, so that they read b'like this'.
_BYTES_LITERAL = re.compile(r"\Ab(['\"])(?P<text>.*)\1\Z")
_LONGEST_QUOTE = 300


class ServerError(PitbookError):
    """A mail server cannot be used just now."""

    # The key of its sentence in the wording's `server`.
    reason = "failed"


class PutOffError(ServerError):
    """The server has turned us away for now. Asking again at once may lock the account."""


class LoginError(PutOffError):
    """The server does not take the password, which only the game master can mend."""


E = TypeVar("E", bound=ServerError)


@dataclass(frozen=True)
class Account:
    """A login at one server. It also words the errors about that server."""

    protocol: Literal["imap", "smtp"]
    host: str
    port: int
    security: Security
    user: str
    password: str = field(repr=False)
    ca_file: str = ""
    # The language of its errors.
    say: Wording = field(default=ENGLISH, repr=False)

    def in_words(self, key: str, said: object = "", **facts: object) -> str:
        """Returns the sentence `server.<key>` of the wording, filled in for this server.

        `said` is the server's reply, if there is one.
        """
        server = self.say(
            "server.name", protocol=self.protocol.upper(), host=self.host, port=self.port
        )
        facts |= {"server": server, "user": self.user, "said": self.quoted(said)}
        return self.say(f"server.{key}", **facts)

    def error(self, error_type: type[E], key: str, said: object = "", **facts: object) -> E:
        """Returns an error with the sentence of `in_words`, which it has in each language."""
        error = error_type(self.in_words(key, said, **facts))
        error.reason = key
        translations: dict[str, str] = {
            lang: replace(self, say=host_wording(lang)).in_words(key, said, **facts)
            for lang in LANGUAGES
        }
        return error.translated(self.say.lang, translations)

    def quoted(self, said: object) -> str:
        """Returns a server's reply as one short line. Any password in it is masked."""
        text = said.decode(errors="replace") if isinstance(said, bytes) else str(said)
        text = _BYTES_LITERAL.sub(r"\g<text>", text)
        if self.password:
            text = text.replace(self.password, "***")
        return one_line(text)[:_LONGEST_QUOTE]

    def puts_off(self, said: object) -> PutOffError:
        """Returns the error for a server that has turned us away for now."""
        return self.error(PutOffError, "puts_off", said)

    def login_refused(self, said: object) -> PutOffError:
        """Returns the error for a refused login, with advice that fits what the server `said`."""
        reply = self.quoted(said)
        if _IS_TEMPORARY.search(reply):
            return self.puts_off(said)
        if _WANTS_APP_PASSWORD.search(reply):
            return self.error(LoginError, "app_password", said)
        if _WANTS_OAUTH.search(reply):
            return self.error(LoginError, "oauth", said)
        return self.error(LoginError, "wrong_login", said)

    def failure(self, error: Exception) -> ServerError:
        """Returns the error that explains why a connection has failed."""
        # smtplib hides a timeout behind an error of its own.
        cause = error.__context__ if isinstance(error.__context__, TimeoutError) else error
        match cause:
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
        return self.error(ServerError, key, error, seconds=TIME_LIMIT_SECONDS)
