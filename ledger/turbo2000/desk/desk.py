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
from ledger.core.game import Paperwork
from ledger.files.given import GivenFile
from ledger.files.text import one_line, stated_reason
from ledger.mail.submission import Submissions
from ledger.turbo2000.desk import forms, overview
from ledger.turbo2000.desk.acknowledgement import acknowledge, receipts_for
from ledger.turbo2000.desk.counter import Counter, is_late
from ledger.turbo2000.desk.filings import (
    Filing,
    Interpretation,
    Refusal,
    Retraction,
    Tray,
    after_all,
)
from ledger.turbo2000.desk.interpretation import find_line, objection
from ledger.turbo2000.desk.letters import Letter, read_letters
from ledger.turbo2000.desk.odds_report import odds_report
from ledger.turbo2000.desk.open_round import OpenRound
from ledger.turbo2000.desk.receipt import Clerk
from ledger.turbo2000.desk.receipt_text import receipt_text
from ledger.turbo2000.desk.waiting import Standing, driver_key
from ledger.turbo2000.sheets.reading import read_round
from projections.core.report import Report
from projections.core.wording import Wording
from projections.turbo2000.state import State

if TYPE_CHECKING:
    from ledger.mail.drafts import Draft


class OrderDesk(OpenRound):
    def check(self, submissions: Submissions) -> Report:
        tray = Tray(None)
        counter = Counter(self.state, tray, {}, self.now).take(read_letters(submissions))
        for taken in counter.taken:
            taken.submission.unknown_sender = taken.submission.password = ""
        return acknowledge(
            counter, receipts_for(counter, tray, self.trial, self.say), self.say, stored=False
        )

    def odds(self, submissions: Submissions, say: Wording) -> Report:
        return odds_report(
            Counter(self.state, Tray(None), {}, self.now).take(read_letters(submissions)),
            self.trial,
            say,
        )

    def submit(self, submissions: Submissions, as_round: str | None, reason: str) -> Report:
        redating = None
        if as_round is not None:
            if (wanted := read_round(as_round)) is None:
                raise PitbookError(f"A round is written like 2/3, not {as_round}.")
            redating = (wanted, stated_reason(reason))
        counter = Counter(self.state, self.tray, self._players, self.now, redating=redating)
        receipts = receipts_for(
            counter.take(read_letters(submissions)), self.tray, self.trial, self.say
        )
        self._store(counter)
        return acknowledge(counter, receipts, self.say, stored=True)

    def file_away(self, letters: Iterable[Letter]) -> None:
        """`submit` for those who read no receipts: the computer teams."""
        counter = Counter(self.state, self.tray, self._players, self.now).take(letters)
        for letter in counter.refused:
            raise PitbookError(str(letter.refusal))
        self._store(counter)

    def _store(self, counter: Counter) -> None:
        new: dict[str, list[Filing]] = {}
        for taken in counter.taken:
            new.setdefault(taken.round, []).append(taken.submission)
            if mail := taken.letters[0].mail:
                self.tray.keep_mail(taken.round, mail.fingerprint, mail.raw)
        label = self.state.open_round
        answered = {filing.mail for filing in self.tray.filings(label)}
        for letter in counter.refused:
            mail, refusal = letter.mail, letter.refusal
            # A mail without any sheet is just mail, and needs no answer.
            chatter = (
                refusal and refusal.reason == "no_sheet" and not refusal.details["attachments"]
            )
            if mail and refusal and not chatter and mail.fingerprint not in answered:
                facts = (mail.sender, refusal.cause(self.say))
                filing = Refusal(*facts, team="", time=self.now, mail=mail.fingerprint)
                new.setdefault(label, []).append(filing)
        for label, filings in new.items():
            self.tray.add(label, filings)

    def _waiting(self, team: str) -> tuple[str, Standing]:
        """From the first round that has a sheet of the team: as a rule, the open one."""
        waiting = {label: self.standing(label) for label in self.coming_rounds()}
        senders = [sheets.team for teams in waiting.values() for sheets in teams.values()]
        name = known_name("team", team, dict.fromkeys([*self.state.teams, *senders]))
        for label, teams in waiting.items():
            if name_key(name) in teams:
                return label, teams[name_key(name)]
        raise PitbookError(f"No sheet of {name} is waiting.")

    def retract(self, team: str, driver: str | None) -> Report:
        (label, own), drivers = self._waiting(team), self.trial.drivers
        if driver and driver_key(driver, drivers) not in [
            driver_key(n, drivers) for n in own.drivers
        ]:
            raise PitbookError(
                f"{own.team} has no entry for {driver} in round {label}. "
                f"It has entered: {', '.join(own.drivers) or 'nobody'}."
            )
        time = after_all(self.tray.filings(label), self.now)
        self.tray.add(label, [Retraction(driver or "", team=own.team, time=time)])
        left = self.standing(label).get(name_key(own.team))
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
        time = after_all(self.tray.filings(label), self.now)
        self.tray.add(label, [Interpretation(sheet, reading, team=own.team, time=time)])
        receipt = Clerk(self.trial, self.say).receipt(own, label, None)
        return Report(receipt_text(receipt, "desk.receipt.title", self.say), plain(receipt))

    def drafts(self, kind: str) -> "list[Draft]":
        from ledger.turbo2000.desk.mailing import WRITERS

        return list(WRITERS[kind](self))

    def status(self) -> Report:
        self.state.commitment = self.history.commitment()
        if self._private is None:
            return overview.status(self.state, None, {})
        held = {label: self.standing(label) for label in self.coming_rounds()[1:]}
        return overview.status(self.state, self.standing(), held)

    def missing_senders(self) -> tuple[list[str], list[str]]:
        senders, standing = overview.last_senders(self.state), self.standing()
        return [team for team in senders if name_key(team) not in standing], senders

    def players(self) -> Report:
        joining = [own.team for own in self.standing().values() if own.team not in self.state.teams]
        names = [*sorted(self.state.teams, key=name_key), *joining]
        return overview.players([self.player(name) for name in names], joining)

    def form(self, team: str | None) -> str:
        name = None if team is None else known_name("team", team, self.state.teams)
        return forms.team_form(self.state, name, self.say)

    def master_form(self) -> str:
        return forms.master_form(self.state)

    def paperwork(self, master: GivenFile | None) -> Paperwork:
        label = self.state.open_round
        events = [event for own in self.standing().values() for event in own.inputs(label)]
        teams = {filings[-1].team for filings in self._filings_by_team.values()}
        players = [
            replace(player, since=label, handover=False)
            for team in sorted(teams)
            if (player := self.player(team)) != self._on_record(team)
        ]
        if master is None:
            return Paperwork(events, players)
        from ledger.turbo2000.setup.master_sheet import read_master_sheet

        orders = read_master_sheet(master, label)
        doubts = list(_doubts(orders.events, self.state, self.now))
        return Paperwork([*events, *orders.events], [*players, *orders.players], doubts)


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
