"""Mail from an IMAP server. Folders are opened read-only, so no mail is marked, moved or lost."""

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
_BATCH = 200
_BATCH_BYTES = 10_000_000
# Where providers put mail that they distrust, if they don't mark that folder as \Junk.
_JUNK_NAMES = {
    *("junk", "junk e-mail", "junk email", "junk-e-mail", "spam", "bulk", "bulk mail"),
    *("junk mail", "junkmail", "spamverdacht", "unbekannt", "unknown", "unerwünscht"),
}
_NO_FOLDER = {rb"\noselect", rb"\nonexistent"}


class Fetched(NamedTuple):
    """Of a mail that is too large, there are only the headers."""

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


class Mailbox:
    """Raises `ServerError` where nothing more can be read."""

    def __init__(self, client: IMAPClient, account: Account) -> None:
        self._client = client
        self._account = account
        # By UID, what the server said when it refused a mail of the open folder.
        self._refusals: dict[int, str] = {}

    def folders_to_read(self, main: str) -> list[str]:
        """The folder that is named, and then those into which a provider sorts doubtful mail."""
        with _explained(self._account):
            listed = self._client.list_folders()
        names = []
        junk = []
        for flags, delimiter, name in listed:
            marks = {flag.lower() for flag in flags}
            last_part = name.rpartition((delimiter or b"/").decode())[2]
            names.append(name)
            if (rb"\junk" in marks or last_part.lower() in _JUNK_NAMES) and not marks & _NO_FOLDER:
                junk.append(name)
        if main.upper() != "INBOX" and main not in names:
            known = ", ".join(map(self._account.quoted, names))
            raise ServerError(self._account.in_words("no_folder", folder=main, known=known))
        return list(dict.fromkeys([main, *junk]))

    def open(self, folder: str) -> OpenFolder:
        self._refusals = {}
        with _explained(self._account):
            facts = self._client.select_folder(folder, readonly=True)
            uids = self._client.search(["UID", "*"]) if facts.get(b"EXISTS", 1) else []
        return OpenFolder(int(facts.get(b"UIDVALIDITY", 0)), max(uids, default=0))

    def uids_after(self, last_uid: int, since: date | None) -> list[int]:
        criteria = ["UID", f"{last_uid + 1}:*", *(["SINCE", since] if since else [])]
        with _explained(self._account):
            # A range that ends in * has the last mail, even if that lies below it.
            return sorted(uid for uid in self._client.search(criteria) if uid > last_uid)

    def still_there(self, uids: Collection[int]) -> list[int]:
        if not uids:
            return []
        return [uid for uid in self.uids_after(min(uids) - 1, None) if uid in uids]

    def batches(self, uids: Sequence[int]) -> Iterator[list[Fetched | Unfetched]]:
        """Has an item for every one of the UIDs, in their order."""
        with _explained(self._account):
            for start in range(0, len(uids), _BATCH):
                yield from self._fetch(uids[start : start + _BATCH])

    def headers(self, uids: Sequence[int]) -> dict[int, bytes]:
        with _explained(self._account):
            return self._texts(uids, "HEADER")

    def _fetch(self, uids: Sequence[int]) -> Iterator[list[Fetched | Unfetched]]:
        facts = self._parts(uids, ["INTERNALDATE", "FLAGS", "RFC822.SIZE"])
        sizes = {uid: parts[b"RFC822.SIZE"] for uid, parts in facts.items()}
        if len(uids) > 1 and sum(sizes.values()) > _BATCH_BYTES:
            yield from self._fetch(uids[: len(uids) // 2])
            yield from self._fetch(uids[len(uids) // 2 :])
            return
        bodies = self._texts([uid for uid, size in sizes.items() if size <= MAX_FILE_BYTES], "")
        headers = self._texts([uid for uid in uids if uid not in bodies], "HEADER")
        batch: list[Fetched | Unfetched] = []
        for uid in uids:
            cause = self._refusals.get(uid, "")
            if uid not in facts:
                batch.append(Unfetched(uid, cause, None, headers.get(uid, b"")))
                continue
            # The server's time is in whole seconds, within which the UID gives the order.
            arrived = facts[uid][b"INTERNALDATE"] + timedelta(microseconds=uid % 1_000_000)
            is_too_large = sizes[uid] > MAX_FILE_BYTES
            is_deleted = bool({rb"\Deleted", rb"\Draft"} & set(facts[uid][b"FLAGS"]))
            if raw := (headers if is_too_large else bodies).get(uid):
                batch.append(Fetched(uid, arrived, raw, is_too_large, is_deleted))
            else:
                batch.append(Unfetched(uid, cause, arrived, headers.get(uid, b"")))
        yield batch

    def _texts(self, uids: Sequence[int], part: str) -> dict[int, bytes]:
        answer = self._parts(uids, [f"BODY.PEEK[{part}]"])
        texts = {uid: parts[f"BODY[{part}]".encode()] for uid, parts in answer.items()}
        return {uid: text for uid, text in texts.items() if text}

    def _parts(self, uids: Sequence[int], names: list[str]) -> dict[int, dict[bytes, Any]]:
        """Leaves out each mail of which the server has not given all these parts."""
        wanted = [name.replace(".PEEK", "").encode() for name in names]
        try:
            answer = self._client.fetch(uids, names)
        except exceptions.IMAPClientAbortError:
            raise
        except exceptions.IMAPClientError as error:
            answer = {}
            if len(uids) == 1:
                self._refusals.setdefault(uids[0], self._account.quoted(error))
        found = {
            uid: parts
            for uid, parts in answer.items()
            if all(parts.get(name) is not None for name in wanted)
        }
        # One damaged mail can fail the whole request, so the rest are asked for one by one.
        for uid in (uid for uid in uids if uid not in found and len(uids) > 1):
            found |= self._parts([uid], names)
        return found


@contextmanager
def _explained(account: Account) -> Iterator[None]:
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
    with _explained(account):
        context = verifying_context(account.ca_file)
        is_ssl = account.security == "ssl"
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
        yield Mailbox(client, account)
        with suppress(*_FAILURES):
            client.logout()
    finally:
        with suppress(*_FAILURES):
            client.shutdown()
