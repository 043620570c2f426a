"""Fetches mail by IMAP. Folders are opened read-only, so no mail is marked, moved or lost."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from imapclient import IMAPClient, exceptions

from ledger.files.given import MAX_FILE_BYTES
from ledger.mail.accounts import Account, ServerError
from ledger.mail.tls import TIME_LIMIT_SECONDS, verifying_context

# imapclient raises the last three on a reply that it cannot parse.
_FAILURES = (OSError, exceptions.IMAPClientError, ValueError, TypeError, LookupError)
# A batch has at most so many mails, and so many bytes unless it is a single mail.
_BATCH = 200
_BATCH_BYTES = 10_000_000
# Where providers put mail that they distrust, if they don't mark that folder as \Junk.
_JUNK_NAMES = {
    *("junk", "junk e-mail", "junk email", "junk-e-mail", "spam", "bulk", "bulk mail"),
    *("junk mail", "junkmail", "spamverdacht", "unbekannt", "unknown", "unerwünscht"),
}
# A name with one of these flags cannot be opened.
_NO_FOLDER_FLAGS = {rb"\noselect", rb"\nonexistent"}


class Fetched(NamedTuple):
    """A mail that the server has handed over. Of one that is too large, `raw` has the headers."""

    uid: int
    arrived: datetime
    raw: bytes
    is_too_large: bool
    is_deleted: bool


class Unfetched(NamedTuple):
    """A mail that the server has not handed over. It may have given its time and its headers."""

    uid: int
    cause: str
    arrived: datetime | None
    headers: bytes


class OpenFolder(NamedTuple):
    # While it stays the same, so do the UIDs. It is 0 if the server has not said.
    validity: int
    last_uid: int


class _Listing(NamedTuple):
    """What the server says about a mail, without handing it over."""

    arrived: datetime
    size: int
    is_deleted: bool


class Mailbox:
    """An account that is logged in. Its methods raise `ServerError` if nothing more can be read."""

    def __init__(self, client: IMAPClient, account: Account) -> None:
        self._client = client
        self._account = account
        # By UID, what the server said when it refused a mail of the open folder.
        self._refusals: dict[int, str] = {}

    def folders_to_read(self, main: str) -> list[str]:
        """Returns the main folder, and then those into which a provider sorts doubtful mail."""
        with _explained(self._account):
            folders = self._client.list_folders()
        names = [name for _, _, name in folders]
        if main.upper() != "INBOX" and main not in names:
            known_names = ", ".join(self._account.quoted(name) for name in names)
            raise self._account.error(ServerError, "no_folder", folder=main, known=known_names)
        names_to_read = [main]
        for flags, delimiter, name in folders:
            if _is_junk_folder(flags, delimiter, name) and name not in names_to_read:
                names_to_read.append(name)
        return names_to_read

    def open(self, folder: str) -> OpenFolder:
        """Opens the folder that the other methods then read."""
        self._refusals = {}
        with _explained(self._account):
            status = self._client.select_folder(folder, readonly=True)
            is_empty = b"EXISTS" in status and not status[b"EXISTS"]
            last_uids = [] if is_empty else self._client.search(["UID", "*"])
        return OpenFolder(int(status.get(b"UIDVALIDITY", 0)), max(last_uids, default=0))

    def uids_after(self, last_uid: int, since: date | None) -> list[int]:
        """Returns the UIDs above `last_uid`. With `since`, earlier days' mail is left out."""
        criteria: list[str | date] = ["UID", f"{last_uid + 1}:*"]
        if since:
            criteria += ["SINCE", since]
        with _explained(self._account):
            # The server always counts the newest mail into "n:*", even if its UID is below n.
            return sorted(uid for uid in self._client.search(criteria) if uid > last_uid)

    def still_there(self, uids: Collection[int]) -> list[int]:
        """Returns those of the UIDs that the folder still has."""
        if not uids:
            return []
        return [uid for uid in self.uids_after(min(uids) - 1, None) if uid in uids]

    def batches(self, uids: Sequence[int]) -> Iterator[list[Fetched | Unfetched]]:
        """Fetches the mails batch by batch. Every UID gets a result, in the order of the UIDs."""
        with _explained(self._account):
            for start in range(0, len(uids), _BATCH):
                yield from self._fetch(uids[start : start + _BATCH])

    def headers(self, uids: Sequence[int]) -> dict[int, bytes]:
        """Returns the headers of these mails by UID, for each that the server hands over."""
        with _explained(self._account):
            return self._fetch_section(uids, "HEADER")

    def _fetch(self, uids: Sequence[int]) -> Iterator[list[Fetched | Unfetched]]:
        """Fetches the mails as one batch, or in halves if they are too large for that."""
        listings = self._fetch_listings(uids)
        total_size = sum(listing.size for listing in listings.values())
        if len(uids) > 1 and total_size > _BATCH_BYTES:
            middle = len(uids) // 2
            yield from self._fetch(uids[:middle])
            yield from self._fetch(uids[middle:])
        else:
            yield self._fetch_batch(uids, listings)

    def _fetch_batch(
        self, uids: Sequence[int], listings: dict[int, _Listing]
    ) -> list[Fetched | Unfetched]:
        """Returns a result for each UID. Of a mail that is too large, only headers are fetched.

        A mail that has no listing, or that the server does not hand over, is `Unfetched`.
        """
        small_uids = [uid for uid, listing in listings.items() if listing.size <= MAX_FILE_BYTES]
        whole_mails = self._fetch_section(small_uids, "")
        headers = self._fetch_section([uid for uid in uids if uid not in whole_mails], "HEADER")
        batch: list[Fetched | Unfetched] = []
        for uid in uids:
            cause = self._refusals.get(uid, "")
            listing = listings.get(uid)
            if listing is None:
                batch.append(Unfetched(uid, cause, None, headers.get(uid, b"")))
                continue
            is_too_large = listing.size > MAX_FILE_BYTES
            raw = headers.get(uid) if is_too_large else whole_mails.get(uid)
            if raw:
                batch.append(Fetched(uid, listing.arrived, raw, is_too_large, listing.is_deleted))
            else:
                batch.append(Unfetched(uid, cause, listing.arrived, headers.get(uid, b"")))
        return batch

    def _fetch_listings(self, uids: Sequence[int]) -> dict[int, _Listing]:
        """Returns each mail's time of arrival, size and state, by UID."""
        listings = {}
        for uid, parts in self._fetch_parts(uids, ["INTERNALDATE", "FLAGS", "RFC822.SIZE"]).items():
            # The server's time is in whole seconds. Adding the UID as microseconds keeps the
            # mails of one second in their order.
            arrived = parts[b"INTERNALDATE"] + timedelta(microseconds=uid % 1_000_000)
            # A draft was never sent, so it counts as little as a deleted mail.
            is_deleted = rb"\Deleted" in parts[b"FLAGS"] or rb"\Draft" in parts[b"FLAGS"]
            listings[uid] = _Listing(arrived, parts[b"RFC822.SIZE"], is_deleted)
        return listings

    def _fetch_section(self, uids: Sequence[int], section: str) -> dict[int, bytes]:
        """Returns one section of each mail, such as "HEADER", by UID.

        The section "" is the whole mail. A mail is left out if the server gives nothing for it.
        """
        texts = {}
        for uid, parts in self._fetch_parts(uids, [f"BODY.PEEK[{section}]"]).items():
            if text := parts[f"BODY[{section}]".encode()]:
                texts[uid] = text
        return texts

    def _fetch_parts(
        self, uids: Sequence[int], part_names: list[str]
    ) -> dict[int, dict[bytes, Any]]:
        """Returns these parts of each mail, such as "FLAGS", by UID.

        A mail is left out unless the server gives all of them. If the server refuses a mail, its
        reason is noted in `_refusals`.
        """
        try:
            reply = self._client.fetch(uids, part_names)
        except exceptions.IMAPClientAbortError:
            # The connection is lost, so no other mail can be fetched either.
            raise
        except exceptions.IMAPClientError as error:
            reply = {}
            if len(uids) == 1:
                self._refusals.setdefault(uids[0], self._account.quoted(error))
        names_in_reply = [name.replace(".PEEK", "").encode() for name in part_names]
        parts_by_uid = {}
        for uid, parts in reply.items():
            if all(parts.get(name) is not None for name in names_in_reply):
                parts_by_uid[uid] = parts
        # One damaged mail can fail the whole request, so the rest are asked for one by one.
        if len(uids) > 1:
            for uid in uids:
                if uid not in parts_by_uid:
                    parts_by_uid |= self._fetch_parts([uid], part_names)
        return parts_by_uid


def _is_junk_folder(flags: Sequence[bytes], delimiter: bytes | None, name: str) -> bool:
    """Tells whether a folder can be opened, and is for junk by its flags or by its name."""
    lower_case_flags = {flag.lower() for flag in flags}
    if lower_case_flags & _NO_FOLDER_FLAGS:
        return False
    separator = delimiter.decode() if delimiter else "/"
    last_part_of_name = name.rpartition(separator)[2]
    return rb"\junk" in lower_case_flags or last_part_of_name.lower() in _JUNK_NAMES


@contextmanager
def _explained(account: Account) -> Iterator[None]:
    """Turns what imapclient raises into a `ServerError` that a hobbyist can understand."""
    try:
        yield
    except exceptions.LoginError as error:
        if isinstance(error.__context__, exceptions.IMAPClientAbortError):
            raise account.puts_off(error) from None
        raise account.login_refused(error) from None
    except _FAILURES as error:
        raise account.failure(error) from None


@contextmanager
def open_mailbox(account: Account) -> Iterator[Mailbox]:
    """Logs in to the IMAP server for the `with` block, and closes the connection afterwards."""
    with _explained(account):
        context = verifying_context(account.ca_file)
        is_ssl = account.security == "ssl"
        client = IMAPClient(
            account.host, account.port, ssl=is_ssl, ssl_context=context, timeout=TIME_LIMIT_SECONDS
        )
    try:
        with _explained(account):
            # Otherwise imapclient would give times without their time zone.
            client.normalise_times = False
            if account.security == "starttls":
                client.starttls(context)
            # LOGIN, which every server has, takes only ASCII.
            if account.user.isascii() and account.password.isascii():
                client.login(account.user, account.password)
            else:
                client.plain_login(account.user, account.password)
        yield Mailbox(client, account)
        with suppress(*_FAILURES):
            client.logout()
    finally:
        with suppress(*_FAILURES):
            client.shutdown()
