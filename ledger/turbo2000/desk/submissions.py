"""Making a submission of the sheets that came together for one team and round."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from events.turbo2000.orders import SheetRedated
from ledger.journal.players import Player
from ledger.turbo2000.desk.addenda import with_addendum
from ledger.turbo2000.desk.admission import Piece
from ledger.turbo2000.desk.incoming import Incoming
from ledger.turbo2000.desk.records import Skipped, Sourced, TakenSheets
from ledger.turbo2000.rules.referee import DriverDirectory
from ledger.turbo2000.sheets.reading import FilledSheet


@dataclass
class Taken:
    """A submission, with what its receipt should mention of how it came."""

    submission: TakenSheets
    came_in: list[Incoming]
    # The player as he was on record before it.
    known: Player
    round_assumed: bool = False
    other_player: bool = False
    untitled: bool = False
    # Those that came with it, and that a later one among its own has replaced.
    outdated_sheets: list[FilledSheet] = field(default_factory=list)


def include_sheets(
    submission: TakenSheets, sheets: list[FilledSheet], drivers: DriverDirectory
) -> None:
    """Fills in the orders."""
    order_sheets = [sheet for sheet in sheets if sheet.order_sheet]
    if order_sheets:
        submission.order_sheet = order_sheets[0].source
        submission.is_addendum = order_sheets[0].is_addendum
        submission.with_addendum = len(order_sheets) > 1
    for number, sheet in enumerate(sheets):
        key = f"{submission.time.timestamp():.6f}{submission.mail[:8]}/{number}"
        orders = [Sourced(sheet.source, order, key) for order in sheet.orders]
        if sheet.is_addendum:
            submission.orders = with_addendum(submission.orders, orders, drivers)
        else:
            submission.orders += orders
        submission.entries += [Sourced(sheet.source, order, key) for order in sheet.entries]
        submission.typed[key] = sheet.typed


def redating_of(
    submission: TakenSheets, sheets: list[FilledSheet], reason: str
) -> SheetRedated | None:
    """What goes on the record, if it is taken for another round than one of its sheets names."""
    for sheet in reversed(sheets):
        if sheet.written_for not in ("", submission.round):
            return SheetRedated(submission.team, sheet.written_for, reason)
    return None


def without_outdated(pieces: list[Piece]) -> list[Piece]:
    """The last order sheet counts. An earlier one is dropped with the entries that came with it."""
    # In a folder the order of the files means nothing, and an addendum is surely the later.
    pieces = sorted(pieces, key=lambda piece: piece[0].in_folder and piece[0].only_adds)
    places = [n for n, (_, sheet) in enumerate(pieces) if sheet.order_sheet]
    last = max((n for n in places if pieces[n][1].replaces_order_sheet), default=0)
    last_source = pieces[last][1].source
    outdated = {pieces[n][1].source for n in places if n < last}
    return [
        (incoming, sheet)
        for n, (incoming, sheet) in enumerate(pieces)
        if sheet.source not in outdated or (sheet.source == last_source and n >= last)
    ]


def dropped_sheets(pieces: list[Piece], kept: list[FilledSheet]) -> list[FilledSheet]:
    ids = {id(sheet) for sheet in kept}
    return [sheet for _, sheet in pieces if id(sheet) not in ids]


def skipped_in(incoming: Incoming) -> Iterator[Skipped]:
    """Quoted mail and signatures as ranges; other lines one by one, unless there are many."""
    for source, lines in incoming.passed_over.items():
        for why, group in groupby(lines, lambda line: line.why):
            run = list(group)
            singly = why not in ("quoted", "ours", "signature") and len(run) <= 10
            for part in ([line] for line in run) if singly else [run]:
                has_keyword = any(line.has_keyword for line in part)
                yield Skipped(source, part[0].line, part[-1].line, why, part[0].text, has_keyword)
