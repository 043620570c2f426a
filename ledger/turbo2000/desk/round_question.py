"""A sheet whose RENNEN names no round draws a question, which its sender can answer with yes."""

import re

from ledger.journal.inbox import Inbox, KeptMail
from ledger.turbo2000.desk.incoming import Incoming

BAD_ROUND = "bad_round"
_MOST_WORDS_IN_A_YES = 6
_YES = re.compile(r"(?i)(?:\A|[,.!] )\W*(?:ja|jawohl|yes|yep|genau|richtig|stimmt|correct)\b")
_NO = re.compile(r"(?i)\b(?:nein|nicht|no|not|aber|but|sondern)\b|n['\u2019]t\b")
_ROUND = re.compile(r"(?<![0-9./])[0-9]{1,4}/[0-9]{1,3}(?![0-9/])")


def open_question(incoming: Incoming, inbox: Inbox, open_round: str) -> KeptMail | None:
    """The mail about whose round its sender was asked, if this one has no sheet of its own."""
    asked = [
        mail
        for mail in inbox.mails.values()
        if mail.sender == incoming.sender and mail.round == open_round and mail.teams
    ]
    if incoming.sheets or not asked:
        return None
    # A sheet that he has sent since has settled it.
    latest = max(asked, key=lambda mail: mail.arrived)
    is_open = (latest.status, latest.reason) == ("refused", BAD_ROUND) and latest.file
    return latest if is_open else None


def agrees(words: str, open_round: str) -> bool:
    """Whether an answer plainly says that the open round is meant."""
    rounds = set(_ROUND.findall(words))
    if _NO.search(words) or rounds - {open_round}:
        return False
    return bool(rounds or _YES.search(words))


def says_more(words: str) -> bool:
    """Whether there is more in it than a yes, a greeting and a name."""
    return len(words.split()) > _MOST_WORDS_IN_A_YES
