"""What is handed in: a mail or a text, as bytes."""

import re
from collections.abc import Iterable
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

from ledger.files.faults import RefusalError
from ledger.files.given import GivenFile
from ledger.files.text import read_text

if TYPE_CHECKING:
    from ledger.mail.reading import Mail

_HEADERS = re.compile(rb"(?:\xef\xbb\xbf)?(?:[\w-]+:[^\r\n]*\r?\n(?:[ \t][^\r\n]*\r?\n)*)+")
_MAIL_FIELD = re.compile(rb"(?im)^(?:received|return-path|message-id|mime-version|content-type):")
_FROM_AND_DATE = re.compile(rb"(?ims)(?=.*^from:[^\n]*@)(?=.*^date:)")
_HTML = re.compile(r"\s*<(?:!doctype html|html)\b", re.IGNORECASE)
# The game master may have saved a mail as text, or got as a mail what the player kept as text.
# And the first releases read some mail otherwise.
Variant = Literal["as it is", "in the other form", "as formerly"]


class Submission(NamedTuple):
    """`sender` and `arrived` are for a caller who knows them. They overrule a mail's headers.

    A text without a sender is the game master's own, and needs no password.
    """

    file: GivenFile
    sender: str = ""
    arrived: datetime | None = None
    is_mail: bool = False
    # Then its place among the others means nothing.
    in_folder: bool = False
    # Changes whenever its file is saved again.
    stamp: str = ""
    # By its mailbox, which keeps such mail for a while.
    deleted: bool = False
    # The game master says that a player has written it, whatever its headers say.
    is_vouched_for: bool = False
    # For a browser, which cannot read HTML: a mail's plain version is enough, if it says the same.
    prefers_plain: bool = False
    # An audit tries each way in which the desk may have read it: see `Variant`.
    variant: Variant = "as it is"


def content_of(submission: Submission) -> "str | Mail":
    file, sender = submission.file, submission.sender.lower()
    as_formerly = submission.variant == "as formerly"
    if submission.is_mail or submission.deleted or looks_like_mail(file.data):
        from ledger.mail.reading import read_mail

        read = partial(read_mail, file.data, file.name, as_formerly=as_formerly)
        mail = read(converts_html=not submission.prefers_plain)
        if submission.prefers_plain and mail.has_struck_text:
            mail = read()
        mail.sender = sender or mail.sender
        mail.unwritten = "deleted" if submission.deleted else mail.unwritten
        return mail
    text = _text_in(file, shows_gaps=not as_formerly)
    if not sender:
        return text
    from ledger.mail.reading import Mail, Text

    return Mail(file.data, sender, submission.arrived, texts=[Text("", [text])])


def _text_in(file: GivenFile, *, shows_gaps: bool) -> str:
    if not _HTML.match(text := read_text(file)):
        return text
    from ledger.mail.reading import text_of_html

    return text_of_html(text, file.name, shows_gaps=shows_gaps)


def looks_like_mail(data: bytes) -> bool:
    headers = _HEADERS.match(data[:65536])
    return bool(headers and (_MAIL_FIELD.search(headers[0]) or _FROM_AND_DATE.match(headers[0])))


Submissions = Iterable[Submission | RefusalError]
