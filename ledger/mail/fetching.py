"""Mail from an IMAP server. The folder is opened read-only, so no mail is marked, moved or lost."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from imapclient import IMAPClient, exceptions

from ledger.files.given import MAX_FILE_BYTES
from ledger.mail.accounts import Account, ServerError
from ledger.mail.tls import TIME_LIMIT_SECONDS, verifying_context

_FAILURES = (OSError, exceptions.IMAPClientError, UnicodeError)
_BATCH, _BATCH_BYTES = 200, 10_000_000


class Fetched(NamedTuple):
    """Of a mail that is too large, or that the server cannot deliver, there are only headers."""

    uid: int
    arrived: datetime
    raw: bytes
    is_whole: bool
    is_discarded: bool


class Mailbox:
    def __init__(self, client: IMAPClient, account: Account, folder: str) -> None:
        self._client, self._account = client, account
        if folder.upper() != "INBOX" and not client.folder_exists(folder):
            names = ", ".join(account.quoted(name) for _, _, name in client.list_folders())
            raise ServerError(f"{account} has no folder {folder}. It has: {names}.")
        # While it stays the same, so do the UIDs.
        self.validity = int(client.select_folder(folder, readonly=True)[b"UIDVALIDITY"])
        self.last_uid: int = max(client.search(["UID", "*"]), default=0)

    def batches(self, after_uid: int, since: date | None) -> Iterator[list[Fetched]]:
        """In the order of their UIDs."""
        criteria = ["UID", f"{after_uid + 1}:*", *(["SINCE", since] if since else [])]
        with _explained(self._account):
            # A range that ends in * has the last mail, even if that lies below it.
            uids = sorted(uid for uid in self._client.search(criteria) if uid > after_uid)
            for start in range(0, len(uids), _BATCH):
                yield from self._fetch(uids[start : start + _BATCH])

    def _fetch(self, uids: Sequence[int]) -> Iterator[list[Fetched]]:
        facts = self._parts(uids, ["INTERNALDATE", "FLAGS", "RFC822.SIZE"])
        if len(uids) > 1 and sum(own[b"RFC822.SIZE"] for own in facts.values()) > _BATCH_BYTES:
            yield from self._fetch(uids[: len(uids) // 2])
            yield from self._fetch(uids[len(uids) // 2 :])
            return
        fitting = [uid for uid, own in facts.items() if own[b"RFC822.SIZE"] <= MAX_FILE_BYTES]
        bodies = self._texts(fitting, "")
        headers = self._texts([uid for uid in facts if uid not in bodies], "HEADER")
        yield [
            Fetched(
                uid,
                # The server's time is in whole seconds, within which the UID gives the order.
                own[b"INTERNALDATE"] + timedelta(microseconds=uid % 1_000_000),
                bodies.get(uid) or headers.get(uid, b""),
                is_whole=uid in bodies,
                is_discarded=bool({rb"\Deleted", rb"\Draft"} & set(own[b"FLAGS"])),
            )
            for uid, own in sorted(facts.items())
        ]

    def _parts(self, uids: Sequence[int], names: list[str]) -> dict[int, dict[bytes, Any]]:
        """A server also tells of flags that another program has changed meanwhile."""
        wanted = names[0].replace(".PEEK", "").encode()
        answer = self._client.fetch(uids, names)
        return {uid: own for uid, own in answer.items() if own.get(wanted) is not None}

    def _texts(self, uids: Sequence[int], part: str) -> dict[int, bytes]:
        try:
            answer = self._parts(uids, [f"BODY.PEEK[{part}]"])
        except exceptions.IMAPClientAbortError:
            raise
        except exceptions.IMAPClientError:
            # One damaged mail fails the whole request.
            singly = (self._texts([uid], part) for uid in uids if len(uids) > 1)
            return {uid: text for own in singly for uid, text in own.items()}
        return {uid: own[f"BODY[{part}]".encode()] for uid, own in answer.items()}


@contextmanager
def _explained(account: Account) -> Iterator[None]:
    try:
        yield
    except exceptions.LoginError as error:
        if isinstance(error.__context__, exceptions.IMAPClientAbortError):
            raise account.failure(error) from None
        raise account.login_refused(error) from None
    except _FAILURES as error:
        raise account.failure(error) from None


@contextmanager
def open_mailbox(account: Account, folder: str) -> Iterator[Mailbox]:
    with _explained(account):
        context, is_ssl = verifying_context(account.ca_file), account.security == "ssl"
        client = IMAPClient(
            account.host, account.port, ssl=is_ssl, ssl_context=context, timeout=TIME_LIMIT_SECONDS
        )
    try:
        with _explained(account):
            client.normalise_times = False
            if account.security == "starttls":
                client.starttls(context)
            # LOGIN, which every server has, takes only ASCII.
            is_ascii = f"{account.user}{account.password}".isascii()
            (client.login if is_ascii else client.plain_login)(account.user, account.password)
            mailbox = Mailbox(client, account, folder)
        yield mailbox
        with suppress(*_FAILURES):
            client.logout()
    finally:
        with suppress(*_FAILURES):
            client.shutdown()
