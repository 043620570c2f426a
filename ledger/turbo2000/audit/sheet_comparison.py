"""Compares what a team has sent for one round with what the log has played.

Each part is compared by itself: the order sheet, and each driver's entry. A difference that another
file or an amendment explains is no fault.
"""

from collections.abc import Iterator
from typing import NamedTuple

from events.turbo2000.orders import Order
from ledger.core.sheet_findings import SheetFinding, Sort
from ledger.turbo2000.audit.gists import gists_of
from ledger.turbo2000.audit.sheet_parts import (
    NO_DRIVER,
    ORDER_SHEET,
    FileParts,
    PlayedParts,
    SentSheets,
    mismatches,
)
from ledger.turbo2000.rules.referee import DriverDirectory
from projections.core.plays import Play
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.turbo2000.reports.sheet_text import order_lines
from projections.turbo2000.state import State


class _OrdersInNoFile(NamedTuple):
    """The logged orders that the player's files do not have, by where they come from."""

    from_amendment: list[Order]
    # By the game master himself (T50).
    entered: list[Order]
    unexplained: list[Order]


class TeamComparison:
    """Compares one team's files with one round. A `file_index` is an index into `sent`."""

    def __init__(
        self, sent: list[SentSheets], plays: list[Play], before: State, say: Wording
    ) -> None:
        """Takes the files, the round's editions from first to last, and the state before it."""
        self._sent = list(sent)
        self._say = say
        drivers = DriverDirectory(before.drivers)
        self._editions = [PlayedParts(sent, play, drivers) for play in plays]
        self._in_force = self._editions[-1]
        self._team = sent[0].sheets.team
        self._is_newcomer = self._team not in before.teams
        self._round = plays[-1].round
        # Equal events can stand twice in a round, so they are told apart by identity.
        self._seqs = {id(event): seq for seq, event in plays[-1].numbered()}

    def _index_of(self, sent: SentSheets) -> int:
        return next(file_index for file_index, sheets in enumerate(self._sent) if sheets is sent)

    def has_played_all_of(self, sent: SentSheets) -> bool:
        """Tells whether some edition has played the whole file."""
        file_index = self._index_of(sent)
        return any(
            not edition.unplayed_parts(edition.files[file_index]) for edition in self._editions
        )

    def accounts_for(self, sent: SentSheets) -> bool:
        """Tells whether some part of a file was played, and no other part gives a fault."""
        file_index = self._index_of(sent)
        if not any(edition.played_parts(edition.files[file_index]) for edition in self._editions):
            return False
        findings = self._findings_on_file(file_index, log_has_more=False)
        return all(finding.sort != "fault" for finding in findings)

    def findings(self, *, is_complete: bool) -> Iterator[SheetFinding]:
        """Yields the findings on each file, and then those on orders that are in no file.

        `is_complete` says that the team has sent nothing but these files.
        """
        from_amendment, entered, unexplained = self._orders_in_no_file()
        for file_index in range(len(self._sent)):
            yield from self._findings_on_file(file_index, log_has_more=bool(unexplained))
        if from_amendment:
            yield self._finding("caution", "amended_more", lines=self._quote_orders(from_amendment))
        if entered:
            yield self._finding("caution", "entered_more", lines=self._quote_orders(entered))
        if unexplained and is_complete:
            yield self._fault_of_added_orders(unexplained)
        elif unexplained:
            question = self._finding("caution", "unknown", lines=self._quote_orders(unexplained))
            yield question._replace(asks="complete")
        if finding := self._finding_on_signature():
            yield finding

    def differences(self) -> list[str]:
        """Returns sentences on how the log differs from the first file, with no judgement."""
        parts = self._in_force.unplayed_parts(self._in_force.files[0])
        return [finding.text for finding in self._differences("caution", 0, parts)]

    def _finding(self, sort: Sort, key: str, file_index: int = 0, **facts: object) -> SheetFinding:
        """Makes a finding from the sentence `key`. By default it is about the first file."""
        file = self._sent[file_index].file
        place = {"team": self._team, "round": self._round, "commit": self._in_force.play.commit}
        text = self._say(f"audit.sheet.{key}", file=file, **place, **facts)
        return SheetFinding(sort, text, file, self._round)

    def _seq_of(self, order: Order | None) -> int:
        """Returns an order's event number in the log, or else that of the team's `SheetReceived`.

        A missing order has no number, and neither has a single paragraph of the press.
        """
        if id(order) in self._seqs:
            return self._seqs[id(order)]
        return self._seqs[id(self._in_force.received)]

    def _orders_in_no_file(self) -> _OrdersInNoFile:
        """Returns the team's logged orders that none of the player's files has, by their origin."""
        in_force = self._in_force
        in_no_file = _OrdersInNoFile([], [], [])
        for part, logged in in_force.logged.items():
            # An order sheet without orders may be a blank form, so it does not count here.
            is_in_a_file = any(file.parts.get(part) for file in in_force.files)
            if part == ORDER_SHEET and in_force.combined:
                orders = in_force.combined.orders_in_no_file()
            elif part == NO_DRIVER or is_in_a_file:
                continue
            else:
                orders = logged
            in_first_edition = self._editions[0].logged.get(part, [])
            if gists_of(in_first_edition) != gists_of(logged):
                in_no_file.from_amendment.extend(orders)
            elif in_force.is_entered(part):
                in_no_file.entered.extend(orders)
            else:
                in_no_file.unexplained.extend(orders)
        return in_no_file

    def _fault_of_added_orders(self, orders: list[Order]) -> SheetFinding:
        """Returns one fault that quotes all the logged orders which the player never sent."""
        sentences = []
        for order in orders:
            facts = {"seq": self._seq_of(order), "lines": self._quote_orders([order])}
            sentences.append(self._finding("fault", "added", 0, **facts).text)
        advice = self._finding("fault", "more")
        return advice._replace(text=" ".join([*sentences, advice.text]))

    def _findings_on_file(self, file_index: int, *, log_has_more: bool) -> Iterator[SheetFinding]:
        """Yields the findings on whether one file was played as it was sent.

        `log_has_more` says that the log has unexplained orders which are in none of the files.
        """
        in_force = self._in_force
        file = in_force.files[file_index]
        for reading in file.readings:
            yield SheetFinding("fine", in_words(reading, self._say), file.name, self._round)
        has_orders = any(file.parts.values())
        if not has_orders and not in_force.received and not self._is_newcomer:
            yield self._finding("fine", "none_sent", file_index)
            return
        unplayed_parts = in_force.unplayed_parts(file)
        # If the file's order sheet is empty and the log's is not, that is left out here. `findings`
        # reports those orders as being in no file.
        differing = [part for part in unplayed_parts if file.parts[part] or not in_force.received]
        if differing:
            yield from self._findings_on_differing_parts(file_index, differing)
        elif in_force.has_reordered_cars(file):
            yield self._finding("caution", "other_order", file_index)
        elif log_has_more or unplayed_parts:
            yield self._finding("fine", "not_all" if has_orders else "empty", file_index)
        else:
            yield self._finding("fine", "same", file_index)

    def _findings_on_differing_parts(
        self, file_index: int, parts: list[str]
    ) -> Iterator[SheetFinding]:
        """Yields the findings on parts of a file that were not played as they were sent.

        It is only a caution if another file, the game master's own entry or an amendment has
        replaced them. Otherwise it is a fault.
        """
        in_force = self._in_force
        file = in_force.files[file_index]
        replacing_files = {part: in_force.replacing_file(file, part) for part in parts}
        unreplaced = [part for part in parts if not replacing_files[part]]
        if not unreplaced:
            yield self._caution_on_replaced_file(file_index, file, list(replacing_files.values()))
            return
        if entered := [part for part in unreplaced if in_force.is_entered(part)]:
            yield self._finding("caution", "entered", file_index)
            yield from self._differences("caution", file_index, entered)
        remaining = [part for part in unreplaced if part not in entered]
        editions = {part: self._edition_that_explains(file_index, part) for part in remaining}
        if unexplained := [part for part in remaining if editions[part] is None]:
            yield self._finding("fault", "different", file_index)
            yield from self._differences("fault", file_index, unexplained)
        elif remaining:
            first_edition = min(edition for edition in editions.values() if edition is not None)
            yield self._finding("caution", "amended", file_index, edition=first_edition)
            yield from self._differences("caution", file_index, remaining)

    def _caution_on_replaced_file(
        self, file_index: int, file: FileParts, replacing_files: list[str | None]
    ) -> SheetFinding:
        """Returns the caution that another file, or another mail in this one, was played."""
        if file.name in replacing_files:
            return self._finding("caution", "several", file_index)
        others = list(dict.fromkeys(replacing_files))
        return self._finding("caution", "replaced", file_index, others=others)

    def _edition_that_explains(self, file_index: int, part: str) -> int | None:
        """Returns the first earlier edition in which the part was played or replaced, if any."""
        for edition in self._editions[:-1]:
            file = edition.files[file_index]
            # An interpretation can give an entry another driver. Then the whole file must fit.
            parts = [part] if part in file.parts else list(file.parts)
            unplayed_parts = [name for name in parts if not edition.has_played(file, name)]
            if all(edition.replacing_file(file, name) for name in unplayed_parts):
                return edition.play.edition
        return None

    def _differences(self, sort: Sort, file_index: int, parts: list[str]) -> Iterator[SheetFinding]:
        """Yields a finding for each order of these parts that the log has differently."""
        in_force = self._in_force
        file = in_force.files[file_index]
        if not in_force.received:
            yield self._finding(sort, "none", file_index)
            return
        sent = [order for part in parts for order in file.parts[part]]
        played = [order for part in parts for order in in_force.played_in_place_of(file, part)]
        for mismatch in mismatches(sent, played):
            sent_lines = _lines_of(mismatch.sent)
            played_lines = _lines_of(mismatch.played)
            yield self._finding(
                sort,
                "line",
                file_index,
                seq=self._seq_of(mismatch.played),
                expected=self._quote([line for line in sent_lines if line not in played_lines]),
                found=self._quote([line for line in played_lines if line not in sent_lines]),
            )

    def _finding_on_signature(self) -> SheetFinding | None:
        """Checks that the log is right about whether a newcomer gave his name and address (T6).

        Returns None if there is nothing to report. Teams that already play are not checked, since
        the desk may not have believed the name and address on their sheets.
        """
        received = self._in_force.received
        all_sheets = [sent.sheets for sent in self._sent]
        has_order_sheet = any(sheets.order_sheet for sheets in all_sheets)
        if not received or not self._is_newcomer or not has_order_sheet:
            return None
        names_player = any(sheets.player for sheets in all_sheets)
        is_signed = names_player and any(sheets.address for sheets in all_sheets)
        logged_sheets = [edition.received for edition in self._editions if edition.received]
        logged_as_signed = [sheet.order_sheet and sheet.signed for sheet in logged_sheets]
        if is_signed in logged_as_signed:
            return None
        seq = self._seqs[id(received)]
        if is_signed:
            return self._finding("fault", "unsigned", seq=seq)
        if names_player:
            # The desk may have taken the address from his mail.
            return None
        # The log has him as signed, and these files don't. He may have sent his name and address in
        # another file, or taken them out of this copy.
        return self._finding("caution", "signed", seq=seq)

    def _quote_orders(self, orders: list[Order]) -> str:
        return self._quote([line for order in orders for line in _lines_of(order)])

    def _quote(self, lines: list[str]) -> str:
        """Joins lines into one quotation. Without lines, it returns the word for "nothing"."""
        if not lines:
            return self._say("audit.nothing")
        return '"' + " | ".join(lines).replace("\n", " | ") + '"'


def _lines_of(order: Order | None) -> list[str]:
    """Returns an order as the lines of a sheet. A faulty order is shown as it was typed."""
    if order is None:
        return []
    lines = order_lines(order)
    return lines if lines else [order.text]
