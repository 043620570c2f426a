"""Reads one mail folder. New mail is stored together with the cursor, and only then judged."""

import hashlib
from collections.abc import Sequence
from datetime import timedelta

from msgspec.structs import replace

from ledger.journal.inbox import UNFETCHED, KeptMail, MailJudged, MailStored, mail_file
from ledger.journal.mailbox import Cursor, FolderRead
from ledger.journal.record import LONG_AGO, Record
from ledger.mail.fetching import Fetched, Mailbox, Unfetched
from ledger.post.current_pass import Pass
from ledger.post.judging import judge_stored_mail
from ledger.turbo2000.desk.desk import Desk
from projections.hosting.messages import message

# A folder that is read from its start is searched only so far back from the start of the round.
_LOOKING_BACK = timedelta(days=30)
_MOST_UNFETCHED_LISTED = 50


class FolderReader:
    """Reads the folder that is open in `mailbox`, from `cursor` to its end."""

    def __init__(self, run: Pass, mailbox: Mailbox, cursor: Cursor) -> None:
        self._run = run
        self._mailbox = mailbox
        self._cursor = cursor
        self._started = run.clock()
        self._has_news = False
        # The hashes of all mail that was fetched, if the folder's UIDs cannot be trusted.
        self._seen: list[str] = []

    def read(self, last_uid: int) -> None:
        """Fetches, stores and judges the folder's new mail, and records how far it has read.

        `last_uid` is the highest UID that the folder had when it was opened.
        """
        uids = [*self._uids_to_try_again(), *self._new_uids()]
        fetched_count = 0
        self._run.progress.report("fetching_mail", fetched_count, len(uids))
        for batch in self._mailbox.batches(uids):
            with self._run.step() as desk:
                self._store_batch(batch, desk)
            judge_stored_mail(self._run)
            fetched_count += len(batch)
            self._run.progress.report("fetching_mail", fetched_count, len(uids))
        # The cursor also moves past mail that was skipped as too old, so no later pass fetches it.
        last_uid = max(self._cursor.last_uid, last_uid)
        self._cursor = replace(self._cursor, last_uid=last_uid, seen=tuple(self._seen))
        with self._run.step() as desk:
            # An idle pass writes nothing.
            if self._has_news or not self._is_cursor_stored(desk):
                desk.write(FolderRead(replace(self._cursor, read_at=self._started)))
            self._report_faults(desk)

    def _uids_to_try_again(self) -> list[int]:
        """Returns the UIDs of the mails that earlier passes could not fetch.

        It leaves out those that the game master has dismissed, or that have left the folder, and
        removes them from the cursor too.
        """
        unfetched = self._cursor.unfetched
        with self._run.step() as desk:
            inbox = desk.journal.state.inbox
            wanted = [uid for uid, mail_id in unfetched.items() if not inbox.is_settled(mail_id)]
        uids = self._mailbox.still_there(wanted)
        self._cursor = replace(self._cursor, unfetched={uid: unfetched[uid] for uid in uids})
        return uids

    def _new_uids(self) -> list[int]:
        """Returns the UIDs after the cursor. A folder's first reading leaves out very old mail."""
        cursor = self._cursor
        since = None if cursor.read_at else (cursor.old_before - _LOOKING_BACK).date()
        return self._mailbox.uids_after(cursor.last_uid, since)

    def _is_cursor_stored(self, desk: Desk) -> bool:
        """Tells whether the journal has this very cursor already, apart from its `read_at`."""
        stored = desk.journal.state.post.cursor_of(self._cursor.account, self._cursor.folder)
        if stored is None or stored.read_at is None:
            return False
        return stored == replace(self._cursor, read_at=stored.read_at)

    def _store_batch(self, batch: Sequence[Fetched | Unfetched], desk: Desk) -> None:
        """Stores a batch of mails in private/, and moves the cursor past them.

        A mail that the server has not handed over is listed in the inbox as held. The cursor
        remembers it, so that a later pass tries it again.
        """
        inbox = desk.journal.state.inbox
        open_round = self._run.history.open_state().open_round
        unfetched = dict(self._cursor.unfetched)
        records: list[Record] = []
        for mail in batch:
            if isinstance(mail, Fetched):
                unfetched.pop(mail.uid, None)
                if self._note_if_new(mail):
                    records.append(self._store_file(mail, open_round, desk))
            else:
                entry = self._inbox_entry_for(mail, open_round, desk)
                if not inbox.is_settled(entry.id):
                    unfetched[mail.uid] = entry.id
                if entry.id not in inbox.known:
                    records.append(MailJudged(entry, tells_master=True))
        last_uid = max(self._cursor.last_uid, *(mail.uid for mail in batch))
        self._cursor = replace(self._cursor, last_uid=last_uid, unfetched=unfetched)
        if records:
            desk.write(*records, FolderRead(self._cursor))
            self._has_news = True

    def _note_if_new(self, mail: Fetched) -> bool:
        """Tells whether a fetched mail is new. If the folder's UIDs can be trusted, each one is.

        Otherwise every pass fetches all mail again. A mail is then new if the last pass did not see
        its hash, and the hash is noted for the next pass.
        """
        if self._cursor.validity:
            return True
        digest = hashlib.sha256(mail.raw).hexdigest()[:16]
        if mail.is_deleted:
            # A mail counts as new again if its mark as deleted is set or removed.
            digest += "-deleted"
        self._seen.append(digest)
        return digest not in self._cursor.seen

    def _name_for(self, uid: int, raw: bytes = b"") -> str:
        """Returns a name for a mail of this folder, which is the same in every pass."""
        cursor = self._cursor
        place = f"{cursor.account} {cursor.folder} {cursor.validity} {uid}"
        return hashlib.sha256(place.encode(errors="replace") + raw).hexdigest()[:32]

    def _store_file(self, mail: Fetched, open_round: str, desk: Desk) -> MailStored:
        """Writes a mail into private/, and returns the record that says so.

        The record calls the mail old if it was dealt with before: before this folder was first
        read, or by another copy of the campaign that has played a round since.
        """
        file = mail_file(open_round, self._name_for(mail.uid, mail.raw))
        desk.journal.require_private().store(file, mail.raw)
        played_elsewhere_at = desk.journal.state.post.played_elsewhere_at or LONG_AGO
        return MailStored(
            file,
            mail.arrived,
            is_too_large=mail.is_too_large,
            is_deleted=mail.is_deleted,
            is_old=mail.arrived < max(self._cursor.old_before, played_elsewhere_at),
            read_until=self._cursor.read_until,
        )

    def _inbox_entry_for(self, mail: Unfetched, open_round: str, desk: Desk) -> KeptMail:
        """Returns the entry by which the inbox lists a mail that the server has not handed over."""
        from ledger.mail.envelope import envelope_of

        return KeptMail(
            id=self._name_for(mail.uid),
            arrived=mail.arrived or desk.now,
            sender=envelope_of(mail.headers).sender,
            round=open_round,
            status="held",
            reason=UNFETCHED,
            details={"cause": mail.cause},
        )

    def _report_faults(self, desk: Desk) -> None:
        """Reports a fault for each unfetched mail, and one if the UIDs cannot be trusted."""
        faults = []
        folder = self._cursor.folder
        if not self._cursor.validity:
            faults.append(message("server.no_validity", folder=folder))
        for mail_id in list(self._cursor.unfetched.values())[:_MOST_UNFETCHED_LISTED]:
            mail = desk.journal.mail(mail_id)
            said = mail.details.get("cause")
            faults.append(message("server.unfetched", id=mail.short_id, folder=folder, said=said))
        self._run.outcome.faults += [fault.because_of("mailbox") for fault in faults]
