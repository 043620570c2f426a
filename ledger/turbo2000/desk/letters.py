"""What is handed to `submit` or `check`, read as sheets."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from events.turbo2000.orders import as_understood
from ledger.files.faults import RefusalError
from ledger.files.text import normalise
from ledger.mail.submission import Submissions, content_of
from ledger.turbo2000.sheets.finding import PassedOver
from ledger.turbo2000.sheets.own_letters import hands_out_a_form
from ledger.turbo2000.sheets.reading import FilledSheet, read_sheets

if TYPE_CHECKING:
    from ledger.mail.headers import Unwritten
    from ledger.mail.reading import Mail, Text


@dataclass
class Letter:
    """One file or one mail. It is taken whole or not at all."""

    source: str
    sheets: list[FilledSheet] = field(default_factory=list)
    # By source: a mail's attachments have their own lines.
    passed_over: dict[str, list[PassedOver]] = field(default_factory=dict)
    mail: "Mail | None" = None
    in_folder: bool = False
    stamp: str = ""
    arrived: datetime | None = None
    refusal: RefusalError | None = None
    # It is no player's letter, and so is neither taken nor refused.
    unwritten: "Unwritten | None" = None

    @property
    def time(self) -> datetime | None:
        """When it came, as far as anybody says."""
        return self.arrived or (self.mail.received or self.mail.sent if self.mail else None)

    def personal(self, team: str, key: str) -> str:
        """One sheet's password or address holds for all of the team's sheets in the letter."""
        own = (s for s in self.sheets if s.team.casefold() == team.casefold())
        return next((sheet.personal[key] for sheet in own if key in sheet.personal), "")


def read_letters(submissions: Submissions) -> Iterator[Letter]:
    for submission in submissions:
        try:
            if isinstance(submission, RefusalError):
                raise submission
            content = content_of(submission)
        except RefusalError as refusal:
            yield Letter(refusal.source, refusal=refusal)
            continue
        letter = letter_in(content, submission.file.name)
        letter.in_folder, letter.arrived = submission.in_folder, submission.arrived
        letter.stamp = "" if letter.mail else submission.stamp
        yield letter


def letter_in(content: "str | Mail", source: str) -> Letter:
    letter = Letter(source, mail=None if isinstance(content, str) else content)
    try:
        if isinstance(content, str):
            letter.sheets, letter.passed_over[source] = read_sheets(normalise(content), source)
        elif content.unwritten:
            letter.unwritten = content.unwritten
        else:
            _read_mail(letter, content)
        if not (letter.sheets or letter.unwritten):
            raise _nothing_in(letter)
    except RefusalError as refusal:
        letter.sheets, letter.refusal = [], refusal
    return letter


def gist(sheet: FilledSheet) -> object:
    orders = [as_understood(order) for order in (*sheet.orders, *sheet.entries)]
    return sheet.team.casefold(), sheet.round, sheet.order_sheet, orders


def _read_mail(letter: Letter, mail: "Mail") -> None:
    body = "\n".join(text.versions[0] for text in mail.texts if not text.name)
    came_with_form = hands_out_a_form(body)
    for number, text in enumerate(mail.texts, 1):
        source = (
            f"{letter.source} ({text.name or number})" if number > 1 or text.name else letter.source
        )
        sheets, letter.passed_over[source] = _believed(text, source)
        # Careful players paste their sheet, and attach it as well.
        earlier = [gist(sheet) for sheet in letter.sheets]
        # The form that we sent may come back untouched, beside the real sheet or under our letter.
        is_blank = text.name and not any(sheet.orders or sheet.entries for sheet in sheets)
        if not (is_blank and (letter.sheets or came_with_form)):
            letter.sheets += [sheet for sheet in sheets if gist(sheet) not in earlier]
    own_lines = letter.passed_over.setdefault(letter.source, [])
    is_reply = any(line.why == "quoted" for line in own_lines)
    if not (letter.sheets or is_reply) and (
        came_with_form or any(o.why == "ours" for o in own_lines)
    ):
        letter.unwritten = "ours"
    own_lines += [PassedOver(0, "attachment", name) for name in mail.unread_attachments]


def _believed(text: "Text", source: str) -> tuple[list[FilledSheet], list[PassedOver]]:
    """Of a text's versions the first that has sheets, unless another shows them to be quoted."""
    readings = [read_sheets(own, source, in_mail=not text.name) for own in text.versions]
    first = next((reading for reading in readings if reading[0]), readings[0])
    taken = {typed for sheet in first[0] for _, typed in sheet.typed}
    for sheets, passed_over in readings:
        quoted = {order for line in passed_over if line.why == "quoted" for order in line.orders}
        if (quoted & taken) - {typed for sheet in sheets for _, typed in sheet.typed}:
            return sheets, passed_over
    return first


def orders_passed_over(letter: Letter) -> Iterator[tuple[str, PassedOver]]:
    """With their source. One that the letter also gives is not among them."""
    given = {typed for sheet in letter.sheets for _, typed in sheet.typed}
    for source, lines in letter.passed_over.items():
        yield from ((source, line) for line in lines if set(line.orders) - given)


def _nothing_in(letter: Letter) -> RefusalError:
    if quoted := [line for _, line in orders_passed_over(letter) if line.why == "quoted"]:
        return RefusalError(letter.source, "below_quote" if quoted[-1].unmarked else "only_quoted")
    skipped = (line for lines in letter.passed_over.values() for line in lines)
    attachments = ", ".join(line.text for line in skipped if line.why == "attachment")
    return RefusalError(letter.source, "no_sheet", attachments=attachments)
