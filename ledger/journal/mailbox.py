"""How far `post` has got with the mailbox and the site, and who hosts it: records and state."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from ledger.journal.record import LONG_AGO, Record

ServerKind = Literal["imap", "smtp"]


class Cursor(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How far a mail folder was read: all mail up to `last_uid`, apart from the `unfetched`.

    A UID is the number that the server gives to a mail within its folder.
    """

    # The user and the server.
    account: str
    folder: str
    # The server changes this number when it gives the mails new UIDs. It is 0 if it names none.
    validity: int
    last_uid: int = 0
    # The mails that the server has not handed over: by UID, the ID that each has in the inbox.
    unfetched: dict[int, str] = {}
    # When the folder was last read to its end and had something new.
    read_at: datetime | None = None
    # Mail that arrived before this was dealt with before the folder was first read.
    old_before: datetime = LONG_AGO
    # In a rebuilt folder or a new mailbox, old mail can look as if it had just come. This is how
    # far the mail had been read until then.
    read_until: datetime | None = None
    # Without a validity, the hashes of the mail that was found last time.
    seen: tuple[str, ...] = ()


class BackOff(Struct, frozen=True):
    """A server has failed, and is left alone `until` then, unless its `settings` are changed."""

    settings: str
    until: datetime
    failures: int
    cause: str
    # The cause by language. An earlier release did not record that.
    translations: dict[str, str] = {}


class PostBegan(Record, tag="post.began"):
    """`post` has begun to host the campaign. `commits` is the log's length at that time.

    Later commits are mailed and published. Mail from before `since` was dealt with by hand.
    """

    since: datetime
    commits: int
    # Whether the mailbox's address goes into the log, if that has none. The first releases kept it
    # private, so a campaign that they have hosted publishes it only when it is announced.
    names_address: bool = False


class HostClaimed(Record, tag="host.claimed"):
    """The copy that this `token` belongs to is the host from now on."""

    token: str
    # What this computer knew of the former host: the last seal of that host's log, if this copy's
    # log lacks it, and the keys of the letters that the former host had sent.
    lacking_seal: str = ""
    sent_keys: tuple[str, ...] = ()


class FolderRead(Record, tag="folder.read"):
    """A folder of the mailbox was read up to this cursor."""

    cursor: Cursor


class BackOffSet(Record, tag="back_off.set"):
    """A server is to be left alone for a while. None ends that."""

    server: ServerKind
    back_off: BackOff | None


class ResendAsked(Record, tag="resend.asked"):
    """The game master has asked to send again. That ends every back-off, and every failure."""


class SitePublished(Record, tag="site.published"):
    """The site was published. `commits` is the log's length at that time."""

    commits: int


class PostState(Struct):
    """How far `post` has got. `began` is None in a campaign that it has never hosted."""

    began: PostBegan | None = None
    host_token: str = ""
    published_commits: int = 0
    cursors: list[Cursor] = []
    back_offs: dict[ServerKind, BackOff] = {}
    # The numbers of commits that were made in another copy, until `post` is resumed.
    missed_commits: list[int] = []
    # When another copy last played a round. It has dealt with the mail up to then.
    played_elsewhere_at: datetime | None = None
    # The seal of a commit that was once made, and that this log lacks.
    lacking_seal: str = ""

    def cursor_of(self, account: str, folder: str) -> Cursor | None:
        """Returns a folder's cursor, or None if that folder was never read."""
        for cursor in self.cursors:
            if cursor.account == account and cursor.folder == folder:
                return cursor
        return None

    def move(self, cursor: Cursor) -> Cursor | None:
        """Sets a folder's cursor, and returns the one that it replaces, if any."""
        old_cursor = self.cursor_of(cursor.account, cursor.folder)
        if old_cursor:
            self.cursors.remove(old_cursor)
        self.cursors.append(cursor)
        return old_cursor
