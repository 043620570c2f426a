"""Collecting new mail: it is stored together with the cursor, and only then judged."""

import hashlib
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from ledger.journal.inbox import UNFETCHED, KeptMail, MailJudged, MailStored, mail_file
from ledger.journal.mailbox import Cursor, FolderRead, PostState
from ledger.journal.record import LONG_AGO, Record
from ledger.mail.accounts import Account, ServerError
from ledger.mail.envelope import envelope_of
from ledger.mail.fetching import Fetched, Mailbox, Unfetched, open_mailbox
from ledger.post import back_off
from ledger.post.current_pass import Pass
from ledger.turbo2000.desk import fetched_mail
from ledger.turbo2000.desk.desk import Desk
from projections.core.wording import Wording

# A folder that is read from its start is searched only so far back from the start of the round.
_LOOKING_BACK = timedelta(days=30)
_MOST_LISTED = 50


def judge_stored_mail(run: Pass) -> None:
    """Also finishes what a pass that was cut short has left."""
    with run.step() as desk:
        _remove_unwanted(desk)
        judged = fetched_mail.judge_stored_mail(desk, run.settings.address)
        _remove_unwanted(desk)
    about_game = [mail for mail in judged if mail.status != "ignored"]
    for mail in about_game[:_MOST_LISTED]:
        facts = {"id": mail.short_id, "sender": mail.sender, "outcome": outcome_of(mail, run.say)}
        run.outcome.done.append(run.say("post.mail.judged", **facts))
    if len(about_game) > _MOST_LISTED:
        run.outcome.done.append(run.say("post.mail.more", count=len(about_game) - _MOST_LISTED))


def outcome_of(mail: KeptMail, say: Wording) -> str:
    key = "bounce" if mail.reason == "bounce" else mail.status
    return say(f"post.outcome.{key}", teams=mail.teams)


def _remove_unwanted(desk: Desk) -> None:
    inbox = desk.journal.state.inbox
    # A mail that is fetched a second time under the same UID lands on its own kept file.
    kept = {mail.file for mail in inbox.mails.values()} if inbox.unwanted else set()
    for file in set(inbox.unwanted) - kept:
        desk.journal.require_private().remove(file)


def collect_mail(run: Pass, account: Account) -> None:
    """Reads every folder. Raises `ServerError` if one could not be read to its end."""
    errors = []
    with open_mailbox(account) as mailbox:
        with run.step() as desk:
            back_off.end(desk, account)
            # Each folder goes by how things stood before this pass.
            post = replace(desk.journal.state.post)
        for name in mailbox.folders_to_read(run.settings.imap.folder):
            try:
                folder = mailbox.open(name)
                place = Cursor(
                    account=f"{account.user} {account.host}", folder=name, validity=folder.validity
                )
                cursor = _cursor_for(place, post, run.history.opened_at())
                _FolderReader(run, mailbox, cursor).read(folder.last_uid)
            except ServerError as error:
                errors.append(
                    ServerError(run.say("server.folder_unread", folder=name, cause=error))
                )
    if errors:
        raise errors[0]


def _cursor_for(place: Cursor, post: PostState, round_began: datetime) -> Cursor:
    """The folder's cursor if its UIDs still hold. Else one that reads it from its start."""
    before = post.cursor_of(place.account, place.folder)
    if before and place.validity and before.validity == place.validity:
        return before
    last_read = max((cursor.read_at for cursor in post.cursors if cursor.read_at), default=None)
    if last_read is None:
        return replace(place, old_before=post.began.since if post.began else round_began)
    is_rebuilt = before and before.validity and place.validity
    is_new_mailbox = all(cursor.account != place.account for cursor in post.cursors)
    return replace(
        place,
        old_before=min(round_began, last_read),
        read_until=last_read if is_rebuilt or is_new_mailbox else None,
        seen=before.seen if before and not place.validity else (),
    )


class _FolderReader:
    def __init__(self, run: Pass, mailbox: Mailbox, cursor: Cursor) -> None:
        self._run = run
        self._mailbox = mailbox
        self._cursor = cursor
        self._started = run.clock()
        self._seen: list[str] = []

    def read(self, last_uid: int) -> None:
        """`last_uid` was the folder's last when it was opened."""
        cursor = self._cursor
        with self._run.step() as desk:
            inbox = desk.journal.state.inbox
            wanted = [uid for uid, mail in cursor.unfetched.items() if not inbox.is_settled(mail)]
        again = self._mailbox.still_there(wanted)
        self._cursor = replace(cursor, unfetched={uid: cursor.unfetched[uid] for uid in again})
        since = None if cursor.read_at else (cursor.old_before - _LOOKING_BACK).date()
        new = self._mailbox.uids_after(cursor.last_uid, since)
        has_news = False
        for batch in self._mailbox.batches([*again, *new]):
            with self._run.step() as desk:
                has_news |= self._store(batch, desk)
            judge_stored_mail(self._run)
        # Mail that is too old to be fetched must not count as new the next time.
        last_uid = max(self._cursor.last_uid, last_uid)
        cursor = replace(self._cursor, last_uid=last_uid, seen=tuple(self._seen))
        with self._run.step() as desk:
            stored = desk.journal.state.post.cursor_of(cursor.account, cursor.folder)
            is_unchanged = (
                stored and stored.read_at and stored == replace(cursor, read_at=stored.read_at)
            )
            # An idle pass writes nothing.
            if has_news or not is_unchanged:
                desk.write(FolderRead(replace(cursor, read_at=self._started)))
            self._run.outcome.faults += _faults_of(cursor, desk, self._run.say)

    def _store(self, batch: Sequence[Fetched | Unfetched], desk: Desk) -> bool:
        """Writes the mails, and then the cursor with their records. Returns whether any was new."""
        inbox = desk.journal.state.inbox
        label = self._run.history.open_state().open_round
        unfetched = dict(self._cursor.unfetched)
        records: list[Record] = []
        for mail in batch:
            if isinstance(mail, Fetched):
                unfetched.pop(mail.uid, None)
                if self._is_new(mail):
                    records.append(self._stored(mail, label, desk))
                continue
            entry = self._entry_for(mail, label, desk.now)
            if not inbox.is_settled(entry.id):
                unfetched[mail.uid] = entry.id
            if entry.id not in inbox.known:
                records.append(MailJudged(entry, tells_master=True))
        last_uid = max(self._cursor.last_uid, *(mail.uid for mail in batch))
        self._cursor = replace(self._cursor, last_uid=last_uid, unfetched=unfetched)
        if records:
            desk.write(*records, FolderRead(self._cursor))
        return bool(records)

    def _is_new(self, mail: Fetched) -> bool:
        """Where the UIDs cannot be trusted, a mail is known by its bytes."""
        if self._cursor.validity:
            return True
        digest = hashlib.sha256(mail.raw).hexdigest()[:16] + ("-deleted" if mail.is_deleted else "")
        self._seen.append(digest)
        return digest not in self._cursor.seen

    def _name_of(self, uid: int, raw: bytes = b"") -> str:
        cursor = self._cursor
        place = f"{cursor.account} {cursor.folder} {cursor.validity} {uid}"
        return hashlib.sha256(place.encode(errors="replace") + raw).hexdigest()[:32]

    def _stored(self, mail: Fetched, label: str, desk: Desk) -> MailStored:
        private = desk.journal.require_private()
        file = mail_file(label, self._name_of(mail.uid, mail.raw))
        private.store(file, mail.raw)
        played_elsewhere_at = desk.journal.state.post.played_elsewhere_at or LONG_AGO
        return MailStored(
            file,
            mail.arrived,
            is_too_large=mail.is_too_large,
            is_deleted=mail.is_deleted,
            is_old=mail.arrived < max(self._cursor.old_before, played_elsewhere_at),
            read_until=self._cursor.read_until,
        )

    def _entry_for(self, mail: Unfetched, label: str, now: datetime) -> KeptMail:
        return KeptMail(
            id=self._name_of(mail.uid),
            arrived=mail.arrived or now,
            sender=envelope_of(mail.headers).sender,
            round=label,
            status="held",
            reason=UNFETCHED,
            details={"cause": mail.cause},
        )


def _faults_of(cursor: Cursor, desk: Desk, say: Wording) -> Iterator[str]:
    if not cursor.validity:
        yield say("server.no_validity", folder=cursor.folder)
    for mail in map(desk.journal.mail, list(cursor.unfetched.values())[:_MOST_LISTED]):
        said = mail.details.get("cause")
        yield say("server.unfetched", id=mail.short_id, folder=cursor.folder, said=said)
