"""A sheet whose RENNEN names no round draws a question, which its sender can answer with yes."""

import re

from ledger.journal.inbox import Inbox, KeptMail
from ledger.turbo2000.desk.incoming import Incoming
from ledger.turbo2000.desk.mail_words import excerpt

BAD_ROUND = "bad_round"
_YES = re.compile(r"(?i)(?:\A|[,.!] )\W*(?:ja|jawohl|yes|yep|genau|richtig|stimmt|correct)\b")
_NO = re.compile(r"(?i)\b(?:nein|nicht|no|not|aber|but|sondern)\b|n['\u2019]t\b")
_ROUND = re.compile(r"(?<![0-9./])[0-9]{1,4}/[0-9]{1,3}(?![0-9/])")


def question_answered_by(incoming: Incoming, inbox: Inbox, open_round: str) -> KeptMail | None:
    """The sender's refused mail, if this one has no sheet and says that the open round is meant."""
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
    return latest if is_open and _agrees(excerpt(incoming), open_round) else None


def _agrees(words: str, open_round: str) -> bool:
    rounds = set(_ROUND.findall(words))
    if _NO.search(words) or rounds - {open_round}:
        return False
    return bool(rounds or _YES.search(words))
