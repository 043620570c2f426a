"""Sends mail by SMTP, and judges whether a refusal is about one letter, its recipient, or all."""

import base64
import re
import smtplib
import ssl
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from ledger.mail.accounts import Account, PutOffError, ServerError
from ledger.mail.addresses import for_sending
from ledger.mail.tls import TIME_LIMIT_SECONDS, verifying_context

# RFC 3463: a class, a subject and a detail, such as 5.1.1 for a mailbox that does not exist.
_STATUS = re.compile(r"\b[45]\.(?P<subject_and_detail>[0-9]{1,3}\.[0-9]{1,3})\b(?!\.[0-9])")
# These statuses are written without their class.
_NO_SUCH_RECIPIENT = {"1.1", "1.2", "1.3", "1.6", "1.10", "2.1", "4.4"}
_VAGUE = {"", "0.0", "1.0", "5.0"}
_OVER_QUOTA = "4.5"
_ABOUT_MAILBOX_OR_SIZE = ("2.", "3.4")
_SENDERS_LIMIT = re.compile(r"(?i)quota|limit|too many|exceed")
_SENDERS_FAULT = re.compile(r"(?i)sender|relay|auth|spam|block|polic|log ?in|denied")

# The codes of a server's replies.
_LOGGED_IN = 235
_OK = 250
_FIRST_REFUSAL = 400
_CLOSING = 421
_FIRST_PERMANENT_REFUSAL = 500
_NOT_IMPLEMENTED = 504
_TOO_LARGE = 552

_LOGIN_METHODS = {"PLAIN", "LOGIN", "CRAM-MD5"}
# Without a name to greet the server by, Python would look up this computer's, with no time limit.
_OUR_NAME = "[127.0.0.1]"


class Scope(Enum):
    """How far a refusal reaches."""

    NO_SUCH_RECIPIENT = auto()
    RECIPIENT_FOR_NOW = auto()
    LETTER_FOR_NOW = auto()
    LINE_LOST = auto()


class Rejection(NamedTuple):
    """Why one letter was not sent."""

    cause: str
    scope: Scope


class Sender:
    """Sends letters over one connection. Raises `ServerError` where no letter could pass."""

    def __init__(self, account: Account, address: str) -> None:
        self._account = account
        self._address = "@".join(for_sending(address))
        self._server: smtplib.SMTP | None = None

    def connect(self) -> smtplib.SMTP:
        """Returns the connection to the server. If there is none, it connects and logs in."""
        if self._server:
            return self._server
        try:
            context = verifying_context(self._account.ca_file)
            self._server = self._open_connection(context)
            if self._account.security == "starttls":
                self._server.starttls(context=context)
            self._log_in(self._server)
        except (OSError, UnicodeError) as error:
            self.close()
            raise self._connection_error(error) from None
        return self._server

    def _open_connection(self, context: ssl.SSLContext) -> smtplib.SMTP:
        account = self._account
        if account.security != "ssl":
            return smtplib.SMTP(account.host, account.port, _OUR_NAME, timeout=TIME_LIMIT_SECONDS)
        return smtplib.SMTP_SSL(
            account.host, account.port, _OUR_NAME, timeout=TIME_LIMIT_SECONDS, context=context
        )

    def _log_in(self, server: smtplib.SMTP) -> None:
        """Greets the server, and logs in unless the server offers no login."""
        account = self._account
        server.ehlo_or_helo_if_needed()
        if not server.has_extn("auth"):
            return
        methods = server.esmtp_features["auth"]
        if _LOGIN_METHODS.isdisjoint(methods.split()):
            raise smtplib.SMTPAuthenticationError(_NOT_IMPLEMENTED, f"only {methods}")
        login = f"\0{account.user}\0{account.password}"
        if login.isascii():
            server.login(account.user, account.password)
            return
        # `server.login` takes only ASCII, so the command is sent by hand.
        code, said = server.docmd("AUTH PLAIN", base64.b64encode(login.encode()).decode())
        if code != _LOGGED_IN:
            raise smtplib.SMTPAuthenticationError(code, said)

    def _connection_error(self, error: Exception) -> ServerError:
        """Returns the error that explains why connecting or logging in has failed."""
        if not isinstance(error, smtplib.SMTPResponseException):
            return self._account.failure(error)
        is_permanent = error.smtp_code >= _FIRST_PERMANENT_REFUSAL
        if isinstance(error, smtplib.SMTPAuthenticationError) and is_permanent:
            return self._account.login_refused(error.smtp_error)
        return self._account.puts_off(self._reply(error.smtp_code, error.smtp_error))

    def try_own_address(self) -> None:
        """Raises unless the server lets us send from our address.

        It begins a letter to ourselves and breaks that off, since a server may object only once it
        is told the recipient.
        """
        server = self.connect()
        try:
            code, said = server.mail(self._address, self._options(self._address))
            if code == _OK:
                code, said = server.rcpt(self._address)
            server.rset()
        except OSError as error:
            raise self._account.failure(error) from None
        if code >= _FIRST_REFUSAL:
            raise self._sender_refused(code, said)

    def _options(self, recipient: str) -> list[str]:
        """Returns the SMTP options that a letter to this recipient needs."""
        return [] if self._address.isascii() and recipient.isascii() else ["SMTPUTF8"]

    def send(self, recipient: str, message: bytes) -> Rejection | None:
        """Sends one letter. Returns None if the server has taken it, and otherwise why not."""
        server = self.connect()
        recipient = "@".join(for_sending(recipient))
        try:
            server.sendmail(self._address, [recipient], message, self._options(recipient))
        except smtplib.SMTPNotSupportedError:
            return Rejection(self._account.in_words("odd_letters"), Scope.NO_SUCH_RECIPIENT)
        except smtplib.SMTPRecipientsRefused as error:
            code, said = error.recipients[recipient]
            return self._judge_refusal(code, said, is_about_recipient=True)
        except smtplib.SMTPDataError as error:
            return self._judge_refusal(error.smtp_code, error.smtp_error, is_about_recipient=False)
        except smtplib.SMTPSenderRefused as error:
            if error.smtp_code != _TOO_LARGE:
                raise self._sender_refused(error.smtp_code, error.smtp_error) from None
            return Rejection(self._reply(error.smtp_code, error.smtp_error), Scope.LETTER_FOR_NOW)
        except OSError as error:
            self.close()
            return Rejection(str(self._account.failure(error)), Scope.LINE_LOST)
        return None

    def _reply(self, code: int, said: bytes | str) -> str:
        """Returns a server's reply as it may be shown."""
        return f"{code} {self._account.quoted(said)}"

    def _sender_refused(self, code: int, said: bytes | str) -> PutOffError:
        """Returns the error for a server that takes no mail from our address, for now or at all."""
        reply = self._reply(code, said)
        if code < _FIRST_PERMANENT_REFUSAL or _SENDERS_LIMIT.search(reply):
            return self._account.puts_off(reply)
        return self._account.error(PutOffError, "wrong_sender", reply, address=self._address)

    def _judge_refusal(
        self, code: int, said: bytes | str, *, is_about_recipient: bool
    ) -> Rejection:
        """Returns why the server has refused a letter, and whether trying again can help.

        `is_about_recipient` says that it refused the address, and not the content. A refusal is
        final only if it is permanent, and either says that there is no such recipient, or refuses
        the address and names no other cause. Raises `PutOffError` if our own account has reached a
        limit.
        """
        reply = self._reply(code, said)
        if code == _CLOSING:
            self.close()
            return Rejection(reply, Scope.LINE_LOST)
        match = _STATUS.search(reply)
        status = match["subject_and_detail"] if match else ""
        is_permanent = code >= _FIRST_PERMANENT_REFUSAL
        if is_permanent and status in _NO_SUCH_RECIPIENT:
            return Rejection(reply, Scope.NO_SUCH_RECIPIENT)
        # A reply that speaks of a limit need not mean our account's: the recipient's mailbox may
        # be full, or this letter too large.
        is_about_size = code == _TOO_LARGE or status.startswith(_ABOUT_MAILBOX_OR_SIZE)
        speaks_of_our_limit = _SENDERS_LIMIT.search(reply) and not is_about_size
        if status == _OVER_QUOTA or speaks_of_our_limit:
            raise self._account.puts_off(reply)
        if not is_about_recipient:
            return Rejection(reply, Scope.LETTER_FOR_NOW)
        names_other_cause = status not in _VAGUE or is_about_size or _SENDERS_FAULT.search(reply)
        if is_permanent and not names_other_cause:
            return Rejection(reply, Scope.NO_SUCH_RECIPIENT)
        return Rejection(reply, Scope.RECIPIENT_FOR_NOW)

    def close(self) -> None:
        """Ends the connection, if there is one."""
        if server := self._server:
            self._server = None
            with suppress(OSError):
                server.quit()
            server.close()
