"""A file or a mail that is handed in, read as sheets."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from events.turbo2000.orders import as_understood
from ledger.files.faults import RefusalError
from ledger.files.text import normalise
from ledger.mail.submission import Submissions, Variant, content_of
from ledger.turbo2000.sheets.manner import Manner
from ledger.turbo2000.sheets.passed_over import PassedOver
from ledger.turbo2000.sheets.reading import FilledSheet, read_sheets
from ledger.turbo2000.sheets.returned_mail import hands_out_a_form

if TYPE_CHECKING:
    from ledger.mail.headers import Unwritten
    from ledger.mail.reading import Mail, Text


@dataclass
class Incoming:
    """One file or one mail. It is taken whole or not at all."""

    source: str
    sheets: list[FilledSheet] = field(default_factory=list)
    # The lines that are no part of a sheet, by source: each attachment has its own.
    passed_over: dict[str, list[PassedOver]] = field(default_factory=dict)
    mail: "Mail | None" = None
    # By source: which version of a mail's text was read, such as the plain one or the HTML.
    versions_read: dict[str, str] = field(default_factory=dict)
    # `Submission` explains these three.
    in_folder: bool = False
    stamp: str = ""
    arrived: datetime | None = None
    refusal: RefusalError | None = None
    # Set if no player has written it, as with a bounce. Its sheets are then not read.
    unwritten: "Unwritten | None" = None
    # The team's name as it was typed, if that had to be corrected.
    typed_team: str = ""
    variant: Variant = "as it is"
    # T50: why the game master enters it himself, if he does.
    entered_because: str = ""
    # If its sender has later said which round he meant, the gazette prints this reason.
    round_confirmed: str = ""

    @property
    def time(self) -> datetime | None:
        """Returns when the file or mail came: `arrived`, or else its headers' time, or None."""
        return self.arrived if self.arrived else self.time_in_headers

    @property
    def time_in_headers(self) -> datetime | None:
        """Returns when the mail's headers say that it was received, or else sent.

        Unlike `arrived`, this stays as it is when a mailbox is rebuilt.
        """
        if not self.mail:
            return None
        return self.mail.received if self.mail.received else self.mail.sent

    @property
    def mail_id(self) -> str:
        """Returns the ID that the inbox knows its mail by, or "" for a text file."""
        return self.mail.fingerprint if self.mail else ""

    @property
    def unread_attachments(self) -> list[str]:
        return self.mail.unread_attachments if self.mail else []

    @property
    def sender(self) -> str:
        return self.mail.sender if self.mail else ""

    @property
    def teams(self) -> list[str]:
        """Returns the teams that its sheets name, each of them once."""
        return list({sheet.team.casefold(): sheet.team for sheet in self.sheets}.values())

    def personal(self, team: str, key: str) -> str:
        """Returns one fact that the sheets give about a team's player, or "" if they don't.

        `key` is "player", "address", "password" or "new_password". What one sheet says holds for
        all of the team's sheets in the mail.
        """
        for sheet in self.sheets:
            if sheet.team.casefold() == team.casefold() and key in sheet.personal:
                return sheet.personal[key]
        return ""

    @property
    def only_adds(self) -> bool:
        """Tells whether the file or mail has order sheets, and each of them is an addendum."""
        order_sheets = [sheet for sheet in self.sheets if sheet.order_sheet]
        return bool(order_sheets) and all(sheet.is_addendum for sheet in order_sheets)

    def manner(self, *, in_mail: bool) -> Manner:
        """Returns the settings for reading one text as sheets. `in_mail` means a mail's body.

        In a mail's body, the press ends at a gap. The variant "in the other form" turns that round,
        for a mail that was saved as a text file or the reverse.
        """
        press_ends_at_gap = in_mail
        if self.variant == "in the other form":
            press_ends_at_gap = not in_mail
        as_formerly = self.variant == "as formerly"
        return Manner(in_mail, press_ends_at_gap=press_ends_at_gap, as_formerly=as_formerly)

    def read_anyway(self) -> "Incoming":
        """Returns this mail with its sheets read, though its headers say that no player wrote it.

        Any other file or mail was read already, and is returned as it is.
        """
        if not (self.mail and self.mail.unwritten):
            return self
        unread = Incoming(self.source, mail=self.mail, arrived=self.arrived, variant=self.variant)
        unread.entered_because = self.entered_because
        return _read(unread, self.mail)


class _Reading(NamedTuple):
    """One version of a mail's text, and what was found in it."""

    version: str
    sheets: list[FilledSheet]
    passed_over: list[PassedOver]


def read_incoming(submissions: Submissions) -> Iterator[Incoming]:
    """Reads each file or mail as sheets. One that cannot be read has a `refusal` instead."""
    for submission in submissions:
        if isinstance(submission, RefusalError):
            yield Incoming(submission.source, refusal=submission)
            continue
        try:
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
    """Reads the sheets in a text or a mail, unless no player has written that mail."""
    if isinstance(content, str):
        return _read(Incoming(source, variant=variant), content)
    if content.unwritten:
        return Incoming(source, mail=content, unwritten=content.unwritten, variant=variant)
    return _read(Incoming(source, mail=content, variant=variant), content)


def _read(incoming: Incoming, content: "str | Mail") -> Incoming:
    """Fills `incoming` with the sheets in `content`, or with a refusal, and returns it."""
    source = incoming.source
    try:
        if isinstance(content, str):
            reading = read_sheets(normalise(content), source, incoming.manner(in_mail=False))
            incoming.sheets, incoming.passed_over[source] = reading
        else:
            _read_mail(incoming, content)
        if not (incoming.sheets or incoming.unwritten):
            raise _refusal_for_no_sheet(incoming)
    except RefusalError as refusal:
        incoming.sheets = []
        incoming.refusal = refusal
    return incoming


def gist(sheet: FilledSheet) -> object:
    """Returns a value that is equal for two sheets if they say the same, however it is typed."""
    orders = [as_understood(order) for order in (*sheet.orders, *sheet.entries)]
    return sheet.team.casefold(), sheet.round, sheet.order_sheet, sheet.is_addendum, orders


def _read_mail(incoming: Incoming, mail: "Mail") -> None:
    """Fills `incoming` with the sheets in a mail's body and in its attached texts."""
    body = "\n".join(text.versions[0] for text in mail.texts if not text.name)
    came_with_form = hands_out_a_form(body)
    for number, text in enumerate(mail.texts, 1):
        source = source_of_text(incoming.source, text, number)
        is_attachment = bool(text.name)
        manner = incoming.manner(in_mail=not is_attachment)
        reading = _read_best_version(text, source, manner)
        sheets = reading.sheets
        incoming.passed_over[source] = reading.passed_over
        incoming.versions_read[source] = reading.version
        # The form that we sent may come back untouched, beside the real sheet or under our letter.
        is_blank_form = is_attachment and not any(sheet.orders or sheet.entries for sheet in sheets)
        if is_blank_form and (incoming.sheets or came_with_form):
            continue
        # Careful players paste their sheet, and attach it as well.
        earlier_gists = [gist(sheet) for sheet in incoming.sheets]
        incoming.sheets += [sheet for sheet in sheets if gist(sheet) not in earlier_gists]
    body_lines = incoming.passed_over.setdefault(incoming.source, [])
    is_reply = any(line.why == "quoted" for line in body_lines)
    has_our_words = came_with_form or any(line.why == "ours" for line in body_lines)
    if has_our_words and not (incoming.sheets or is_reply):
        # It is only a copy of one of our own letters.
        incoming.unwritten = "ours"
    body_lines += [PassedOver(0, "attachment", name) for name in mail.unread_attachments]


def label_of_text(text: "Text", number: int) -> str:
    """Returns a label for the `number`th text in a mail, such as "(ford.txt)" or "(2)".

    The first text has none, unless it is an attachment with a name.
    """
    if text.name:
        return f"({text.name})"
    return f"({number})" if number > 1 else ""


def source_of_text(source: str, text: "Text", number: int) -> str:
    """Returns the name that a receipt gives to a mail's body, or to one of its attachments."""
    label = label_of_text(text, number)
    return f"{source} {label}" if label else source


def _read_best_version(text: "Text", source: str, manner: Manner) -> _Reading:
    """Reads the sheets in a text that may come in several versions, such as plain and HTML.

    The first version with sheets counts. But if another version shows that some of those orders are
    only quoted from an earlier mail, that version counts instead.
    """
    readings = [
        _Reading(version, *read_sheets(version, source, manner)) for version in text.versions
    ]
    first = next((reading for reading in readings if reading.sheets), readings[0])
    first_lines = _typed_lines(first.sheets)
    for reading in readings:
        only_quoted = _quoted_orders(reading.passed_over) - _typed_lines(reading.sheets)
        if only_quoted & first_lines:
            return reading
    return first


def _typed_lines(sheets: list[FilledSheet]) -> set[str]:
    lines: set[str] = set()
    for sheet in sheets:
        lines.update(text for _, text in sheet.typed)
    return lines


def _quoted_orders(passed_over: list[PassedOver]) -> set[str]:
    orders: set[str] = set()
    for line in passed_over:
        if line.why == "quoted":
            orders.update(line.orders)
    return orders


def orders_passed_over(incoming: Incoming) -> Iterator[tuple[str, PassedOver]]:
    """Yields each skipped line that has an order which is on none of the sheets.

    With each line comes the name of the file or attachment that it stands in.
    """
    on_sheets = _typed_lines(incoming.sheets)
    for source, lines in incoming.passed_over.items():
        for line in lines:
            if not on_sheets.issuperset(line.orders):
                yield source, line


def _refusal_for_no_sheet(incoming: Incoming) -> RefusalError:
    """Returns the refusal that best explains why no sheet was found."""
    quoted = [line for _, line in orders_passed_over(incoming) if line.why == "quoted"]
    if quoted:
        reason = "below_quote" if quoted[-1].unmarked else "only_quoted"
        return RefusalError(incoming.source, reason)
    attachments = []
    for lines in incoming.passed_over.values():
        attachments += [line.text for line in lines if line.why == "attachment"]
    return RefusalError(incoming.source, "no_sheet", attachments=", ".join(attachments))
