"""What is handed in, as bytes, and how that is read as a mail or as a text."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Literal, NamedTuple

from ledger.files.faults import RefusalError
from ledger.files.given import GivenFile
from ledger.files.text import read_text

if TYPE_CHECKING:
    from ledger.mail.reading import Mail

_HEADERS = re.compile(
    rb"(?:\xef\xbb\xbf)?"  # A byte order mark may come first.
    rb"(?:[\w-]+:[^\r\n]*\r?\n"  # Each header is "Name: value",
    rb"(?:[ \t][^\r\n]*\r?\n)*)+"  # and may go on in indented lines.
)
_BYTES_SEARCHED_FOR_HEADERS = 65536
_HEADER_OF_MAIL = re.compile(
    rb"(?im)^(?:received|return-path|message-id|mime-version|content-type):"
)
_FROM_AND_DATE = re.compile(rb"(?ims)(?=.*^from:[^\n]*@)(?=.*^date:)")
_HTML = re.compile(r"\s*<(?:!doctype html|html)\b", re.IGNORECASE)
# The ways in which the desk may have read a submission that a player's audit reads again.
# "in the other form": one of the two had it as a mail, and the other as a text file.
# "as formerly": the desk read it as the first releases did.
Variant = Literal["as it is", "in the other form", "as formerly"]


class Submission(NamedTuple):
    """A file or a mail that is handed in, and what is known about it.

    A text without a sender is the game master's own, and needs no password.
    """

    file: GivenFile
    # If the caller gives the sender or the time of arrival, that overrules a mail's headers.
    sender: str = ""
    arrived: datetime | None = None
    is_mail: bool = False
    # Whether it was found in a folder. Then its place among the others means nothing.
    in_folder: bool = False
    # The file's path and time of change, so that a file that is saved again gets a new stamp.
    stamp: str = ""
    # Whether its mailbox has marked it as deleted. A mailbox keeps such mail for a while.
    deleted: bool = False
    # The game master says that a player has written it, whatever its headers say.
    is_vouched_for: bool = False
    # For a browser, which cannot read HTML: a mail's plain version is enough, if it says the same.
    prefers_plain: bool = False
    # An audit tries each way in which the desk may have read it: see `Variant`.
    variant: Variant = "as it is"


Submissions = Iterable[Submission | RefusalError]


def content_of(submission: Submission) -> "str | Mail":
    """Reads a submission as a mail or as a text. A text with a sender is made into a mail."""
    file = submission.file
    # Only a mailbox can mark a file as deleted, so such a file is a mail too.
    if submission.is_mail or submission.deleted or looks_like_mail(file.data):
        return _as_mail(submission)
    # The first releases put no empty line between the paragraphs of HTML. An audit tries that too.
    text = _text_in(file, shows_gaps=submission.variant != "as formerly")
    if not submission.sender:
        return text
    from ledger.mail.reading import Mail, Text

    return Mail(file.data, submission.sender.lower(), submission.arrived, texts=[Text("", [text])])


def _as_mail(submission: Submission) -> "Mail":
    """Reads a submission as a mail. What the submission says of it overrules the headers."""
    from ledger.mail.reading import read_mail

    file = submission.file
    as_formerly = submission.variant == "as formerly"
    converts_html = not submission.prefers_plain
    mail = read_mail(file.data, file.name, converts_html=converts_html, as_formerly=as_formerly)
    if mail.has_struck_text and not converts_html:
        # Only the HTML shows what is struck through, so it has to be converted after all.
        mail = read_mail(file.data, file.name, as_formerly=as_formerly)
    if submission.sender:
        mail.sender = submission.sender.lower()
    if submission.deleted:
        mail.unwritten = "deleted"
    return mail


def _text_in(file: GivenFile, *, shows_gaps: bool) -> str:
    """Returns the text of a file. Of an HTML page, that is what its reader sees."""
    text = read_text(file)
    if not _HTML.match(text):
        return text
    from ledger.mail.reading import text_of_html

    return text_of_html(text, file.name, shows_gaps=shows_gaps)


def looks_like_mail(data: bytes) -> bool:
    """Tells whether the data begins with a mail's headers.

    The lines of a sheet, such as "BAU: W 600.000", have the same shape. So there must be a header
    that only mail has, or else both From and Date.
    """
    headers = _HEADERS.match(data[:_BYTES_SEARCHED_FOR_HEADERS])
    if not headers:
        return False
    return bool(_HEADER_OF_MAIL.search(headers[0]) or _FROM_AND_DATE.match(headers[0]))
