"""Making a submission of the sheets that came together for one team and round."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from events.turbo2000.orders import SheetRedated
from ledger.journal.players import Player
from ledger.turbo2000.desk.addenda import with_addendum
from ledger.turbo2000.desk.admission import ArrivedSheet
from ledger.turbo2000.desk.incoming import Incoming
from ledger.turbo2000.desk.records import SkippedLines, SourcedOrder, TakenSheets
from ledger.turbo2000.rules.referee import DriverDirectory
from ledger.turbo2000.sheets.passed_over import PassedOver
from ledger.turbo2000.sheets.reading import FilledSheet

# So many passed-over lines in a row are listed one by one. More are given as a range.
_MOST_LISTED_SINGLY = 10
_ALWAYS_AS_RANGE = ("quoted", "ours", "signature")


@dataclass
class TakenSubmission:
    """A submission, with what its receipt should mention of how it came."""

    submission: TakenSheets
    # The files, or the one mail, that its sheets came in.
    came_in: list[Incoming]
    # The player as he was on record before it.
    player_before: Player
    is_round_assumed: bool = False
    names_other_player: bool = False
    has_untitled_sheet: bool = False
    # The sheets that came with it, and that a later one among its own has replaced.
    outdated_sheets: list[FilledSheet] = field(default_factory=list)
    # Whether something later was on file for its team already.
    is_overtaken: bool = False
    # Whether it is only checked, so that an addendum cannot be shown with what it adds to.
    is_checked_alone: bool = False

    @property
    def gives_password(self) -> bool:
        team = self.submission.team
        return any(incoming.personal(team, "password") for incoming in self.came_in)


def include_sheets(
    submission: TakenSheets, sheets: list[FilledSheet], drivers: DriverDirectory
) -> None:
    """Fills a submission with the orders, the entries and the typed lines of these sheets."""
    order_sheets = [sheet for sheet in sheets if sheet.order_sheet]
    if order_sheets:
        submission.order_sheet = order_sheets[0].source
        submission.is_addendum = order_sheets[0].is_addendum
        submission.with_addendum = len(order_sheets) > 1
    for number, sheet in enumerate(sheets):
        sheet_key = f"{submission.time.timestamp():.6f}{submission.mail[:8]}/{number}"
        orders = [SourcedOrder(sheet.source, order, sheet_key) for order in sheet.orders]
        if sheet.is_addendum:
            submission.orders = with_addendum(submission.orders, orders, drivers)
        else:
            submission.orders += orders
        submission.entries += [
            SourcedOrder(sheet.source, order, sheet_key) for order in sheet.entries
        ]
        submission.typed[sheet_key] = sheet.typed


def redating_of(
    submission: TakenSheets, sheets: list[FilledSheet], reason: str
) -> SheetRedated | None:
    """Returns the event that says that a sheet was taken for another round than it names.

    It is None if no sheet names another round.
    """
    for sheet in reversed(sheets):
        if sheet.written_for not in ("", submission.round):
            return SheetRedated(submission.team, sheet.written_for, reason)
    return None


def without_outdated(arrived_sheets: list[ArrivedSheet]) -> list[ArrivedSheet]:
    """Returns those of a team's sheets for a round that count, when they came together.

    Of several order sheets, the last one counts. An earlier one is dropped together with the
    entries in its file.
    """
    # In a folder the order of the files means nothing, and an addendum is surely the later.
    in_order = sorted(arrived_sheets, key=_is_addendum_in_folder)
    sheets = [arrived.sheet for arrived in in_order]
    last_index = max(
        (index for index, sheet in enumerate(sheets) if sheet.replaces_order_sheet), default=0
    )
    outdated_files = {sheet.source for sheet in sheets[:last_index] if sheet.order_sheet}
    valid_sheets = []
    for index, sheet in enumerate(sheets):
        # The last order sheet may share its file with an earlier one.
        goes_with_last = index >= last_index and sheet.source == sheets[last_index].source
        if goes_with_last or sheet.source not in outdated_files:
            valid_sheets.append(in_order[index])
    return valid_sheets


def _is_addendum_in_folder(arrived: ArrivedSheet) -> bool:
    return arrived.incoming.in_folder and arrived.incoming.only_adds


def dropped_sheets(
    arrived_sheets: list[ArrivedSheet], kept_sheets: list[FilledSheet]
) -> list[FilledSheet]:
    """Returns the arrived sheets that are not among `kept_sheets`.

    They are compared by identity, since a dropped sheet may be equal to a kept one.
    """
    kept_ids = {id(sheet) for sheet in kept_sheets}
    return [sheet for _, sheet in arrived_sheets if id(sheet) not in kept_ids]


def skipped_in(incoming: Incoming) -> Iterator[SkippedLines]:
    """Yields the lines that were passed over, as a receipt lists them: singly, or as ranges."""
    for source, lines in incoming.passed_over.items():
        for why, group in groupby(lines, lambda line: line.why):
            run = list(group)
            if why in _ALWAYS_AS_RANGE or len(run) > _MOST_LISTED_SINGLY:
                yield _as_range(source, run)
            else:
                yield from (_as_range(source, [line]) for line in run)


def _as_range(source: str, lines: list[PassedOver]) -> SkippedLines:
    first = lines[0]
    has_keyword = any(line.has_keyword for line in lines)
    return SkippedLines(source, first.line, lines[-1].line, first.why, first.text, has_keyword)
