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
from ledger.turbo2000.sheets.reading import FilledSheet, read_sheets

if TYPE_CHECKING:
    from ledger.mail.reading import Mail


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

    @property
    def time(self) -> datetime | None:
        """When it came, as far as anybody says."""
        return self.arrived or (self.mail.sent if self.mail else None)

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
        # A mailbox may also hold the game master's own mail, with its blank forms.
        if isinstance(content, str) or not content.from_pitbook:
            letter = letter_in(content, submission.file.name)
            letter.in_folder, letter.arrived = submission.in_folder, submission.arrived
            letter.stamp = "" if letter.mail else submission.stamp
            yield letter


def letter_in(content: "str | Mail", source: str) -> Letter:
    letter = Letter(source, mail=None if isinstance(content, str) else content)
    try:
        if isinstance(content, str):
            letter.sheets, letter.passed_over[source] = read_sheets(normalise(content), source)
        else:
            _read_mail(letter, content)
        if not letter.sheets:
            raise _nothing_in(letter)
    except RefusalError as refusal:
        letter.sheets, letter.refusal = [], refusal
    return letter


def gist(sheet: FilledSheet) -> object:
    orders = [as_understood(order) for order in (*sheet.orders, *sheet.entries)]
    return sheet.team.casefold(), sheet.round, sheet.order_sheet, orders


def _read_mail(letter: Letter, mail: "Mail") -> None:
    for number, text in enumerate(mail.texts, 1):
        source = (
            f"{letter.source} ({text.name or number})" if number > 1 or text.name else letter.source
        )
        sheets, passed_over = _first_with_sheets(text.versions, source)
        # Careful players paste their sheet, and attach it as well.
        earlier = [gist(sheet) for sheet in letter.sheets]
        # The form that came with the gazette may come back untouched beside the real sheet.
        blank = text.name and letter.sheets and not any(s.orders or s.entries for s in sheets)
        letter.sheets += [sheet for sheet in sheets if gist(sheet) not in earlier and not blank]
        letter.passed_over[source] = passed_over
    unread = [PassedOver(0, "attachment", name) for name in mail.unread_attachments]
    letter.passed_over.setdefault(letter.source, []).extend(unread)


def _first_with_sheets(
    versions: list[str], source: str
) -> tuple[list[FilledSheet], list[PassedOver]]:
    readings = (read_sheets(version, source) for version in versions)
    first = next(readings)
    return first if first[0] else next((reading for reading in readings if reading[0]), first)


def _nothing_in(letter: Letter) -> RefusalError:
    skipped = [line for lines in letter.passed_over.values() for line in lines]
    if any(line.why == "quoted" and line.has_keyword for line in skipped):
        return RefusalError(letter.source, "only_quoted")
    attachments = ", ".join(line.text for line in skipped if line.why == "attachment")
    return RefusalError(letter.source, "no_sheet", attachments=attachments)
