"""A file or a mail that is handed in, read as sheets."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from events.turbo2000.orders import as_understood
from ledger.files.faults import RefusalError
from ledger.files.text import normalise
from ledger.mail.submission import Submissions, Variant, content_of
from ledger.turbo2000.sheets.manner import Manner
from ledger.turbo2000.sheets.own_letters import hands_out_a_form
from ledger.turbo2000.sheets.passed_over import PassedOver
from ledger.turbo2000.sheets.reading import FilledSheet, read_sheets

if TYPE_CHECKING:
    from ledger.mail.headers import Unwritten
    from ledger.mail.reading import Mail, Text


@dataclass
class Incoming:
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
    # No player has written it, so its sheets are not read.
    unwritten: "Unwritten | None" = None
    # The team's name as it was typed, where it could mean only another.
    typed_team: str = ""
    variant: Variant = "as it is"
    # T50: why the game master enters it himself, if he does.
    entered_because: str = ""
    # The reason that the gazette prints, if its sender has said since which round he meant.
    round_confirmed: str = ""

    @property
    def time(self) -> datetime | None:
        """When it came, as far as anybody says."""
        return self.arrived or (self.mail.received or self.mail.sent if self.mail else None)

    @property
    def sender(self) -> str:
        return self.mail.sender if self.mail else ""

    @property
    def teams(self) -> list[str]:
        return list({sheet.team.casefold(): sheet.team for sheet in self.sheets}.values())

    def personal(self, team: str, key: str) -> str:
        """One sheet's password or address holds for all of the team's sheets in the mail."""
        sheets = (sheet for sheet in self.sheets if sheet.team.casefold() == team.casefold())
        return next((sheet.personal[key] for sheet in sheets if key in sheet.personal), "")

    @property
    def only_adds(self) -> bool:
        """Whether it has order sheets, and each of them is an addendum."""
        order_sheets = [sheet for sheet in self.sheets if sheet.order_sheet]
        return bool(order_sheets) and all(sheet.is_addendum for sheet in order_sheets)

    def manner(self, *, in_mail: bool) -> Manner:
        """How one of its texts is to be read."""
        return Manner(
            in_mail,
            press_ends_at_gap=in_mail != (self.variant == "in the other form"),
            as_formerly=self.variant == "as formerly",
        )

    def read_anyway(self) -> "Incoming":
        """The same with its sheets, though its headers say that no player has written it."""
        if not (self.mail and self.mail.unwritten):
            return self
        unread = Incoming(self.source, mail=self.mail, arrived=self.arrived, variant=self.variant)
        unread.entered_because = self.entered_because
        return _read(unread, self.mail)


def read_incoming(submissions: Submissions) -> Iterator[Incoming]:
    for submission in submissions:
        try:
            if isinstance(submission, RefusalError):
                raise submission
            content = content_of(submission)
        except RefusalError as refusal:
            yield Incoming(refusal.source, refusal=refusal)
            continue
        incoming = incoming_from(content, submission.file.name, submission.variant)
        incoming.in_folder = submission.in_folder
        incoming.arrived = submission.arrived
        incoming.stamp = "" if incoming.mail else submission.stamp
        yield incoming.read_anyway() if submission.is_vouched_for else incoming


def incoming_from(content: "str | Mail", source: str, variant: Variant = "as it is") -> Incoming:
    if isinstance(content, str):
        return _read(Incoming(source, variant=variant), content)
    if content.unwritten:
        return Incoming(source, mail=content, unwritten=content.unwritten, variant=variant)
    return _read(Incoming(source, mail=content, variant=variant), content)


def _read(incoming: Incoming, content: "str | Mail") -> Incoming:
    source = incoming.source
    try:
        if isinstance(content, str):
            reading = read_sheets(normalise(content), source, incoming.manner(in_mail=False))
            incoming.sheets, incoming.passed_over[source] = reading
        else:
            _read_mail(incoming, content)
        if not (incoming.sheets or incoming.unwritten):
            raise _nothing_in(incoming)
    except RefusalError as refusal:
        incoming.sheets = []
        incoming.refusal = refusal
    return incoming


def gist(sheet: FilledSheet) -> object:
    orders = [as_understood(order) for order in (*sheet.orders, *sheet.entries)]
    return sheet.team.casefold(), sheet.round, sheet.order_sheet, sheet.is_addendum, orders


def _read_mail(incoming: Incoming, mail: "Mail") -> None:
    body = "\n".join(text.versions[0] for text in mail.texts if not text.name)
    came_with_form = hands_out_a_form(body)
    for number, text in enumerate(mail.texts, 1):
        source = source_of_text(incoming.source, text, number)
        manner = incoming.manner(in_mail=not text.name)
        sheets, incoming.passed_over[source] = _believed(text, source, manner)
        # Careful players paste their sheet, and attach it as well.
        earlier = [gist(sheet) for sheet in incoming.sheets]
        # The form that we sent may come back untouched, beside the real sheet or under our letter.
        is_blank = text.name and not any(sheet.orders or sheet.entries for sheet in sheets)
        if not (is_blank and (incoming.sheets or came_with_form)):
            incoming.sheets += [sheet for sheet in sheets if gist(sheet) not in earlier]
    body_lines = incoming.passed_over.setdefault(incoming.source, [])
    is_reply = any(line.why == "quoted" for line in body_lines)
    has_our_words = came_with_form or any(line.why == "ours" for line in body_lines)
    if has_our_words and not (incoming.sheets or is_reply):
        incoming.unwritten = "ours"
    body_lines += [PassedOver(0, "attachment", name) for name in mail.unread_attachments]


def source_of_text(source: str, text: "Text", number: int) -> str:
    """How a receipt names a mail's text, which may be its body or an attachment."""
    return f"{source} ({text.name or number})" if number > 1 or text.name else source


def _believed(
    text: "Text", source: str, manner: Manner
) -> tuple[list[FilledSheet], list[PassedOver]]:
    """Of a text's versions the first that has sheets, unless another shows them to be quoted."""
    readings = [read_sheets(version, source, manner) for version in text.versions]
    first = next((reading for reading in readings if reading[0]), readings[0])
    taken = {typed for sheet in first[0] for _, typed in sheet.typed}
    for sheets, passed_over in readings:
        quoted = {order for line in passed_over if line.why == "quoted" for order in line.orders}
        if (quoted & taken) - {typed for sheet in sheets for _, typed in sheet.typed}:
            return sheets, passed_over
    return first


def orders_passed_over(incoming: Incoming) -> Iterator[tuple[str, PassedOver]]:
    """The filled-in lines that are no part of a sheet, with their source."""
    given = {typed for sheet in incoming.sheets for _, typed in sheet.typed}
    for source, lines in incoming.passed_over.items():
        yield from ((source, line) for line in lines if set(line.orders) - given)


def _nothing_in(incoming: Incoming) -> RefusalError:
    if quoted := [line for _, line in orders_passed_over(incoming) if line.why == "quoted"]:
        reason = "below_quote" if quoted[-1].unmarked else "only_quoted"
        return RefusalError(incoming.source, reason)
    skipped = (line for lines in incoming.passed_over.values() for line in lines)
    attachments = ", ".join(line.text for line in skipped if line.why == "attachment")
    return RefusalError(incoming.source, "no_sheet", attachments=attachments)
