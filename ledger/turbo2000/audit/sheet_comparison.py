"""Compares what a team has sent for one round with what the log has played.

Each part is compared by itself. One that another file or an amendment explains is no fault.
"""

from collections.abc import Iterator

from events.turbo2000.orders import (
    Order,
)
from ledger.core.sheet_findings import SheetFinding, Sort
from ledger.turbo2000.audit.gists import gist_of
from ledger.turbo2000.audit.sheet_parts import (
    NO_DRIVER,
    ORDER_SHEET,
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


class TeamComparison:
    def __init__(
        self, sent: list[SentSheets], plays: list[Play], before: State, say: Wording
    ) -> None:
        """`plays` has the round's editions. The last is in force."""
        self._sent = list(sent)
        self._before = before
        self._say = say
        drivers = DriverDirectory(before.drivers)
        self._editions = [PlayedParts(sent, play, drivers) for play in plays]
        self._now = self._editions[-1]
        self._team = sent[0].sheets.team
        self._round = plays[-1].round
        self._seqs = {id(event): seq for seq, event in plays[-1].numbered()}

    def _number_of(self, sent: SentSheets) -> int:
        return next(number for number, own in enumerate(self._sent) if own is sent)

    def has_all_of(self, sent: SentSheets) -> bool:
        """Whether some edition has played that file whole."""
        number = self._number_of(sent)
        for edition in self._editions:
            version = edition.versions[number]
            if all(edition.has_played(version, part) for part in version.parts):
                return True
        return False

    def accounts_for(self, sent: SentSheets) -> bool:
        """Whether some of that file was played, and the rest is explained."""
        number = self._number_of(sent)
        was_played = any(
            edition.has_played(edition.versions[number], part)
            for edition in self._editions
            for part in edition.versions[number].parts
        )
        return was_played and all(own.sort != "fault" for own in self._of_file(number, []))

    def findings(self, *, is_complete: bool) -> Iterator[SheetFinding]:
        """With `is_complete`, the team has sent nothing but these files."""
        amended, entered, unknown = self._lines_in_no_file()
        for number in range(len(self._sent)):
            yield from self._of_file(number, unknown)
        if amended:
            yield self._finding("caution", "amended_more", 0, lines=self._quoted_orders(amended))
        if entered:
            yield self._finding("caution", "entered_more", 0, lines=self._quoted_orders(entered))
        if unknown and is_complete:
            sentences = [
                self._finding(
                    "fault", "added", 0, seq=self._seq_of(order), lines=self._quoted_orders([order])
                ).text
                for order in unknown
            ]
            advice = self._finding("fault", "more", 0)
            yield advice._replace(text=" ".join([*sentences, advice.text]))
        elif unknown:
            finding = self._finding("caution", "unknown", 0, lines=self._quoted_orders(unknown))
            yield finding._replace(asks="complete")
        yield from self._of_signature()

    def differences(self) -> Iterator[str]:
        """Words how the log differs from a single file, without passing judgement."""
        version = self._now.versions[0]
        parts = [part for part in version.parts if not self._now.has_played(version, part)]
        for finding in self._differences("caution", 0, parts):
            yield finding.text

    def _finding(self, sort: Sort, key: str, number: int, **facts: object) -> SheetFinding:
        file = self._sent[number].file
        where = {"team": self._team, "round": self._round, "commit": self._now.play.commit}
        text = self._say(f"audit.sheet.{key}", file=file, **where, **facts)
        return SheetFinding(sort, text, file, self._round)

    def _seq_of(self, order: Order) -> int:
        """A paragraph of the press is no event by itself, and stands at the head of its sheet."""
        return self._seqs.get(id(order)) or self._seqs[id(self._now.received)]

    def _lines_in_no_file(self) -> tuple[list[Order], list[Order], list[Order]]:
        """Gives those that an amendment has brought in, those entered by T50, and the others."""
        now = self._now
        amended: list[Order] = []
        entered: list[Order] = []
        unknown: list[Order] = []
        for part, logged in now.logged.items():
            orders = logged
            if part == ORDER_SHEET and now.added_up:
                orders = now.added_up.in_no_file()
            # An order sheet without orders may be a blank form, and proves nothing by itself.
            elif part == NO_DRIVER or any(version.parts.get(part) for version in now.versions):
                continue
            at_first = self._editions[0].logged.get(part, [])
            if [*map(gist_of, at_first)] != [*map(gist_of, logged)]:
                amended += orders
            elif now.is_entered(part):
                entered += orders
            else:
                unknown += orders
        return amended, entered, unknown

    def _of_file(self, number: int, unknown: list[Order]) -> Iterator[SheetFinding]:
        now = self._now
        version = now.versions[number]
        for reading in version.readings:
            yield SheetFinding("fine", in_words(reading, self._say), version.file, self._round)
        has_orders = any(version.parts.values())
        if not has_orders and not now.received and self._team in self._before.teams:
            yield self._finding("fine", "none_sent", number)
            return
        # What an order sheet without orders lacks is among the lines that are in no file.
        compared = [part for part, orders in version.parts.items() if orders or not now.received]
        differing = [part for part in compared if not now.has_played(version, part)]
        replacements = {part: now.replacement(version, part) for part in differing}
        unreplaced = [part for part in differing if not replacements[part]]
        if entered := [part for part in unreplaced if now.is_entered(part)]:
            yield self._finding("caution", "entered", number)
            yield from self._differences("caution", number, entered)
            unreplaced = [part for part in unreplaced if part not in entered]
            if not unreplaced:
                return
        editions = {part: self._edition_that_explains(number, part) for part in unreplaced}
        if wrong := [part for part in unreplaced if not editions[part]]:
            yield self._finding("fault", "different", number)
            yield from self._differences("fault", number, wrong)
        elif unreplaced:
            edition = min(filter(None, editions.values()))
            yield self._finding("caution", "amended", number, edition=edition)
            yield from self._differences("caution", number, unreplaced)
        elif version.file in replacements.values():
            yield self._finding("caution", "several", number)
        elif differing:
            others = list(dict.fromkeys(replacements.values()))
            yield self._finding("caution", "replaced", number, others=others)
        elif now.has_other_order(version):
            yield self._finding("caution", "other_order", number)
        elif unknown or any(not now.has_played(version, part) for part in version.parts):
            yield self._finding("fine", "not_all" if has_orders else "empty", number)
        else:
            yield self._finding("fine", "same", number)

    def _edition_that_explains(self, number: int, part: str) -> int | None:
        for edition in self._editions[:-1]:
            version = edition.versions[number]
            # An interpretation can give an entry another driver.
            is_read_otherwise = part not in version.parts
            parts = list(version.parts) if is_read_otherwise else [part]
            if all(
                edition.has_played(version, own) or edition.replacement(version, own)
                for own in parts
            ):
                return edition.play.edition
        return None

    def _differences(self, sort: Sort, number: int, parts: list[str]) -> Iterator[SheetFinding]:
        now = self._now
        version = now.versions[number]
        if not now.received:
            yield self._finding(sort, "none", number)
            return
        sent = [order for part in parts for order in version.parts[part]]
        played = [order for part in parts for order in now.in_place_of(version, part)]
        for expected, found in mismatches(sent, played):
            sent_lines = _written(expected)
            played_lines = _written(found)
            yield self._finding(
                sort,
                "line",
                number,
                seq=self._seqs[id(found or now.received)],
                expected=self._quoted([line for line in sent_lines if line not in played_lines]),
                found=self._quoted([line for line in played_lines if line not in sent_lines]),
            )

    def _of_signature(self) -> Iterator[SheetFinding]:
        """T6 asks a newcomer alone for one. From others, the desk may not have believed it."""
        received = self._now.received
        sent = [own.sheets for own in self._sent]
        is_newcomer = self._team not in self._before.teams
        if not (received and is_newcomer and any(own.order_sheet for own in sent)):
            return
        names_player = any(sheets.player for sheets in sent)
        is_signed = names_player and any(sheets.address for sheets in sent)
        logged = [own.received for own in self._editions if own.received]
        if any(is_signed == (own.order_sheet and own.signed) for own in logged):
            return
        if names_player and not is_signed:
            # The address may be that of his mail.
            return
        seq = self._seqs[id(received)]
        if is_signed:
            yield self._finding("fault", "unsigned", 0, seq=seq)
        else:
            # He may have sent them in another file, or taken them out of this copy.
            yield self._finding("caution", "signed", 0, seq=seq)

    def _quoted_orders(self, orders: list[Order]) -> str:
        return self._quoted([line for order in orders for line in _written(order)])

    def _quoted(self, lines: list[str]) -> str:
        if not lines:
            return self._say("audit.nothing")
        return '"' + " | ".join(lines).replace("\n", " | ") + '"'


def _written(order: Order | None) -> list[str]:
    return [] if order is None else order_lines(order) or [order.text]
