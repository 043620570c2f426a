"""Mail to an SMTP server."""

import base64
import smtplib
from contextlib import suppress
from typing import NamedTuple

from ledger.mail.accounts import Account
from ledger.mail.addresses import for_sending
from ledger.mail.tls import TIME_LIMIT_SECONDS, verifying_context


class Rejection(NamedTuple):
    """Of one letter. One that is not `for_good` may pass later."""

    cause: str
    for_good: bool


class Sender:
    """Raises `ServerError` where no letter could pass. It connects again after a lost line."""

    def __init__(self, account: Account, address: str) -> None:
        self._account, self._address = account, "@".join(for_sending(address))
        self._server: smtplib.SMTP | None = None

    def connect(self) -> smtplib.SMTP:
        try:
            return self._server or self._log_in()
        except (OSError, UnicodeError) as error:
            self.close()
            if isinstance(error, smtplib.SMTPAuthenticationError) and error.smtp_code >= 500:
                raise self._account.login_refused(error.smtp_error) from None
            raise self._account.failure(error) from None

    def _log_in(self) -> smtplib.SMTP:
        account, context = self._account, verifying_context(self._account.ca_file)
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
        if (login := f"\0{account.user}\0{account.password}").isascii():
            server.login(account.user, account.password)
        elif (said := server.docmd("AUTH PLAIN", base64.b64encode(login.encode()).decode()))[
            0
        ] != 235:
            raise smtplib.SMTPAuthenticationError(*said)
        return server

    def send(self, recipient: str, message: bytes) -> Rejection | None:
        server, recipient = self.connect(), "@".join(for_sending(recipient))
        options = [] if f"{self._address}{recipient}".isascii() else ["SMTPUTF8"]
        try:
            server.sendmail(self._address, [recipient], message, options)
        except smtplib.SMTPNotSupportedError:
            return Rejection("your provider cannot send to an address with such letters", True)
        except smtplib.SMTPRecipientsRefused as error:
            return self._rejection(*error.recipients[recipient])
        except smtplib.SMTPDataError as error:
            return self._rejection(error.smtp_code, error.smtp_error)
        except smtplib.SMTPSenderRefused as error:
            # 552 is about this letter's size.
            if error.smtp_code < 500 or error.smtp_code == 552:
                return self._rejection(error.smtp_code, error.smtp_error)
            raise self._account.failure(error) from None
        except OSError as error:
            self.close()
            return Rejection(str(self._account.failure(error)), False)
        return None

    def _rejection(self, code: int, said: bytes | str) -> Rejection:
        # The server may have hung up.
        self.close()
        return Rejection(f"{code} {self._account.quoted(said)}", code >= 500)

    def close(self) -> None:
        if server := self._server:
            self._server = None
            with suppress(OSError):
                server.quit()
            server.close()
