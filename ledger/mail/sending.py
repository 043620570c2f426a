"""Mail to an SMTP server, and what a refusal means: for one letter, its recipient, or all."""

import base64
import re
import smtplib
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from ledger.mail.accounts import Account, PutOffError
from ledger.mail.addresses import for_sending
from ledger.mail.tls import TIME_LIMIT_SECONDS, verifying_context

# RFC 3463: a class, a subject and a detail, such as 5.1.1 for a mailbox that does not exist.
_STATUS = re.compile(r"\b[45]\.([0-9]{1,3})\.([0-9]{1,3})\b(?!\.[0-9])")
_NO_SUCH_RECIPIENT = {"1.1", "1.2", "1.3", "1.6", "1.10", "2.1", "4.4"}
_VAGUE = {"", "0.0", "1.0", "5.0"}
_OVER_QUOTA = "4.5"
_SENDERS_LIMIT = re.compile(r"(?i)quota|limit|too many|exceed")
_SENDERS_FAULT = re.compile(r"(?i)sender|relay|auth|spam|block|polic|log ?in|denied")
_TOO_LARGE = 552


class Scope(Enum):
    """How far a refusal reaches."""

    NO_SUCH_RECIPIENT = auto()
    RECIPIENT_FOR_NOW = auto()
    LETTER_FOR_NOW = auto()
    LINE_LOST = auto()


class Rejection(NamedTuple):
    cause: str
    scope: Scope


class Sender:
    """One connection for many letters. Raises `ServerError` where no letter could pass."""

    def __init__(self, account: Account, address: str) -> None:
        self._account = account
        self._address = "@".join(for_sending(address))
        self._server: smtplib.SMTP | None = None

    def connect(self) -> smtplib.SMTP:
        try:
            return self._server or self._log_in()
        except (OSError, UnicodeError) as error:
            self.close()
            if not isinstance(error, smtplib.SMTPResponseException):
                raise self._account.failure(error) from None
            if isinstance(error, smtplib.SMTPAuthenticationError) and error.smtp_code >= 500:
                raise self._account.login_refused(error.smtp_error) from None
            raise self._account.puts_off(self._said(error.smtp_code, error.smtp_error)) from None

    def _log_in(self) -> smtplib.SMTP:
        account = self._account
        context = verifying_context(account.ca_file)
        # Python would look up this computer's name, without a time limit.
        where = (account.host, account.port, "[127.0.0.1]")
        if account.security == "ssl":
            self._server = smtplib.SMTP_SSL(*where, timeout=TIME_LIMIT_SECONDS, context=context)
        else:
            self._server = smtplib.SMTP(*where, timeout=TIME_LIMIT_SECONDS)
        server = self._server
        if account.security == "starttls":
            server.starttls(context=context)
        server.ehlo_or_helo_if_needed()
        if not server.has_extn("auth"):
            return server
        if not {"PLAIN", "LOGIN", "CRAM-MD5"} & set(server.esmtp_features["auth"].split()):
            raise smtplib.SMTPAuthenticationError(504, f"only {server.esmtp_features['auth']}")
        login = f"\0{account.user}\0{account.password}"
        if login.isascii():
            server.login(account.user, account.password)
        else:
            code, said = server.docmd("AUTH PLAIN", base64.b64encode(login.encode()).decode())
            if code != 235:
                raise smtplib.SMTPAuthenticationError(code, said)
        return server

    def try_own_address(self) -> None:
        """Begins a letter to ourselves, and breaks it off. A server may object only at RCPT."""
        server = self.connect()
        try:
            code, said = server.mail(self._address, self._options(self._address))
            if code == 250:
                code, said = server.rcpt(self._address)
            server.rset()
        except OSError as error:
            raise self._account.failure(error) from None
        if code >= 400:
            raise self._sender_refused(code, said)

    def _options(self, recipient: str) -> list[str]:
        return [] if f"{self._address}{recipient}".isascii() else ["SMTPUTF8"]

    def send(self, recipient: str, message: bytes) -> Rejection | None:
        server = self.connect()
        recipient = "@".join(for_sending(recipient))
        try:
            server.sendmail(self._address, [recipient], message, self._options(recipient))
        except smtplib.SMTPNotSupportedError:
            return Rejection(self._account.in_words("odd_letters"), Scope.NO_SUCH_RECIPIENT)
        except smtplib.SMTPRecipientsRefused as error:
            return self._rejection(*error.recipients[recipient], is_about_recipient=True)
        except smtplib.SMTPDataError as error:
            return self._rejection(error.smtp_code, error.smtp_error, is_about_recipient=False)
        except smtplib.SMTPSenderRefused as error:
            if error.smtp_code != _TOO_LARGE:
                raise self._sender_refused(error.smtp_code, error.smtp_error) from None
            return Rejection(self._said(error.smtp_code, error.smtp_error), Scope.LETTER_FOR_NOW)
        except OSError as error:
            self.close()
            return Rejection(str(self._account.failure(error)), Scope.LINE_LOST)
        return None

    def _said(self, code: int, said: bytes | str) -> str:
        return f"{code} {self._account.quoted(said)}"

    def _sender_refused(self, code: int, said: bytes | str) -> PutOffError:
        text = self._said(code, said)
        if code < 500 or _SENDERS_LIMIT.search(text):
            return self._account.puts_off(text)
        return PutOffError(self._account.in_words("wrong_sender", text, address=self._address))

    def _rejection(self, code: int, said: bytes | str, *, is_about_recipient: bool) -> Rejection:
        """Only a refusal that clearly means the recipient is final."""
        text = self._said(code, said)
        match = _STATUS.search(text)
        status = f"{match[1]}.{match[2]}" if match else ""
        if code == 421:
            self.close()
            return Rejection(text, Scope.LINE_LOST)
        if code >= 500 and status in _NO_SUCH_RECIPIENT:
            return Rejection(text, Scope.NO_SUCH_RECIPIENT)
        # The recipient's mailbox can be over a limit too, and so can the size of one letter.
        is_about_size = code == _TOO_LARGE or status.startswith(("2.", "3.4"))
        if status == _OVER_QUOTA or (_SENDERS_LIMIT.search(text) and not is_about_size):
            raise self._account.puts_off(text)
        if not is_about_recipient:
            return Rejection(text, Scope.LETTER_FOR_NOW)
        names_no_other_cause = status in _VAGUE and not _SENDERS_FAULT.search(text)
        if code >= 500 and names_no_other_cause and not is_about_size:
            return Rejection(text, Scope.NO_SUCH_RECIPIENT)
        return Rejection(text, Scope.RECIPIENT_FOR_NOW)

    def close(self) -> None:
        if server := self._server:
            self._server = None
            with suppress(OSError):
                server.quit()
            server.close()
