"""Sending the letters that are owed, over one connection. Each is worded as it goes."""

import hashlib
from collections.abc import Sequence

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
from ledger.mail.drafts import Draft, message_of
from ledger.mail.sending import Rejection, Scope, Sender
from ledger.post import back_off, master_letter, rounds
from ledger.post.allowances import Addressed, share_out
from ledger.post.current_pass import Pass
from ledger.turbo2000.desk.address_book import list_players
from ledger.turbo2000.desk.desk import Desk

# So many refusals in a row are the server's own trouble, and not that of the recipients.
_MOST_PUT_OFF = 3
_MOST_LINES_LOST = 2
# After so many tries, about five hours, the game master hears of a letter that is still put off.
_TRIES_UNTIL_TOLD = 6


def heading_of(letter: OutgoingMail, desk: Desk, run: Pass) -> Draft | None:
    """A letter's address and subject as of now. None if it is out of date."""
    if letter.kind == "master":
        return master_letter.heading(desk, run.settings)
    if letter.kind == "reminder" and not rounds.is_time_to_remind(run, desk, letter.team):
        return None
    if letter.kind == "copy":
        return _heading_of_copy(letter, desk, run)
    return run.letter_writer(desk).heading(letter)


def _heading_of_copy(letter: OutgoingMail, desk: Desk, run: Pass) -> Draft | None:
    """The game master's own gazette. If he plays a team, he gets that team's."""
    to = run.settings.master_address
    if any(to == first_address(player["address"]) for player in list_players(desk).data):
        return None
    heading = run.letter_writer(desk).heading(letter)
    return heading._replace(address=to) if heading else None


def failure_of(letter: OutgoingMail, to: str) -> Failure | None:
    """What failed at one address is tried at once at another."""
    return letter.failure if letter.failure and letter.failure.to == to else None


def allowance_of(letter: OutgoingMail, desk: Desk) -> str:
    if letter.kind in ("refusal", "welcome"):
        return "player" if desk.journal.state.inbox.mails[letter.mail].from_team else "stranger"
    if letter.is_receipt:
        return "player" if desk.roster.plays(letter.team) else "newcomer"
    return ""


def _note_on_address(team: str, to: str, text: str, desk: Desk) -> list[Record]:
    """One for each address, however many letters fail there."""
    key = f"failed {team} {hashlib.sha256(to.encode()).hexdigest()[:12]}"
    if desk.journal.state.outbox.has_note(key):
        return []
    return [
        NoteMade(Note(key=key, text=desk.say("post.letter.mend_address", text=text, team=team)))
    ]


class Dispatch:
    def __init__(self, run: Pass, account: Account, sender: Sender) -> None:
        self._run = run
        self._say = run.say
        self._account = account
        self._sender = sender
        self._tried: set[str] = set()
        self._put_off_in_a_row = 0
        self._lines_lost_in_a_row = 0
        # Why no more letters are tried in this pass.
        self._stop: str | None = None

    def send_all(self) -> None:
        """The game master's letter comes last, so that it can tell of the others."""
        self._send_due()
        with self._run.step() as desk:
            master_letter.owe_if_due(desk, self._run.history.open_state().open_round)
        self._send_due()
        self._report_waiting()

    def _send_due(self) -> None:
        with self._run.step() as desk:
            due = self._plan(desk)
            if due and not self._stop:
                self._stop = back_off.reason_to_wait(desk, self._account)
            if due and not self._stop:
                # A letter that cannot be noted as sent would go out again in every pass.
                desk.journal.require_room()
        # Letters that have failed before come last, so that they cannot block the others.
        for item in sorted(due, key=lambda item: bool(failure_of(item.letter, item.to))):
            if self._stop:
                return
            try:
                self._send(item.letter.key)
            except PutOffError as error:
                self._back_off(str(error))
            except ServerError as error:
                self._stop = str(error)

    def _back_off(self, cause: str) -> None:
        with self._run.step() as desk:
            self._stop = back_off.begin(desk, self._account, cause)

    def _plan(self, desk: Desk) -> list[Addressed]:
        """Drops what is out of date or beyond the limits, and gives what is to be sent now."""
        outbox = desk.journal.state.outbox
        drops: list[Record] = []
        due = []
        for letter in list(outbox.waiting.values()):
            heading = heading_of(letter, desk, self._run)
            to = first_address(heading.address) if heading else ""
            if not heading:
                drops.append(LetterDropped(letter.key, "out of date"))
            elif heading.address == UNKNOWN_ADDRESS:
                # The game master has been asked for it, and the letter waits for his answer.
                continue
            elif not to:
                rounds.tell_of_missing_address(self._run, desk, letter.team)
                drops.append(LetterDropped(letter.key, "no address"))
            elif self._is_due(letter, to, desk):
                due.append(Addressed(letter, to, allowance_of(letter, desk)))
        allowed, beyond = share_out(due, outbox.latest_sent, desk.now)
        desk.write(*drops, *(LetterDropped(item.letter.key, "daily limit") for item in beyond))
        if beyond:
            self._run.outcome.done.append(self._say("post.letter.beyond_limits", count=len(beyond)))
        return allowed

    def _is_due(self, letter: OutgoingMail, to: str, desk: Desk) -> bool:
        if letter.key in self._tried:
            return False
        failure = failure_of(letter, to)
        return not failure or (failure.again_at is not None and failure.again_at <= desk.now)

    def _send(self, key: str) -> None:
        run = self._run
        with run.step() as desk:
            # A manual command may have settled it since the plan was made.
            letter = desk.journal.state.outbox.waiting.get(key)
            heading = heading_of(letter, desk, run) if letter else None
            to = first_address(heading.address) if heading else ""
            if not (letter and heading and to and self._is_due(letter, to, desk)):
                return
            self._tried.add(key)
            notes = tuple(desk.journal.state.outbox.notes) if letter.kind == "master" else ()
            try:
                message = self._message(letter, heading, notes, desk)
            except UNFORESEEN as error:
                # One letter must not stop all others, pass after pass.
                cause = self._say("post.letter.broke", error=repr(error))
                desk.write(LetterFailed(key, Failure(to, cause)))
                run.fail(desk, f"broke {key}", self._say("post.letter.failed", to=to, cause=cause))
                return
            sent = SentLetter(
                key=key,
                kind=heading.kind,
                round=letter.round,
                team=letter.team,
                to=to,
                subject=heading.subject,
                written=letter.owed_since,
                sent=desk.now,
                allowance=allowance_of(letter, desk),
            )
        rejection = None if run.dry_run else self._sender.send(to, message)
        if rejection:
            self._note_rejection(letter, sent, rejection)
            return
        self._put_off_in_a_row = 0
        self._lines_lost_in_a_row = 0
        run.outcome.sent.append(sent)
        with run.step() as desk:
            desk.write(LetterSent(sent, notes))
            back_off.end(desk, self._account)

    def _message(
        self, letter: OutgoingMail, heading: Draft, notes: Sequence[str], desk: Desk
    ) -> bytes:
        if letter.kind == "master":
            draft = master_letter.completed(desk, heading, self._run.folder.root)
        else:
            draft = self._run.letter_writer(desk).completed(heading, letter)
        address = "@".join(for_sending(self._run.settings.address))
        return message_of(draft, address, desk.now, self._message_id([letter.key, *notes], address))

    def _message_id(self, keys: list[str], address: str) -> str:
        """The same if a crash makes it go out again, so that mail programs show it once."""
        campaign = self._run.history.log.commits[0].seal
        digest = hashlib.sha256(" ".join([campaign, *keys]).encode(errors="replace")).hexdigest()
        return f"<pitbook.{digest[:32]}@{address.rpartition('@')[2]}>"

    def _note_rejection(
        self, letter: OutgoingMail, unsent: SentLetter, rejection: Rejection
    ) -> None:
        is_final = rejection.scope is Scope.NO_SUCH_RECIPIENT
        before = failure_of(letter, unsent.to)
        tries = before.tries + 1 if before else 1
        key = "post.letter.undeliverable" if is_final else "post.letter.put_off"
        text = self._say(key, subject=unsent.subject, to=unsent.to, cause=rejection.cause)
        with self._run.step() as desk:
            again_at = None if is_final else desk.now + back_off.wait_after(tries)
            failure = Failure(unsent.to, rejection.cause, tries, again_at)
            failed = [letter]
            if rejection.scope in (Scope.RECIPIENT_FOR_NOW, Scope.LINE_LOST):
                failed += self._others_to(unsent.to, letter, desk)
            records: list[Record] = [LetterFailed(each.key, failure) for each in failed]
            if letter.team and (is_final or tries == _TRIES_UNTIL_TOLD):
                records += _note_on_address(letter.team, unsent.to, text, desk)
            desk.write(*records)
        if is_final:
            self._run.outcome.faults.append(text)
        else:
            self._count_put_off(rejection)

    def _others_to(self, to: str, letter: OutgoingMail, desk: Desk) -> list[OutgoingMail]:
        """The team's other letters to that address, which would meet the same answer."""
        others = []
        for other in desk.journal.state.outbox.waiting.values():
            if letter.team and other.team == letter.team and self._is_due(other, to, desk):
                heading = heading_of(other, desk, self._run)
                if heading and first_address(heading.address) == to:
                    others.append(other)
        return others

    def _count_put_off(self, rejection: Rejection) -> None:
        self._put_off_in_a_row += 1
        if rejection.scope is Scope.LINE_LOST:
            self._lines_lost_in_a_row += 1
        if self._put_off_in_a_row >= _MOST_PUT_OFF or self._lines_lost_in_a_row >= _MOST_LINES_LOST:
            self._back_off(str(self._account.puts_off(rejection.cause)))

    def _report_waiting(self) -> None:
        """Every pass fails while a letter is kept waiting by a server."""
        with self._run.step() as desk:
            waiting = list(desk.journal.state.outbox.waiting.values())
        faults = self._run.outcome.faults
        put_off = [
            letter.failure for letter in waiting if letter.failure and letter.failure.again_at
        ]
        if self._stop:
            faults.append(self._say("post.letter.waiting", count=len(waiting), cause=self._stop))
            return
        for failure in {failure.to: failure for failure in put_off}.values():
            time = local_moment(failure.again_at or desk.now)
            facts = {"to": failure.to, "time": time, "cause": failure.cause}
            faults.append(self._say("post.letter.put_off_until", **facts))
