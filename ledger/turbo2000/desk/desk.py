"""The order desk. Whoever has it store anything holds the writers' lock."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from msgspec.structs import replace

from events.base import Event
from events.codec import plain
from events.errors import PitbookError
from events.names import known_name, name_key, near_miss, registered
from events.turbo2000.master import DeadlineSet, PartsCorrection
from events.turbo2000.orders import LineInterpreted
from events.turbo2000.terms import split_part, split_round
from ledger.core.game import Progress, RoundInputs
from ledger.core.mail_game import Answer, MailContents, Upcoming
from ledger.files.faults import RefusalError
from ledger.files.given import GivenFile
from ledger.files.text import one_line, stated_reason
from ledger.mail.addresses import mail_addresses
from ledger.mail.submission import Submission, Submissions
from ledger.store.private import Player
from ledger.turbo2000.desk import forms, overview
from ledger.turbo2000.desk.acknowledgement import acknowledge, receipts_for
from ledger.turbo2000.desk.inbox import Inbox
from ledger.turbo2000.desk.interpretation import find_line, objection
from ledger.turbo2000.desk.letters import Letter, read_letters
from ledger.turbo2000.desk.odds_report import odds_report
from ledger.turbo2000.desk.open_round import OpenRound
from ledger.turbo2000.desk.receipt import ReceiptWriter
from ledger.turbo2000.desk.receipt_text import receipt_text
from ledger.turbo2000.desk.sheet_store import (
    AddressChange,
    Bounce,
    Interpretation,
    Refusal,
    Retraction,
    SheetRecord,
    SheetStore,
    TakenSheets,
    just_after,
)
from ledger.turbo2000.desk.status import last_senders, status
from ledger.turbo2000.desk.trial_entries import TrialEntries, trial_entries
from ledger.turbo2000.desk.waiting import WaitingSheets, driver_key
from ledger.turbo2000.rules.bank import beyond_limit
from ledger.turbo2000.rules.standing_orders import would_race_on
from ledger.turbo2000.sheets.reading import read_round
from projections.core.report import Report
from projections.core.wording import Wording
from projections.turbo2000.state import State

if TYPE_CHECKING:
    from ledger.mail.drafts import Draft


class OrderDesk(OpenRound):
    def check(self, submissions: Submissions) -> Report:
        store, letters = SheetStore(None), list(read_letters(submissions))
        teams = {name_key(sheet.team): sheet.team for own in letters for sheet in own.sheets}
        # Only the password counts here: whoever checks a sheet has not sent it yet.
        players = {
            key: Player(team, "", password=self.player(team).password)
            for key, team in teams.items()
        }
        inbox = Inbox(self.state, store, players, self.now).take(letters)
        for taken in inbox.taken:
            taken.submission.unknown_sender = ""
        receipts = receipts_for(inbox, store, self.preview, self.say)
        for taken, receipt in zip(inbox.taken, receipts, strict=True):
            given = any(own.personal(receipt.team, "password") for own in taken.letters)
            if given and not self._private:
                receipt.notes.append(self.say("desk.note.password_unchecked"))
            elif taken.known.password and not given:
                receipt.notes.append(self.say("refusal.no_password", team=receipt.team))
        return acknowledge(inbox, receipts, self.say, stored=False)

    def _trial(self, submissions: Submissions, say: Wording) -> TrialEntries:
        inbox = Inbox(self.state, SheetStore(None), {}, self.now).take(read_letters(submissions))
        return trial_entries(inbox, self.preview, say)

    def odds(self, submissions: Submissions, say: Wording) -> Report:
        return odds_report(self._trial(submissions, say), self.state, say)

    def practice(
        self,
        plans: Sequence[Submissions],
        rivals: Submissions | None,
        runs: int,
        progress: Progress | None,
    ) -> Report:
        from ledger.turbo2000.practice.races import PracticeTrack
        from ledger.turbo2000.practice.report import practice_report
        from ledger.turbo2000.practice.session import practise

        say, history = self.say, self.history
        trials = [self._trial(own, say) for own in (*plans, rivals) if own is not None]
        if problems := [line for trial in trials for line in trial.problems]:
            raise PitbookError("\n".join(problems))
        entries = [trial.entries for trial in trials]
        made_up = entries.pop() if rivals is not None else []
        track = PracticeTrack(self.state, history.game.version(history.open_version()).replacements)
        practice = practise(track, self.state, entries, made_up, runs, say, progress)
        return practice_report(practice, [own for trial in trials for own in trial.changes], say)

    def submit(self, submissions: Submissions, as_round: str | None, reason: str) -> Report:
        redating = None
        if as_round is not None:
            if (wanted := read_round(as_round)) is None:
                raise PitbookError(f"A round is written like 2/3, not {as_round}.")
            redating = (wanted, stated_reason(reason))
        inbox = Inbox(
            self.state, self.store, self._players, self.now, redating=redating, sets_passwords=True
        ).take(read_letters(submissions))
        receipts, bounces = (
            receipts_for(inbox, self.store, self.preview, self.say),
            self._bounces(inbox),
        )
        self._keep(inbox, bounces)
        return acknowledge(inbox, receipts, self.say, stored=True, bounces=bounces)

    def _bounces(self, inbox: Inbox) -> list[Bounce]:
        mails = (letter.mail for letter in inbox.unwritten if letter.mail)
        return [
            Bounce(address, team=team, time=self.now, mail=mail.fingerprint)
            for mail in mails
            for address in mail.failed_addresses
            if (team := self.team_at(address))
        ]

    def file_away(self, letters: Iterable[Letter]) -> None:
        """`submit` for those who read no receipts: the computer teams."""
        inbox = Inbox(self.state, self.store, self._players, self.now).take(letters)
        for letter in inbox.refused:
            raise PitbookError(str(letter.refusal))
        self._keep(inbox)

    def _keep(self, inbox: Inbox, bounces: Sequence[Bounce] = ()) -> None:
        label = self.state.open_round
        new: dict[str, list[SheetRecord]] = {label: [*bounces, *self._refusals(inbox)]}
        for taken in inbox.taken:
            new.setdefault(taken.round, []).append(taken.submission)
            if mail := taken.letters[0].mail:
                self.store.keep_mail(taken.round, mail.fingerprint, mail.raw)
        for letter in inbox.unwritten if bounces else ():
            if letter.mail and letter.unwritten == "bounce":
                self.store.keep_mail(label, letter.mail.fingerprint, letter.mail.raw)
        for label, records in new.items():
            self._store(label, *records)

    def _refusals(self, inbox: Inbox) -> Iterator[Refusal]:
        answered = {record.mail for record in self.store.records(self.state.open_round)}
        for letter in inbox.refused:
            mail, refusal = letter.mail, letter.refusal
            # A mail without any sheet is just mail, and needs no answer.
            chatter = (
                refusal and refusal.reason == "no_sheet" and not refusal.details["attachments"]
            )
            if mail and refusal and not chatter and mail.fingerprint not in answered:
                named = registered(str(refusal.details.get("team", "")), self.state.teams)
                facts = (mail.sender, refusal.cause(self.say), named or self.team_at(mail.sender))
                yield Refusal(*facts, team="", time=self.now, mail=mail.fingerprint)

    def _store(self, label: str, *records: SheetRecord) -> None:
        if records:
            commit = len(self.history.log.commits)
            self.store.add(label, (replace(record, commit=commit) for record in records))

    def _after_its_records(self, label: str, team: str) -> datetime:
        own = (r for r in self.store.records(label) if name_key(r.team) == name_key(team))
        return just_after(r.time for r in own if not isinstance(r, Bounce | AddressChange))

    def _waiting(self, team: str) -> tuple[str, WaitingSheets]:
        """From the first round that has a sheet of the team: as a rule, the open one."""
        by_round = {label: self.waiting(label) for label in self.coming_rounds()}
        senders = [sheets.team for teams in by_round.values() for sheets in teams.values()]
        name = known_name("team", team, dict.fromkeys([*self.state.teams, *senders]))
        for label, teams in by_round.items():
            if name_key(name) in teams:
                return label, teams[name_key(name)]
        raise PitbookError(f"No sheet of {name} is waiting.")

    def retract(self, team: str, driver: str | None, *, last: bool) -> Report:
        (label, own), drivers = self._waiting(team), self.preview.drivers
        if last and driver:
            raise PitbookError("Take back either one driver's entry or the last submission.")
        if driver and driver_key(driver, drivers) not in [
            driver_key(n, drivers) for n in own.drivers
        ]:
            raise PitbookError(
                f"{own.team} has no entry for {driver} in round {label}. "
                f"It has entered: {', '.join(own.drivers) or 'nobody'}."
            )
        time = self._after_its_records(label, own.team)
        latest = (own.latest.time, own.latest.mail) if last and own.latest else None
        self._store(label, Retraction(driver or "", latest, team=own.team, time=time))
        left = self.waiting(label).get(name_key(own.team))
        return overview.retracted(
            own.team, label, driver, last, left.hash(label) if left else None, self.say
        )

    def interpret(self, team: str, line: int, text: str, reason: str) -> Report:
        label, own = self._waiting(team)
        sheets = {sourced.sheet: own.typed[sourced.sheet] for sourced in own.lines}
        sheet, typed, meant = find_line(sheets, line, one_line(text))
        reading = LineInterpreted(own.team, line, typed, meant, stated_reason(reason))
        own.interpret(sheet, reading)
        if fault := objection(own.lines, reading):
            cause = type(self.say)("en")(f"fault.{fault.reason}", **fault.args)
            raise PitbookError(f"{meant}: {cause}")
        time = self._after_its_records(label, own.team)
        self._store(label, Interpretation(sheet, reading, team=own.team, time=time))
        receipt = ReceiptWriter(self.preview, self.say).receipt(own, label, None)
        return Report(receipt_text(receipt, "desk.receipt.title", self.say), plain(receipt))

    def drafts(self, kind: str) -> "list[Draft]":
        from ledger.turbo2000.desk.mailing import WRITERS

        return list(WRITERS[kind](self))

    def contents(self, mail: Submission) -> MailContents:
        [letter] = read_letters([mail])
        if not letter.mail:
            raise letter.refusal or RefusalError(letter.source, "broken_mail")
        now = split_round(self.state.open_round)
        return MailContents(
            letter.mail.fingerprint,
            letter.unwritten,
            has_sheet=bool(
                letter.sheets or (letter.refusal and letter.refusal.reason != "no_sheet")
            ),
            rounds=[sheet.round >= now if sheet.round else None for sheet in letter.sheets],
            unread_attachments=letter.mail.unread_attachments,
        )

    def answers(self, fingerprint: str) -> Iterable[Answer]:
        from ledger.turbo2000.desk.mailing import answers

        return answers(self, fingerprint)

    def news(self, commit: int) -> "Iterable[Draft]":
        from ledger.turbo2000.desk.news import news

        return news(self, commit)

    def address_of(self, team: str) -> str | None:
        joins = name_key(team) in self._records_by_team and name_key(team) not in self.state.makers
        return self.player(team).address if joins or team in self.state.teams else None

    def is_anyone_racing(self) -> bool:
        teams = self.state.teams.values()
        return bool(self.waiting()) or any(would_race_on(self.state, team) for team in teams)

    def concerns(self) -> Iterator[str]:
        for team in beyond_limit(self.state):
            yield f"{team.name} is beyond its credit limit (T24), with DM {team.cash:,}."

    def status(self) -> Report:
        self.state.commitment = self.history.commitment()
        return status(self, has_private=self._private is not None)

    def missing_senders(self) -> tuple[list[str], list[str]]:
        state, senders, waiting = self.state, last_senders(self.state), self.waiting()
        away = (state.teams[team] for team in senders if name_key(team) not in waiting)
        return [team.name for team in away if not would_race_on(state, team)], senders

    def has_sheets(self) -> bool:
        records = (own for label in self.coming_rounds() for own in self.store.records(label))
        return any(isinstance(record, TakenSheets) for record in records)

    def change_address(self, team: str, address: str) -> None:
        teams = [*self.state.teams, *(own.team for own in self.waiting().values())]
        name, address = known_name("team", team, teams), one_line(address)
        if not address or ("@" in address and not mail_addresses(address)):
            raise PitbookError(f"{address!r} is no address. One is written like erika@example.org.")
        time = max(self.now, self._after_its_records(self.state.open_round, name))
        self._store(self.state.open_round, AddressChange(address, team=name, time=time))

    def players(self, team: str | None) -> Report:
        joining = [own.team for own in self.waiting().values() if own.team not in self.state.teams]
        names = [*sorted(self.state.teams, key=name_key), *joining]
        names = [known_name("team", team, names)] if team else names
        return overview.players([self.player(name) for name in names], joining)

    def form(self, team: str | None) -> str:
        name = None if team is None else known_name("team", team, self.state.teams)
        return self.form_of(name)

    def master_form(self) -> str:
        return forms.master_form(self.state)

    def round_inputs(
        self, master: GivenFile | None, upcoming: Upcoming | None = None
    ) -> RoundInputs:
        label = self.state.open_round
        events = [event for own in self.waiting().values() for event in own.inputs(label)]
        teams = {records[-1].team for records in self._records_by_team.values()}
        players = [
            replace(player, since=label, handover=False)
            for team in sorted(teams)
            if (player := self.player(team)) != self._on_record(team)
        ]
        if master is None and upcoming is None:
            return RoundInputs(events, players)
        from ledger.turbo2000.setup.master_sheet import read_master_sheet

        orders = read_master_sheet(master, self.state, upcoming)
        doubts = [*orders.warnings, *_doubts(orders.events, self.state, self.now)]
        return RoundInputs([*events, *orders.events], [*players, *orders.players], doubts)


def _doubts(orders: Iterable[Event], state: State, now: datetime) -> Iterator[str]:
    """What the game master may do, and has probably mistyped."""
    from ledger.turbo2000.setup.doubts import about_deadline

    for order in orders:
        if isinstance(order, DeadlineSet):
            yield from about_deadline(order.deadline, now)
        elif isinstance(order, PartsCorrection) and order.quantity > 0:
            maker = split_part(order.part).maker
            meant = near_miss(maker, state.makers.values())
            if meant and name_key(maker) not in state.makers:
                yield f"{order.part} brings in a new maker, {maker}. Did you mean {meant}?"
