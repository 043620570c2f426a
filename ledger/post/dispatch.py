"""Sending the letters that wait, and the one to the game master."""

import hashlib
from datetime import timedelta

from ledger.core.mail_game import Desk
from ledger.mail.accounts import ServerError
from ledger.mail.addresses import for_sending
from ledger.mail.drafts import Draft, message_of
from ledger.mail.sending import Sender
from ledger.post.journal import Letter
from ledger.post.office import Office, first_address
from projections.render import layout

_MASTER = "master"
# A letter that is put off is tried for so long. One that has failed waits for a new address.
_PATIENCE, _MENDABLE_FOR = timedelta(days=5), timedelta(days=14)


class Dispatch:
    """Each letter is tried once in a pass."""

    def __init__(self, office: Office, sender: Sender) -> None:
        self._office, self._sender = office, sender
        self._tried: set[str] = set()
        self._is_down = False
        self.sent: list[Letter] = []

    def send_waiting(self) -> None:
        office, desk = self._office, self._office.desk()
        for letter in [*office.entries.letters]:
            if self._is_down or letter.key in self._tried or not self._is_to_go(letter, desk):
                continue
            self._tried.add(letter.key)
            try:
                self._send(letter)
            except ServerError as error:
                self._is_down = True
                office.faults.append(f"No letter could be sent; they all wait. {error}")
        self._sender.close()

    def _is_to_go(self, letter: Letter, desk: Desk) -> bool:
        """Since it was written, its team may have got a new address, or a new player."""
        office, age = self._office, self._office.clock() - letter.written
        if letter.state not in ("waiting", "failed"):
            return False
        on_record = desk.address_of(letter.team) if letter.team else None
        to = letter.to if on_record is None else first_address(on_record)
        is_needless = letter.kind == "reminder" and not self._is_still_missing(letter, desk)
        if not to or is_needless or (letter.state == "failed" and age > _MENDABLE_FOR):
            office.journal.close_letter(letter, "dropped")
        elif to != letter.to:
            letter.to, letter.state = to, "waiting"
        return letter.state == "waiting"

    def _is_still_missing(self, letter: Letter, desk: Desk) -> bool:
        if letter.written >= self._office.started:
            return True
        due = ((draft.round, draft.about) for draft in desk.drafts("reminder"))
        return (letter.round, letter.team) in due

    def _send(self, letter: Letter) -> None:
        office, journal = self._office, self._office.journal
        if not (draft := journal.draft_of(letter)):
            journal.close_letter(letter, "dropped")
            return
        if first_address(draft.address) != letter.to:
            draft = draft._replace(name="", address=letter.to)
        address = "@".join(for_sending(office.settings.address))
        message = message_of(draft, address, letter.written, self._message_id(letter, address))
        if not (rejection := not office.dry_run and self._sender.send(letter.to, message)):
            letter.sent, letter.fault = office.clock(), ""
            journal.close_letter(letter, "sent")
            self.sent.append(letter)
            return
        letter.fault, what = rejection.cause, f'The letter "{letter.subject}" to {letter.to}'
        if rejection.for_good or office.clock() - letter.written > _PATIENCE:
            letter.state, text = "failed", f"{what} cannot be delivered: {letter.fault}."
            mend = f" It goes out after `pitbook players {letter.team} --address ADDRESS`."
            office.faults.append(text)
            if letter.team:
                journal.tell(f"failed {letter.key} {letter.to}", text + mend)
        else:
            office.faults.append(f"{what} waits for the next pass: {letter.fault}")
        journal.save()

    def _message_id(self, letter: Letter, address: str) -> str:
        """The same if a crash makes it go out again, so that mail programs show it once."""
        campaign = self._office.history.log.commits[0].seal
        digest = hashlib.sha256(f"{campaign} {letter.key}".encode()).hexdigest()[:32]
        return f"<pitbook.{digest}@{address.rpartition('@')[2]}>"

    def tell_master(self) -> None:
        office, entries = self._office, self._office.entries
        if not entries.to_tell:
            return
        state, to = office.state(), office.settings.report_to or office.settings.address
        # Unwrapped, so that commands and addresses can be copied.
        body = layout.page(*([f"- {text}"] for text in entries.to_tell.values()))
        subject = f"{state.name}: round {state.open_round} needs you"
        draft = Draft(_MASTER, state.open_round, "", "", to, subject, body)
        about = hashlib.sha256(" ".join(entries.to_tell).encode(errors="replace")).hexdigest()
        office.write_letter(f"{_MASTER} {about}", draft)
        entries.told, entries.to_tell = [*entries.told, *entries.to_tell], {}
        office.journal.save()
        self.send_waiting()
