"""How many answers go out in a day. The limits stop loops, and mail to forged addresses."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from ledger.journal.outbox import DAY, OutgoingMail, SentLetter


class Allowance(NamedTuple):
    to_one: int
    to_all: int


ALLOWANCES = {
    "stranger": Allowance(2, 10),
    "newcomer": Allowance(10, 60),
    "player": Allowance(30, 1000),
}


class Addressed(NamedTuple):
    """A letter that is due. `allowance` is empty for one that answers no mail."""

    letter: OutgoingMail
    to: str
    allowance: str


def share_out(
    due: Sequence[Addressed], sent: Iterable[SentLetter], now: datetime
) -> tuple[list[Addressed], list[Addressed]]:
    """Gives the letters to send, and those to drop. Any other waits for another day.

    A team's latest receipt goes first and is never dropped, since its hash is the gazette's.
    """
    recent = [letter for letter in sent if letter.sent > now - DAY]
    to_one = Counter((letter.allowance, letter.to) for letter in recent)
    to_all = Counter(letter.allowance for letter in recent)
    receipts = [item for item in reversed(due) if item.letter.is_receipt]
    others = [item for item in due if not item.letter.is_receipt]
    latest = {(i.letter.kind, i.letter.round, i.letter.team, i.to): i for i in reversed(receipts)}
    latest_keys = {item.letter.key for item in latest.values()}
    receipts.sort(key=lambda item: item.letter.key not in latest_keys)
    allowed = set()
    dropped = []
    for item in (*receipts, *others):
        limit = ALLOWANCES.get(item.allowance)
        is_used_up = limit and (
            to_one[item.allowance, item.to] >= limit.to_one
            or to_all[item.allowance] >= limit.to_all
        )
        if not is_used_up:
            to_one[item.allowance, item.to] += 1
            to_all[item.allowance] += 1
            allowed.add(item.letter.key)
        elif item.letter.key not in latest_keys:
            dropped.append(item)
    return [item for item in due if item.letter.key in allowed], dropped
