"""The letters that the outbox owes to players, worded at the moment at which they are sent."""

import re

from ledger.journal.outbox import OutgoingMail
from ledger.journal.players import Player
from ledger.mail.addresses import first_address
from ledger.mail.drafts import Draft
from ledger.turbo2000.desk import mailing, welcome, written_letters
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.news import News
from ledger.turbo2000.desk.replies import receipt_letter
from projections.render import layout

_NEWS = ("gazette", "correction", "notice")
# However many "Re:" a subject begins with, or none.
_REPLY_MARKS = re.compile(r"(?i)\A(?:re: *)*")


class LetterWriter:
    """Words an owed letter in two steps: its heading, which is cheap, and then its text."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._news = News(desk)

    def heading(self, letter: OutgoingMail) -> Draft | None:
        """Returns a letter's address and subject, or None if it is out of date."""
        desk = self._desk
        if letter.kind in ("refusal", "welcome"):
            return self._heading_of_answer(letter)
        if not self._is_still_true(letter):
            return None
        if letter.kind == "letter":
            written = desk.journal.state.outbox.written[letter.written]
            return written_letters.draft_of(desk, written, letter.team)
        if letter.kind == "copy":
            # The game master's own copy of a gazette goes to no player.
            is_first_edition = desk.history.refs_in(letter.commit)[0].edition == 1
            kind = "gazette" if is_first_edition else "correction"
            return mailing.player_heading(desk, kind, letter.round, Player(""))
        player = desk.roster.player(letter.team)
        if letter.to and letter.to != first_address(player.address):
            player = player._replace(name="", address=letter.to)
        kind = "receipt" if letter.kind == "moved" else letter.kind
        return self._as_reply(mailing.player_heading(desk, kind, letter.round, player), letter)

    def _heading_of_answer(self, letter: OutgoingMail) -> Draft | None:
        """Returns the heading of a refusal or a welcome, or None if none can or need be sent."""
        mail = self._desk.journal.state.inbox.mails.get(letter.mail)
        if mail and letter.kind == "welcome":
            draft = welcome.heading(self._desk, mail)
        elif mail and mail.status == "refused":
            draft = mailing.refusal_heading(self._desk, mail)
        else:
            return None
        if not draft or not first_address(draft.address):
            return None
        return self._as_reply(draft, letter)

    def _is_still_true(self, letter: OutgoingMail) -> bool:
        """Tells whether a queued letter should still be sent, after all that has happened since."""
        desk = self._desk
        if letter.kind == "letter" and letter.written not in desk.journal.state.outbox.written:
            return False
        if letter.kind == "copy":
            return self._news.is_still_news(letter.commit)
        if letter.kind in _NEWS:
            return desk.roster.has(letter.team) and self._news.is_still_news(letter.commit)
        if letter.kind == "reminder":
            is_open = letter.round == desk.state.open_round
            is_playing = letter.team in desk.state.teams
            return is_open and is_playing and not desk.waiting_of(letter.round, letter.team)
        return desk.roster.has(letter.team)

    def _as_reply(self, draft: Draft, letter: OutgoingMail) -> Draft:
        """Returns the draft as a reply in the thread of the mail that it answers, if any."""
        mail = self._desk.journal.state.inbox.mails.get(letter.mail)
        if not mail:
            return draft
        # The subject line is the sender's own words, so only he is sent it back.
        if mail.subject and first_address(draft.address) == mail.sender:
            draft = draft._replace(subject=_REPLY_MARKS.sub("Re: ", mail.subject, count=1))
        return draft._replace(thread=mail.thread)

    def completed(self, heading: Draft, letter: OutgoingMail) -> Draft:
        """Returns the letter under that heading, with its text and attachments."""
        desk = self._desk
        if letter.kind in (*_NEWS, "copy"):
            return self._news.completed(heading, letter.commit)
        if letter.kind == "letter":
            return heading
        if letter.kind == "welcome":
            return welcome.completed(desk, heading)
        if letter.kind == "reminder":
            return mailing.completed_reminder(desk, heading)
        if letter.kind == "refusal":
            mail = desk.journal.state.inbox.mails[letter.mail]
            return mailing.completed_refusal(desk, heading, mail)
        return self._completed_receipt(heading, letter)

    def _completed_receipt(self, heading: Draft, letter: OutgoingMail) -> Draft:
        """Returns `heading` with the text of a receipt.

        A receipt that goes to a player's old address first says where his letters go from now on.
        """
        desk = self._desk
        submissions = desk.journal.state.sheets_of(letter.round, letter.team).submissions
        submission = next(
            (sheets for sheets in submissions if sheets.key == letter.submission), None
        )
        to = first_address(heading.address)
        body = receipt_letter(desk, letter.round, letter.team, to, submission)
        if letter.kind == "moved" and submission:
            moved = desk.say("desk.mail.moved", team=letter.team, address=submission.address)
            body = f"{layout.page(layout.wrap(moved))}\n{body}"
        return heading._replace(body=body)
