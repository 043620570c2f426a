"""How many answers go out in a day. The limits stop loops, and mail to forged addresses."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from ledger.journal.outbox import DAY, OutgoingMail, SentLetter
from ledger.turbo2000.desk.desk import Desk


class DailyLimit(NamedTuple):
    """The most answers in a day to one address of a group, and to the whole group."""

    to_one: int
    to_all: int


# By allowance, which is the group of people whose limit a letter counts towards.
DAILY_LIMITS = {
    "stranger": DailyLimit(to_one=2, to_all=10),
    "newcomer": DailyLimit(to_one=10, to_all=60),
    "player": DailyLimit(to_one=30, to_all=1000),
}


class DueLetter(NamedTuple):
    """A letter that is due, with its address. `allowance` is empty if it answers no mail."""

    letter: OutgoingMail
    to: str
    allowance: str


def allowance_of(letter: OutgoingMail, desk: Desk) -> str:
    """Returns the group whose daily limit the letter counts towards, or "" if it has no limit.

    Only answers to incoming mail are limited: refusals, welcomes and receipts.
    """
    if letter.kind in ("refusal", "welcome"):
        answered_mail = desk.journal.state.inbox.mails[letter.mail]
        return "player" if answered_mail.from_team else "stranger"
    if letter.is_receipt:
        return "player" if desk.roster.plays(letter.team) else "newcomer"
    return ""


class _Tally:
    """Counts the letters of one day against the limits."""

    def __init__(self) -> None:
        self._to_one: Counter[tuple[str, str]] = Counter()
        self._to_all: Counter[str] = Counter()

    def count(self, allowance: str, address: str) -> None:
        self._to_one[allowance, address] += 1
        self._to_all[allowance] += 1

    def has_room(self, allowance: str, address: str) -> bool:
        """Tells whether one more letter fits both the address's daily limit and its group's."""
        limit = DAILY_LIMITS.get(allowance)
        if limit is None:
            return True
        if self._to_one[allowance, address] >= limit.to_one:
            return False
        return self._to_all[allowance] < limit.to_all


def apply_daily_limits(
    due_letters: Sequence[DueLetter], sent_letters: Iterable[SentLetter], now: datetime
) -> tuple[list[DueLetter], list[DueLetter]]:
    """Returns the due letters that fit the daily limits, and those that are to be dropped.

    The room that `sent_letters` have left goes first to each team's latest receipt, then to the
    earlier receipts, newest first, and then to all other letters. A latest receipt that does not
    fit is in neither list. It waits for another day, because the player needs it to check the hash
    in the gazette.
    """
    tally = _Tally()
    for sent in sent_letters:
        if sent.sent > now - DAY:
            tally.count(sent.allowance, sent.to)
    latest_keys = _keys_of_latest_receipts(due_letters)
    receipts = [due for due in reversed(due_letters) if due.letter.is_receipt]
    latest_receipts = [due for due in receipts if due.letter.key in latest_keys]
    earlier_receipts = [due for due in receipts if due.letter.key not in latest_keys]
    other_letters = [due for due in due_letters if not due.letter.is_receipt]
    allowed_keys = set()
    to_drop = []
    for due in (*latest_receipts, *earlier_receipts, *other_letters):
        if tally.has_room(due.allowance, due.to):
            tally.count(due.allowance, due.to)
            allowed_keys.add(due.letter.key)
        elif due.letter.key not in latest_keys:
            to_drop.append(due)
    to_send = [due for due in due_letters if due.letter.key in allowed_keys]
    return to_send, to_drop


def _keys_of_latest_receipts(due_letters: Sequence[DueLetter]) -> set[str]:
    """Returns the key of the last receipt of each kind for each round, team and address."""
    latest_keys = {}
    for letter, address, _ in due_letters:
        if letter.is_receipt:
            # The letters come oldest first, so a later receipt overwrites an earlier one.
            latest_keys[letter.kind, letter.round, letter.team, address] = letter.key
    return set(latest_keys.values())
