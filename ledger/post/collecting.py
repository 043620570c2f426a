"""Collects the new mail from every folder of the mailbox, and deals with a server that fails."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from ledger.journal.mailbox import Cursor, PostState
from ledger.journal.outbox import NoteWithdrawn
from ledger.mail.accounts import Account, LoginError, PutOffError, ServerError
from ledger.mail.fetching import open_mailbox
from ledger.post import back_off
from ledger.post.current_pass import Pass, note_of, tell_once
from ledger.post.folder_reader import FolderReader
from projections.hosting.messages import Message, message, message_of_error

# A laptop is often offline for a while, which is not worth a letter.
_LONGEST_UNTOLD_OUTAGE = timedelta(hours=6)
# The key of each note which says that the mailbox cannot be read begins with this.
_OUTAGE_KEY = "unread "


def read_mailbox(run: Pass, imap: Account, failing_since: datetime) -> Message | None:
    """Stores and judges all new mail. Returns None if that has worked, and otherwise the fault.

    `failing_since` is when the mailbox began to fail. If the last try worked, it is the time of
    this try.
    """
    try:
        _read_folders(run, imap)
    except ServerError as error:
        return _record_failure(run, imap, error, failing_since)
    with run.step() as desk:
        # The mailbox works again, so the game master need not hear of an outage any more.
        untold_notes = desk.journal.state.outbox.notes
        desk.write(*(NoteWithdrawn(key) for key in untold_notes if key.startswith(_OUTAGE_KEY)))
    return None


def _record_failure(
    run: Pass, imap: Account, error: ServerError, failing_since: datetime
) -> Message:
    """Deals with a mailbox that could not be read, and returns the fault in words.

    The game master gets a note if the login was refused, or if the outage is long. If the server
    has turned us away, it is not tried again for a while.
    """
    with run.step() as desk:
        is_long_outage = desk.now - failing_since > _LONGEST_UNTOLD_OUTAGE
        if isinstance(error, LoginError) or is_long_outage:
            news = message("post.unread", cause=error)
            tell_once(desk, note_of(f"{_OUTAGE_KEY}{failing_since}", news, desk.say))
        if isinstance(error, PutOffError):
            return back_off.begin(desk, imap, error)
    return message_of_error(error)


def _read_folders(run: Pass, imap: Account) -> None:
    """Stores and judges the new mail of the main folder and of the spam folders.

    A folder that fails does not stop the others. The first failure is raised at the end.
    """
    faults = []
    with open_mailbox(imap) as mailbox:
        with run.step() as desk:
            # The login has worked, so the server's earlier failures are forgotten.
            back_off.end(desk, imap)
            # Reading one folder moves its cursor. That must not change which mail of the next
            # folder counts as old, so all folders go by this copy.
            post = desk.journal.state.post
            post_before = replace(post, cursors=list(post.cursors))
        for name in mailbox.folders_to_read(run.settings.imap.folder):
            try:
                folder = mailbox.open(name)
                start = Cursor(
                    account=f"{imap.user} {imap.host}", folder=name, validity=folder.validity
                )
                cursor = _cursor_for(start, post_before, run.history.opened_at())
                FolderReader(run, mailbox, cursor).read(folder.last_uid)
            except ServerError as error:
                faults.append(
                    run.say.refusal("server.folder_unread", ServerError, folder=name, cause=error)
                )
    if faults:
        raise faults[0]


def _cursor_for(start: Cursor, post: PostState, round_began: datetime) -> Cursor:
    """Returns the cursor from which a mail folder is to be read.

    That is the stored cursor, if the server has not renumbered the folder's mails, which a new
    `validity` would show. Otherwise it is `start`, the folder's beginning. Old mail is then fetched
    too, so the cursor gets the times by which old mail is told from new.
    """
    stored = post.cursor_of(start.account, start.folder)
    if stored and start.validity and stored.validity == start.validity:
        return stored
    read_times = [cursor.read_at for cursor in post.cursors if cursor.read_at]
    if not read_times:
        # No folder was ever read. The game master has dealt with the earlier mail by hand.
        return replace(start, old_before=post.began.since if post.began else round_began)
    last_read = max(read_times)
    cursor = replace(start, old_before=min(round_began, last_read))
    is_rebuilt = stored and stored.validity and start.validity
    is_new_mailbox = start.account not in {known.account for known in post.cursors}
    if is_rebuilt or is_new_mailbox:
        # Old mail that was copied into the folder can look as if it had just arrived.
        cursor = replace(cursor, read_until=last_read)
    if stored and not start.validity:
        # This server's UIDs cannot be trusted, so known mail is recognised by its hash.
        cursor = replace(cursor, seen=stored.seen)
    return cursor
