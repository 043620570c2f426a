"""Sends the letters that are owed, over one connection. Each is worded just before it goes."""

import hashlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from events.errors import UNFORESEEN
from ledger.core.deadlines import local_moment
from ledger.journal.outbox import (
    Failure,
    LetterDropped,
    LetterFailed,
    LetterSent,
    Note,
    NoteMade,
    OutgoingMail,
    SentLetter,
)
from ledger.journal.players import UNKNOWN_ADDRESS
from ledger.journal.record import Record
from ledger.mail.accounts import Account, PutOffError, ServerError
from ledger.mail.addresses import first_address, for_sending
from ledger.mail.sending import Rejection, Scope, Sender
from ledger.post import back_off, master_letter, reminders
from ledger.post.allowances import DueLetter, allowance_of, apply_daily_limits
from ledger.post.current_pass import Pass, note_of
from ledger.post.headings import failure_at, heading_of
from ledger.turbo2000.desk.desk import Desk
from projections.hosting.messages import Message, message, message_of_error

if TYPE_CHECKING:
    from ledger.mail.drafts import Draft

# A letter is "put off" if the server does not take it now, but may take it later. If that happens
# so many times in a row, the trouble is the server's own, and not that of the recipients.
_MOST_PUT_OFF = 3
_MOST_CONNECTIONS_LOST = 2
# After so many tries, about five hours, the game master hears of a letter that is still put off.
_TRIES_UNTIL_TOLD = 6


class _WordedLetter(NamedTuple):
    """A letter that is ready for the server."""

    letter: OutgoingMail
    message: bytes
    # What the journal is told once the server has taken it.
    record: LetterSent


class Dispatch:
    """The sending of one pass. It tries each letter at most once."""

    def __init__(self, run: Pass, account: Account, sender: Sender) -> None:
        self._run = run
        self._account = account
        self._sender = sender
        self._tried_keys: set[str] = set()
        self._letters_done = 0
        self._put_off_in_a_row = 0
        self._connections_lost_in_a_row = 0
        # Once this is set, no more letters are tried.
        self._why_stopped: Message | None = None

    def send_all(self) -> None:
        """Sends all letters that are due, and reports those that are left waiting.

        The game master's letter is queued only after the others were tried, so that it can tell him
        which of them have failed.
        """
        self._send_due_letters()
        with self._run.step() as desk:
            master_letter.owe_if_due(desk, self._run.history.open_state().open_round)
        self._send_due_letters()
        self._report_waiting_letters()

    def _send_due_letters(self) -> None:
        """Tries each letter that is due, unless the server fails or must be left alone."""
        with self._run.step() as desk:
            due_letters = self._plan(desk)
            if not due_letters or self._why_stopped:
                return
            self._why_stopped = back_off.reason_to_wait(desk, self._account)
            if self._why_stopped:
                return
            # On a full disk no letter could be noted as sent, so each pass would send it again.
            desk.journal.require_room()
        # Letters that have failed before come last, so that they cannot block the others.
        new_letters = [due for due in due_letters if not failure_at(due.to, due.letter)]
        failed_letters = [due for due in due_letters if failure_at(due.to, due.letter)]
        total = self._letters_done + len(due_letters)
        self._run.progress.report("sending_mail", self._letters_done, total)
        for due in (*new_letters, *failed_letters):
            try:
                self._send(due.letter.key)
            except PutOffError as error:
                self._stop_and_back_off(error)
            except ServerError as error:
                self._why_stopped = message_of_error(error)
            if self._why_stopped:
                return
            self._letters_done += 1
            self._run.progress.report("sending_mail", self._letters_done, total)

    def _stop_and_back_off(self, error: PutOffError) -> None:
        """Ends this pass's sending, and has later passes leave the server alone for a while."""
        with self._run.step() as desk:
            self._why_stopped = back_off.begin(desk, self._account, error)

    def _plan(self, desk: Desk) -> list[DueLetter]:
        """Goes through the waiting letters, and returns those that are to be sent now.

        It drops a letter for good if it is out of date, has no address, or is beyond the daily
        limits.
        """
        outbox = desk.journal.state.outbox
        drops: list[Record] = []
        due_letters = []
        for letter in list(outbox.waiting.values()):
            heading = heading_of(letter, desk, self._run)
            if heading is None:
                drops.append(LetterDropped(letter.key, "out of date"))
                continue
            if heading.address == UNKNOWN_ADDRESS:
                # The letter waits until the game master has said which address the team has.
                continue
            address = first_address(heading.address)
            if not address:
                reminders.tell_of_missing_address(self._run, desk, letter.team)
                drops.append(LetterDropped(letter.key, "no address"))
            elif self._is_due(letter, address, desk):
                due_letters.append(DueLetter(letter, address, allowance_of(letter, desk)))
        to_send, beyond_limits = apply_daily_limits(due_letters, outbox.latest_sent, desk.now)
        drops += [LetterDropped(due.letter.key, "daily limit") for due in beyond_limits]
        desk.write(*drops)
        if beyond_limits:
            self._run.note_done("post.letter.beyond_limits", count=len(beyond_limits))
        return to_send

    def _is_due(self, letter: OutgoingMail, address: str, desk: Desk) -> bool:
        """Tells whether the letter may be tried at that address now.

        A pass tries it only once. After a failure at that address, it must wait until `again_at`. A
        failure without that time is final.
        """
        if letter.key in self._tried_keys:
            return False
        if letter.is_asked_for and not self._run.outcome.mailbox_read_at:
            # The sheet that this reminder asks for may lie unread in the mailbox.
            return False
        failure = failure_at(address, letter)
        if failure is None:
            return True
        return failure.again_at is not None and failure.again_at <= desk.now

    def _send(self, key: str) -> None:
        """Words the letter with that key, hands it to the server, and records what came of it."""
        run = self._run
        with run.step() as desk:
            worded = self._word_if_due(key, desk)
        if worded is None:
            return
        sent = worded.record.letter
        rejection = None if run.dry_run else self._sender.send(sent.to, worded.message)
        if rejection:
            self._record_rejection(worded.letter, sent, rejection)
            return
        self._put_off_in_a_row = 0
        self._connections_lost_in_a_row = 0
        run.outcome.sent.append(sent)
        with run.step() as desk:
            desk.write(worded.record)
            back_off.end(desk, self._account)

    def _word_if_due(self, key: str, desk: Desk) -> _WordedLetter | None:
        """Writes the whole mail for the waiting letter with that key, and marks it as tried.

        Returns None if the letter is not due any more, or if writing it has raised an error.
        """
        outbox = desk.journal.state.outbox
        # Since `_plan` chose this letter, a command of the game master may have dropped it.
        letter = outbox.waiting.get(key)
        if letter is None:
            return None
        heading = heading_of(letter, desk, self._run)
        if heading is None:
            return None
        address = first_address(heading.address)
        if not address or not self._is_due(letter, address, desk):
            return None
        self._tried_keys.add(key)
        note_keys = tuple(outbox.notes) if letter.kind == "master" else ()
        try:
            message = self._message_of(letter, heading, note_keys, desk)
        except UNFORESEEN as error:
            # If this were raised, one bad letter would stop all others in every pass.
            self._record_crash(key, address, error, desk)
            return None
        sent = SentLetter(
            key=key,
            kind=heading.kind,
            round=letter.round,
            team=letter.team,
            to=address,
            subject=heading.subject,
            written=letter.owed_since,
            sent=desk.now,
            allowance=allowance_of(letter, desk),
        )
        return _WordedLetter(letter, message, LetterSent(sent, note_keys))

    def _message_of(
        self, letter: OutgoingMail, heading: "Draft", note_keys: Sequence[str], desk: Desk
    ) -> bytes:
        """Adds the body to a letter's heading, and returns the mail's bytes for the server.

        `note_keys` are the keys of the notes in a letter to the game master. Other letters have
        none.
        """
        from ledger.mail.drafts import message_of

        if letter.kind == "master":
            draft = master_letter.with_body(desk, heading, self._run.folder.root)
        else:
            draft = self._run.letter_writer(desk).completed(heading, letter)
        user, domain = for_sending(self._run.settings.address)
        message_id = self._message_id([letter.key, *note_keys], domain)
        return message_of(draft, f"{user}@{domain}", desk.now, message_id)

    def _message_id(self, keys: list[str], domain: str) -> str:
        """Returns a Message-ID that depends only on the campaign, the domain and these keys.

        The keys are those of a letter and of its notes. If a crash makes that letter go out twice,
        both mails have the same ID, so mail programs show only one.
        """
        first_seal = self._run.history.log.commits[0].seal
        digest = hashlib.sha256(" ".join([first_seal, *keys]).encode(errors="replace")).hexdigest()
        return f"<pitbook.{digest[:32]}@{domain}>"

    def _record_crash(self, key: str, address: str, error: Exception, desk: Desk) -> None:
        """Gives up a letter because writing its text has raised an error, and reports that."""
        cause = message("post.letter.broke", error=repr(error))
        desk.write(LetterFailed(key, Failure(address, cause.fact(desk.say))))
        fault = message("post.letter.failed", to=address, cause=cause).because_of("letter")
        self._run.tell_of_fault(desk, f"broke {key}", fault)

    def _record_rejection(
        self, letter: OutgoingMail, unsent: SentLetter, rejection: Rejection
    ) -> None:
        """Records that the server has not taken a letter, and when it is to be tried again.

        If the recipient does not exist, the letter is not tried again. Then, or after several
        tries, the game master is asked to check the team's address.
        """
        address = unsent.to
        is_final = rejection.scope is Scope.NO_SUCH_RECIPIENT
        last_failure = failure_at(address, letter)
        tries = last_failure.tries + 1 if last_failure else 1
        wording_key = "post.letter.undeliverable" if is_final else "post.letter.put_off"
        fault = message(wording_key, subject=unsent.subject, to=address, cause=rejection.cause)
        with self._run.step() as desk:
            again_at = None if is_final else desk.now + back_off.wait_after(tries)
            failure = Failure(address, rejection.cause, tries, again_at)
            failed_keys = [letter.key]
            if letter.team and rejection.scope in (Scope.RECIPIENT_FOR_NOW, Scope.LINE_LOST):
                # The team's other letters would meet the same answer.
                failed_keys += self._keys_due_to(letter.team, address, desk)
            records: list[Record] = [LetterFailed(key, failure) for key in failed_keys]
            if letter.team and (is_final or tries == _TRIES_UNTIL_TOLD):
                note = _note_on_address(letter.team, address, fault, desk)
                if not desk.journal.state.outbox.has_note(note.key):
                    records.append(NoteMade(note))
            desk.write(*records)
        if is_final:
            self._run.outcome.faults.append(fault.because_of("letter"))
        else:
            self._count_put_off(rejection)

    def _keys_due_to(self, team: str, address: str, desk: Desk) -> list[str]:
        """Returns the keys of the team's letters that are still to be tried at that address."""
        keys = []
        for letter in desk.journal.state.outbox.waiting.values():
            if letter.team == team and self._is_due(letter, address, desk):
                heading = heading_of(letter, desk, self._run)
                if heading and first_address(heading.address) == address:
                    keys.append(letter.key)
        return keys

    def _count_put_off(self, rejection: Rejection) -> None:
        """Counts a letter that the server has refused for now. Too many in a row end sending."""
        self._put_off_in_a_row += 1
        if rejection.scope is Scope.LINE_LOST:
            self._connections_lost_in_a_row += 1
        if (
            self._put_off_in_a_row >= _MOST_PUT_OFF
            or self._connections_lost_in_a_row >= _MOST_CONNECTIONS_LOST
        ):
            self._stop_and_back_off(self._account.puts_off(rejection.cause))

    def _report_waiting_letters(self) -> None:
        """Adds faults to the pass's report for the letters that could not be sent.

        If the sending was stopped, one fault says why. Otherwise there is one for each address that
        is to be tried again later. So every pass fails until those letters have gone.
        """
        with self._run.step() as desk:
            waiting = list(desk.journal.state.outbox.waiting.values())
        faults = self._run.outcome.faults
        if self._why_stopped:
            fault = message("post.letter.waiting", count=len(waiting), cause=self._why_stopped)
            faults.append(fault.because_of("sending"))
            return
        faults_by_address = {}
        for letter in waiting:
            failure = letter.failure
            if failure and failure.again_at:
                time = local_moment(failure.again_at)
                faults_by_address[failure.to] = message(
                    "post.letter.put_off_until", to=failure.to, time=time, cause=failure.cause
                )
        faults.extend(fault.because_of("letter") for fault in faults_by_address.values())


def _note_on_address(team: str, address: str, fault: Message, desk: Desk) -> Note:
    """Returns the note that asks the game master to check a team's address.

    The key is made from the team and the address only. So he gets one note, however many letters
    fail at that address.
    """
    key = f"failed {team} {hashlib.sha256(address.encode()).hexdigest()[:12]}"
    news = message("post.letter.mend_address", text=fault, team=team)
    return note_of(key, news, desk.say)
