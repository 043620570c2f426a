"""Making a submission of the sheets that came together for one team and round."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from events.turbo2000.orders import SheetRedated
from ledger.journal.players import Player
from ledger.turbo2000.desk.admission import Piece
from ledger.turbo2000.desk.incoming import Incoming
from ledger.turbo2000.desk.records import Skipped, Sourced, TakenSheets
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
    outdated_files: list[str] = field(default_factory=list)


def include_sheets(
    submission: TakenSheets, sheets: list[FilledSheet], redated_for: str | None
) -> None:
    """Fills in the orders. `redated_for` is the reason, if the game master has set the round."""
    for number, sheet in enumerate(sheets):
        key = f"{submission.time.timestamp():.6f}{submission.mail[:8]}/{number}"
        if sheet.order_sheet:
            submission.order_sheet = sheet.source
        submission.orders += [Sourced(sheet.source, order, key) for order in sheet.orders]
        submission.entries += [Sourced(sheet.source, order, key) for order in sheet.entries]
        submission.typed[key] = sheet.typed
        if redated_for is not None and sheet.written_for not in ("", submission.round):
            submission.redated = SheetRedated(submission.team, sheet.written_for, redated_for)


def without_outdated(pieces: list[Piece]) -> list[Piece]:
    """The last order sheet counts. An earlier one is dropped with the entries that came with it."""
    places = [n for n, (_, sheet) in enumerate(pieces) if sheet.order_sheet]
    if len(places) < 2:
        return pieces
    last_source = pieces[places[-1]][1].source
    outdated = {pieces[n][1].source for n in places[:-1]}
    return [
        (incoming, sheet)
        for n, (incoming, sheet) in enumerate(pieces)
        if sheet.source not in outdated or (sheet.source == last_source and n >= places[-1])
    ]


def dropped_order_sheets(pieces: list[Piece], kept: list[FilledSheet]) -> list[str]:
    ids = {id(sheet) for sheet in kept}
    return [sheet.source for _, sheet in pieces if sheet.order_sheet and id(sheet) not in ids]


def skipped_in(incoming: Incoming) -> Iterator[Skipped]:
    """Quoted mail and signatures as ranges; other lines one by one, unless there are many."""
    for source, lines in incoming.passed_over.items():
        for why, group in groupby(lines, lambda line: line.why):
            run = list(group)
            singly = why in ("prose", "attachment", "after_closing") and len(run) <= 10
            for part in ([line] for line in run) if singly else [run]:
                has_keyword = any(line.has_keyword for line in part)
                yield Skipped(source, part[0].line, part[-1].line, why, part[0].text, has_keyword)
