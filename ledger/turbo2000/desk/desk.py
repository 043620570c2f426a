"""The order desk. Whoever has it store anything holds the writers' lock."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import TYPE_CHECKING

from msgspec.structs import replace

from events.base import Event
from events.codec import plain
from events.errors import PitbookError
from events.names import known_name, name_key, near_miss
from events.turbo2000.master import DeadlineSet, PartsCorrection
from events.turbo2000.orders import LineInterpreted
from events.turbo2000.terms import split_part
from ledger.core.game import RoundInputs
from ledger.files.given import GivenFile
from ledger.files.text import one_line, stated_reason
from ledger.mail.submission import Submissions
from ledger.turbo2000.desk import forms, overview
from ledger.turbo2000.desk.acknowledgement import acknowledge, receipts_for
from ledger.turbo2000.desk.inbox import Inbox, is_late
from ledger.turbo2000.desk.interpretation import find_line, objection
from ledger.turbo2000.desk.letters import Letter, read_letters
from ledger.turbo2000.desk.odds_report import odds_report
from ledger.turbo2000.desk.open_round import OpenRound
from ledger.turbo2000.desk.receipt import ReceiptWriter
from ledger.turbo2000.desk.receipt_text import receipt_text
from ledger.turbo2000.desk.sheet_store import (
    Interpretation,
    Refusal,
    Retraction,
    SheetRecord,
    SheetStore,
    TakenSheets,
    after_all,
)
from ledger.turbo2000.desk.waiting import WaitingSheets, driver_key
from ledger.turbo2000.sheets.reading import read_round
from projections.core.report import Report
from projections.core.wording import Wording
from projections.turbo2000.state import State

if TYPE_CHECKING:
    from ledger.mail.drafts import Draft


class OrderDesk(OpenRound):
    def check(self, submissions: Submissions) -> Report:
        store = SheetStore(None)
        inbox = Inbox(self.state, store, {}, self.now).take(read_letters(submissions))
        for taken in inbox.taken:
            taken.submission.unknown_sender = taken.submission.password = ""
        return acknowledge(
            inbox, receipts_for(inbox, store, self.preview, self.say), self.say, stored=False
        )

    def odds(self, submissions: Submissions, say: Wording) -> Report:
        return odds_report(
            Inbox(self.state, SheetStore(None), {}, self.now).take(read_letters(submissions)),
            self.preview,
            say,
        )

    def submit(self, submissions: Submissions, as_round: str | None, reason: str) -> Report:
        redating = None
        if as_round is not None:
            if (wanted := read_round(as_round)) is None:
                raise PitbookError(f"A round is written like 2/3, not {as_round}.")
            redating = (wanted, stated_reason(reason))
        inbox = Inbox(self.state, self.store, self._players, self.now, redating=redating)
        receipts = receipts_for(
            inbox.take(read_letters(submissions)), self.store, self.preview, self.say
        )
        self._keep(inbox)
        return acknowledge(inbox, receipts, self.say, stored=True)

    def file_away(self, letters: Iterable[Letter]) -> None:
        """`submit` for those who read no receipts: the computer teams."""
        inbox = Inbox(self.state, self.store, self._players, self.now).take(letters)
        for letter in inbox.refused:
            raise PitbookError(str(letter.refusal))
        self._keep(inbox)

    def _keep(self, inbox: Inbox) -> None:
        new: dict[str, list[SheetRecord]] = {}
        for taken in inbox.taken:
            new.setdefault(taken.round, []).append(taken.submission)
            if mail := taken.letters[0].mail:
                self.store.keep_mail(taken.round, mail.fingerprint, mail.raw)
        label = self.state.open_round
        answered = {record.mail for record in self.store.records(label)}
        for letter in inbox.refused:
            mail, refusal = letter.mail, letter.refusal
            # A mail without any sheet is just mail, and needs no answer.
            chatter = (
                refusal and refusal.reason == "no_sheet" and not refusal.details["attachments"]
            )
            if mail and refusal and not chatter and mail.fingerprint not in answered:
                facts = (mail.sender, refusal.cause(self.say))
                record = Refusal(*facts, team="", time=self.now, mail=mail.fingerprint)
                new.setdefault(label, []).append(record)
        for label, records in new.items():
            self.store.add(label, records)

    def _waiting(self, team: str) -> tuple[str, WaitingSheets]:
        """From the first round that has a sheet of the team: as a rule, the open one."""
        by_round = {label: self.waiting(label) for label in self.coming_rounds()}
        senders = [sheets.team for teams in by_round.values() for sheets in teams.values()]
        name = known_name("team", team, dict.fromkeys([*self.state.teams, *senders]))
        for label, teams in by_round.items():
            if name_key(name) in teams:
                return label, teams[name_key(name)]
        raise PitbookError(f"No sheet of {name} is waiting.")

    def retract(self, team: str, driver: str | None) -> Report:
        (label, own), drivers = self._waiting(team), self.preview.drivers
        if driver and driver_key(driver, drivers) not in [
            driver_key(n, drivers) for n in own.drivers
        ]:
            raise PitbookError(
                f"{own.team} has no entry for {driver} in round {label}. "
                f"It has entered: {', '.join(own.drivers) or 'nobody'}."
            )
        time = after_all(self.store.records(label), self.now)
        self.store.add(label, [Retraction(driver or "", team=own.team, time=time)])
        left = self.waiting(label).get(name_key(own.team))
        return overview.retracted(own.team, label, driver, left.hash(label) if left else None)

    def interpret(self, team: str, line: int, text: str, reason: str) -> Report:
        label, own = self._waiting(team)
        sheets = {sourced.sheet: own.typed[sourced.sheet] for sourced in own.lines}
        sheet, typed, meant = find_line(sheets, line, one_line(text))
        reading = LineInterpreted(own.team, line, typed, meant, stated_reason(reason))
        own.interpret(sheet, reading)
        if fault := objection(own.lines, reading):
            cause = type(self.say)("en")(f"fault.{fault.reason}", **fault.args)
            raise PitbookError(f"{meant}: {cause}")
        time = after_all(self.store.records(label), self.now)
        self.store.add(label, [Interpretation(sheet, reading, team=own.team, time=time)])
        receipt = ReceiptWriter(self.preview, self.say).receipt(own, label, None)
        return Report(receipt_text(receipt, "desk.receipt.title", self.say), plain(receipt))

    def drafts(self, kind: str) -> "list[Draft]":
        from ledger.turbo2000.desk.mailing import WRITERS

        return list(WRITERS[kind](self))

    def status(self) -> Report:
        self.state.commitment = self.history.commitment()
        if self._private is None:
            return overview.status(self.state, None, {})
        held = {label: self.waiting(label) for label in self.coming_rounds()[1:]}
        return overview.status(self.state, self.waiting(), held)

    def missing_senders(self) -> tuple[list[str], list[str]]:
        senders, waiting = overview.last_senders(self.state), self.waiting()
        return [team for team in senders if name_key(team) not in waiting], senders

    def has_sheets(self) -> bool:
        records = (own for label in self.coming_rounds() for own in self.store.records(label))
        return any(isinstance(record, TakenSheets) for record in records)

    def players(self) -> Report:
        joining = [own.team for own in self.waiting().values() if own.team not in self.state.teams]
        names = [*sorted(self.state.teams, key=name_key), *joining]
        return overview.players([self.player(name) for name in names], joining)

    def form(self, team: str | None) -> str:
        name = None if team is None else known_name("team", team, self.state.teams)
        return forms.team_form(self.state, name, self.say)

    def master_form(self) -> str:
        return forms.master_form(self.state)

    def round_inputs(self, master: GivenFile | None) -> RoundInputs:
        label = self.state.open_round
        events = [event for own in self.waiting().values() for event in own.inputs(label)]
        teams = {records[-1].team for records in self._records_by_team.values()}
        players = [
            replace(player, since=label, handover=False)
            for team in sorted(teams)
            if (player := self.player(team)) != self._on_record(team)
        ]
        if master is None:
            return RoundInputs(events, players)
        from ledger.turbo2000.setup.master_sheet import read_master_sheet

        orders = read_master_sheet(master, label)
        doubts = list(_doubts(orders.events, self.state, self.now))
        return RoundInputs([*events, *orders.events], [*players, *orders.players], doubts)


def _doubts(orders: Iterable[Event], state: State, now: datetime) -> Iterator[str]:
    """What the game master may do, and has probably mistyped."""
    for order in orders:
        if isinstance(order, DeadlineSet) and is_late(order.deadline, now):
            yield f"The deadline {order.deadline} is past, so every sheet will be flagged as late."
        elif isinstance(order, PartsCorrection) and order.quantity > 0:
            maker = split_part(order.part).maker
            meant = near_miss(maker, state.makers.values())
            if meant and name_key(maker) not in state.makers:
                yield f"{order.part} brings in a new maker, {maker}. Did you mean {meant}?"
