"""New mail: what is submitted, what is answered, and what is left alone."""

import hashlib
import re
from collections import Counter
from datetime import UTC, timedelta

from events.errors import UNFORESEEN
from ledger.core.mail_game import Answer, Desk, MailContents
from ledger.files.faults import RefusalError
from ledger.files.given import MAX_FILE_BYTES, GivenFile
from ledger.mail.accounts import Account
from ledger.mail.envelope import Envelope, envelope_of
from ledger.mail.fetching import Fetched, open_mailbox
from ledger.mail.submission import Submission
from ledger.post.journal import FetchedMail
from ledger.post.office import Office, first_address
from projections.core.wording import Wording

# A whole folder is searched only so far back from the start of the first round that `post` saw.
_LOOKING_BACK = timedelta(days=30)
# In a day: answers to one address, and to all of the sort. They stop loops and backscatter.
_ALLOWANCES = {"stranger": (2, 10), "newcomer": (10, 40), "player": (30, 10_000)}


def take_mail(office: Office, account: Account) -> None:
    entries, folder, started = office.entries, office.settings.imap.folder, office.clock()
    with open_mailbox(account, folder) as mailbox:
        name = f"{account.user} {account.host} {folder} {mailbox.validity}"
        if name != entries.mailbox:
            entries.mailbox, entries.last_uid, entries.is_caught_up = name, 0, False
        since = None if entries.is_caught_up else (entries.began - _LOOKING_BACK).date()
        for batch in mailbox.batches(entries.last_uid, since):
            desk = office.desk()
            for mail in batch:
                if _Arrival(office, mail, desk).take():
                    entries.last_uid, desk = mail.uid, office.desk()
                    office.journal.save()
                entries.last_uid = mail.uid
            office.journal.save()
        # Mail that is too old to be fetched must not count as new the next time.
        entries.last_uid = max(entries.last_uid, mailbox.last_uid)
    entries.is_caught_up, entries.last_fetch, entries.failing_since = True, started, None
    office.journal.save()


class _Arrival:
    def __init__(self, office: Office, mail: Fetched, desk: Desk) -> None:
        self._office, self._mail, self._desk = office, mail, desk
        self._envelope: Envelope = envelope_of(mail.raw)
        self._team = desk.team_at(self._envelope.sender)
        self._time = f"{mail.arrived.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
        file = GivenFile(f"Mail {self._time}", mail.raw)
        self._submission = Submission(file, arrived=mail.arrived, is_mail=True)
        self._fingerprint = hashlib.sha256(mail.raw).hexdigest()[:32]
        self._is_old = not office.entries.is_caught_up and mail.arrived < office.entries.began

    def take(self) -> bool:
        """Whether it had to do with the game."""
        if self._mail.is_discarded:
            return False
        try:
            outcome = self._handle()
        except RefusalError as refusal:
            outcome = self._pass_on(f"cannot be read: {refusal.cause(Wording('en'))}")
        except UNFORESEEN as error:
            outcome = self._pass_on(f"broke Pitbook ({error!r}). Please report that.", always=True)
        if outcome:
            facts = (self._fingerprint, self._mail.arrived, self._envelope.sender, outcome)
            self._office.entries.fetched.append(FetchedMail(*facts))
        return bool(outcome)

    def _is_known(self) -> bool:
        return any(own.fingerprint == self._fingerprint for own in self._office.entries.fetched)

    def _handle(self) -> str:
        if not self._mail.is_whole:
            limit = f"{MAX_FILE_BYTES // 1_000_000} MB"
            return self._pass_on(f"is over {limit}, or damaged.", always=not self._mail.raw)
        contents = self._desk.contents(self._submission)
        self._fingerprint = contents.fingerprint
        if self._is_known() or (self._is_old and not self._is_still_due(contents)):
            return ""
        if contents.has_sheet or contents.unwritten == "bounce":
            return self._submit(is_bounce=not contents.has_sheet)
        if contents.unwritten:
            return ""
        unread = ", ".join(contents.unread_attachments)
        return self._pass_on("has no sheet." + f" Attached, and not read: {unread}." * bool(unread))

    def _is_still_due(self, contents: MailContents) -> bool:
        """An old sheet that names no round can only be for the first."""
        unnamed = self._office.is_first_round
        return any(unnamed if coming is None else coming for coming in contents.rounds)

    def _pass_on(self, why: str, *, always: bool = False) -> str:
        envelope, office = self._envelope, self._office
        is_personal = self._team and not envelope.is_from_list_or_robot
        if self._is_old or self._is_known() or not (is_personal or always):
            return ""
        who = f"{envelope.sender or 'an unknown sender'}{f' ({self._team})' * bool(self._team)}"
        text = f'The mail "{envelope.subject}" from {who}, of {self._time}, {why} Please read it.'
        office.tell(f"mail {self._fingerprint}", text)
        return "left for you"

    def _submit(self, *, is_bounce: bool) -> str:
        office = self._office
        with office.writer() as writer:
            desk = office.game.desk(writer.history, writer.private, writer.now)
            desk.submit([self._submission], None, "")
            # Read from the store, since a pass that was cut short may have submitted it already.
            answers = list(office.desk().answers(self._fingerprint))
        for number, answer in enumerate(answers):
            if answer.doubt:
                office.tell(f"mail {self._fingerprint} {number}", answer.doubt)
            self._reply(f"answer {self._fingerprint} {number}", answer)
        if is_bounce or not answers:
            return "bounce" * bool(answers)
        teams = ", ".join(dict.fromkeys(answer.team for answer in answers if answer.team))
        outcome = f"taken for {teams}" if teams else "not taken"
        office.done.append(f"Mail from {self._envelope.sender}: {outcome}.")
        return outcome

    def _reply(self, key: str, answer: Answer) -> None:
        office, envelope = self._office, self._envelope
        if not (draft := answer.draft):
            return
        if envelope.is_from_list_or_robot:
            if answer.team:
                text = f"A sheet for {answer.team} came through a list or a robot. It was taken,"
                office.tell(f"{key} list", f"{text} and not answered.")
            return
        to = first_address(draft.address)
        sort = "player" if answer.is_known else "newcomer" if answer.team else "stranger"
        if not self._may_answer(sort, to):
            text = f"Too many mails want an answer today, so some get none. The first was to {to}."
            office.tell(f"allowance {sort} {office.clock().date()}", text)
            return
        # Nobody else's words are mailed to a player.
        if envelope.subject and to == envelope.sender:
            subject = re.sub(r"(?i)\A(?:re: *)*", "Re: ", envelope.subject, count=1)
            draft = draft._replace(subject=subject)
        office.write_letter(key, draft._replace(thread=envelope.thread), answer.team, sort)

    def _may_answer(self, sort: str, to: str) -> bool:
        since, letters = self._office.clock() - timedelta(days=1), self._office.entries.letters
        recent = Counter(own.to for own in letters if own.allowance == sort and own.written > since)
        each, together = _ALLOWANCES[sort]
        return recent[to] < each and recent.total() < together
