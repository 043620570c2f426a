"""If a sheet's round cannot be read, we ask its sender whether he means the open round."""

import re

from ledger.journal.inbox import Inbox, KeptMail
from ledger.turbo2000.desk.incoming import Incoming

BAD_ROUND = "bad_round"
_MOST_WORDS_IN_A_YES = 6
# A word for yes, at the start of the text or after a comma or a full stop.
_YES = re.compile(r"(?i)(?:\A|[,.!] )\W*(?:ja|jawohl|yes|yep|genau|richtig|stimmt|correct)\b")
_NO = re.compile(r"(?i)\b(?:nein|nicht|no|not|aber|but|sondern)\b|n['\u2019]t\b")
# A round such as 2/3, unless it is part of a date.
_ROUND = re.compile(r"(?<![0-9./])[0-9]{1,4}/[0-9]{1,3}(?![0-9/])")


def open_question(incoming: Incoming, inbox: Inbox, open_round: str) -> KeptMail | None:
    """Returns the refused mail that `incoming` may be an answer about, or None.

    That is its sender's latest mail with sheets, if it was refused because its round could not be
    read. The refusal has asked him whether he means the open round. A mail with a sheet of its own
    is never an answer.
    """
    earlier_mails = [
        mail
        for mail in inbox.mails.values()
        if mail.sender == incoming.sender and mail.round == open_round and mail.teams
    ]
    if incoming.sheets or not earlier_mails:
        return None
    # A sheet that he has sent since has settled the question.
    latest = max(earlier_mails, key=lambda mail: mail.arrived)
    is_open = latest.status == "refused" and latest.reason == BAD_ROUND and latest.file
    return latest if is_open else None


def agrees(words: str, open_round: str) -> bool:
    """Tells whether an answer plainly says that the open round is meant."""
    named_rounds = _ROUND.findall(words)
    if _NO.search(words) or any(label != open_round for label in named_rounds):
        return False
    return open_round in named_rounds or bool(_YES.search(words))


def says_more(words: str) -> bool:
    """Tells whether an answer has more words than a yes, a greeting and a name would need."""
    return len(words.split()) > _MOST_WORDS_IN_A_YES
