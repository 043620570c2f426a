"""The order desk. Whoever has it store anything holds the writers' lock."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from events.base import Event
from events.codec import plain
from events.common import Announcement
from events.errors import PitbookError
from events.names import known_name, name_key, near_miss
from events.turbo2000.master import DeadlineSet, PartsCorrection
from events.turbo2000.notices import ExtensionGranted
from events.turbo2000.orders import LineInterpreted
from events.turbo2000.teams import TeamJoined
from events.turbo2000.terms import split_part
from ledger.core.game import Progress, RoundInputs
from ledger.core.mail_game import Upcoming
from ledger.files.given import GivenFile
from ledger.files.text import one_line, stated_reason
from ledger.journal.inbox import KeptMail
from ledger.journal.outbox import OutgoingMail
from ledger.journal.players import PlayerChange, PlayerChanged, Tenure
from ledger.mail.addresses import mail_addresses
from ledger.mail.submission import Submission, Submissions
from ledger.turbo2000.desk import extensions, forms, overview
from ledger.turbo2000.desk.acknowledgement import acknowledge, receipts_for
from ledger.turbo2000.desk.doubts import open_doubts
from ledger.turbo2000.desk.incoming import read_incoming
from ledger.turbo2000.desk.intake import Intake, Redating, typed_round
from ledger.turbo2000.desk.interpretation import find_line, objection
from ledger.turbo2000.desk.odds_report import odds_report
from ledger.turbo2000.desk.open_round import OpenRound
from ledger.turbo2000.desk.receipt import ReceiptWriter
from ledger.turbo2000.desk.receipt_text import receipt_text
from ledger.turbo2000.desk.records import Interpretation, just_after
from ledger.turbo2000.desk.state import DeskState
from ledger.turbo2000.desk.trial_entries import TrialEntries, trial_entries
from ledger.turbo2000.rules.bank import beyond_limit
from ledger.turbo2000.rules.standing_orders import would_race_on
from projections.core.report import Report
from projections.core.wording import Wording
from projections.turbo2000.state import State

if TYPE_CHECKING:
    from ledger.mail.drafts import Draft
    from ledger.turbo2000.desk.outgoing import LetterWriter


class OrderDesk(OpenRound):
    """What reads or writes mail is imported late: a browser's `check` needs none of it."""

    def check(self, submissions: Submissions) -> Report:
        # Only the password counts here: whoever checks a sheet has not sent it yet.
        desk = DeskState()
        for team in self.state.teams:
            desk.players.begin(Tenure(team=team, password=self.roster.player(team).password))
        intake = Intake(self.state, desk, self.now).take(read_incoming(submissions))
        for taken in intake.taken:
            taken.submission.unknown_sender = ""
        receipts = receipts_for(intake, lambda _label, _team: [], self.preview, self.say)
        for taken, receipt in zip(intake.taken, receipts, strict=True):
            if taken.submission.is_addendum:
                alone = self.say("desk.note.nothing_to_add_to")
                unchecked = self.say("desk.note.addendum_checked_alone")
                receipt.notes = [unchecked if note == alone else note for note in receipt.notes]
            given = any(incoming.personal(receipt.team, "password") for incoming in taken.came_in)
            if given and not self.journal.private:
                receipt.notes.append(self.say("desk.note.password_unchecked"))
            elif taken.known.password and not given:
                receipt.notes.append(self.say("refusal.no_password", team=receipt.team))
        return acknowledge(intake, receipts, self.say, stored=False)

    def _trial(self, submissions: Submissions, say: Wording) -> TrialEntries:
        intake = Intake(self.state, DeskState(), self.now).take(read_incoming(submissions))
        return trial_entries(intake, self.preview, say)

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

    def submit(
        self, submissions: Submissions, as_round: str | None, reason: str, *, entered: bool = False
    ) -> Report:
        from ledger.turbo2000.desk.handing_in import submit

        redating = None
        if as_round is not None:
            redating = Redating(typed_round(as_round), stated_reason(reason))
        return submit(self, submissions, redating, stated_reason(reason) if entered else "")

    def judge_stored_mail(self, address: str) -> list[KeptMail]:
        from ledger.turbo2000.desk.fetched_mail import judge_stored_mail

        return judge_stored_mail(self, address)

    def inbox(self, mail_id: str | None) -> Report:
        from ledger.turbo2000.desk.inbox_report import listing, one_mail

        return (
            listing(self)
            if mail_id is None
            else one_mail(self, self.journal.mail(mail_id, self.say))
        )

    def take(
        self, mail_id: str, as_round: str | None, reason: str, sheet: Submissions | None
    ) -> Report:
        from ledger.turbo2000.desk.settling import take

        wanted = None if as_round is None else typed_round(as_round)
        return take(self, self.journal.mail(mail_id, self.say), wanted, reason, sheet)

    def dismiss(self, mail_id: str) -> Report:
        from ledger.turbo2000.desk.settling import dismiss

        return dismiss(self, self.journal.mail(mail_id, self.say))

    def kept_mail(self, mail_id: str) -> Submission:
        from ledger.turbo2000.desk.settling import kept_submission

        return kept_submission(self, self.journal.mail(mail_id, self.say))

    def retract(self, team: str, driver: str | None, *, last: bool) -> Report:
        from ledger.turbo2000.desk.settling import retract

        return retract(self, team, driver, last=last)

    def interpret(self, team: str, line: int, text: str, reason: str) -> Report:
        from ledger.turbo2000.desk.settling import first_waiting

        label, waiting = first_waiting(self, team)
        sheets = {sourced.sheet: waiting.typed[sourced.sheet] for sourced in waiting.lines}
        sheet, typed, meant = find_line(sheets, line, one_line(text))
        reading = LineInterpreted(waiting.team, line, typed, meant, stated_reason(reason))
        waiting.interpret(sheet, reading)
        if fault := objection(waiting.lines, reading):
            cause = type(self.say)("en")(f"fault.{fault.reason}", **fault.args)
            raise PitbookError(f"{meant}: {cause}")
        waiting.add_up_again(self.preview.drivers)
        time = just_after(record.time for record in self.records(label, waiting.team))
        self.write(Interpretation(sheet, reading, team=waiting.team, round=label, time=time))
        receipt = ReceiptWriter(self.preview, self.say).receipt(waiting, label, None)
        return Report(receipt_text(receipt, "desk.receipt.title", self.say), plain(receipt))

    def drafts(self, kind: str) -> "list[Draft]":
        from ledger.turbo2000.desk.mailing import WRITERS

        return list(WRITERS[kind](self))

    @cached_property
    def _letter_writer(self) -> "LetterWriter":
        from ledger.turbo2000.desk.outgoing import LetterWriter

        return LetterWriter(self)

    def heading_of(self, letter: OutgoingMail) -> "Draft | None":
        return self._letter_writer.heading(letter)

    def completed(self, heading: "Draft", letter: OutgoingMail) -> "Draft":
        return self._letter_writer.completed(heading, letter)

    def paragraph_on(self, mail: KeptMail, *, holds_round: bool) -> list[str]:
        from ledger.turbo2000.desk.inbox_report import in_a_letter

        return in_a_letter(self, mail, holds_round=holds_round)

    def doubts(self) -> list[KeptMail]:
        return open_doubts(self)

    def is_playing(self, team: str) -> bool:
        return self.roster.plays(team)

    def missing_teams(self) -> list[str]:
        from ledger.turbo2000.desk.mailing import missing_teams

        return missing_teams(self)

    def deadline_of(self, team: str) -> str:
        return extensions.deadline_of(team, self.state)

    def awaited_teams(self, now: datetime) -> dict[str, str]:
        if not self.state.extensions:
            return {}
        return extensions.awaited_teams(self.state, self.missing_teams(), now)

    def warnings_on(self, announced: Sequence[Announcement]) -> list[str]:
        return [
            self.say("master.sheet_is_in", team=event.team)
            for event in announced
            if isinstance(event, ExtensionGranted) and self.waiting_of(event.round, event.team)
        ]

    def write_letter(self, file: GivenFile, subject: str, team: str | None) -> Report:
        from ledger.turbo2000.desk.written_letters import write_letter

        return write_letter(self, file, subject, team)

    def is_anyone_racing(self) -> bool:
        teams = self.state.teams.values()
        return bool(self.waiting()) or any(would_race_on(self.state, team) for team in teams)

    def concerns(self) -> Iterator[str]:
        for team in beyond_limit(self.state):
            yield self.say("master.beyond_limit", team=team.name, cash=team.cash)

    def status(self) -> Report:
        from ledger.turbo2000.desk.status import status

        self.state.commitment = self.history.commitment()
        return status(self)

    def missing_senders(self, *, with_newcomers: bool = True) -> tuple[list[str], list[str]]:
        state = self.state
        senders = [team for team in state.senders if team in state.teams]
        if not with_newcomers:
            newcomers = {
                event.team for event in self.history.play(self.history.last).all(TeamJoined)
            }
            senders = [team for team in senders if team not in newcomers] or senders
        waiting = self.waiting()
        away = (state.teams[team] for team in senders if name_key(team) not in waiting)
        return [team.name for team in away if not would_race_on(state, team)], senders

    def has_sheets(self) -> bool:
        return bool(self.journal.state.coming())

    def change_address(self, team: str, address: str) -> None:
        name = known_name("team", team, self.roster.teams())
        address = one_line(address)
        is_placeholder = address in ("ADDRESS", "ADRESSE")
        if not address or is_placeholder or ("@" in address and not mail_addresses(address)):
            raise PitbookError(f"{address!r} is no address. One is written like erika@example.org.")
        time = max(self.now, just_after(filter(None, [self.journal.state.latest_time(name)])))
        self.write(PlayerChanged(name, PlayerChange(time=time, address=address)))

    def players(self, team: str | None) -> Report:
        names = [known_name("team", team, self.roster.teams())] if team else self.roster.teams()
        return overview.players([self.roster.player(name) for name in names], self.roster.joining())

    def form(self, team: str | None) -> str:
        name = None if team is None else known_name("team", team, self.state.teams)
        return self.form_of(name)

    def master_form(self) -> str:
        return forms.master_form(self.state)

    def round_inputs(
        self, master: GivenFile | None, upcoming: Upcoming | None, say: Wording
    ) -> RoundInputs:
        label = self.state.open_round
        events = [event for sheets in self.waiting().values() for event in sheets.inputs(label)]
        if master is None and upcoming is None:
            return RoundInputs(events)
        from ledger.turbo2000.setup.master_sheet import read_master_sheet

        orders = read_master_sheet(master, self.state, upcoming, say)
        doubts = [*orders.warnings, *_doubts(orders.events, self.state, self.now, say)]
        return RoundInputs([*events, *orders.events], orders.players, doubts)


def _doubts(orders: Iterable[Event], state: State, now: datetime, say: Wording) -> Iterator[str]:
    """What the game master may do, and has probably mistyped."""
    from ledger.turbo2000.setup.doubts import about_deadline

    for order in orders:
        if isinstance(order, DeadlineSet):
            yield from about_deadline(order.deadline, now, say)
        elif isinstance(order, PartsCorrection) and order.quantity > 0:
            maker = split_part(order.part).maker
            meant = near_miss(maker, state.makers.values())
            if meant and name_key(maker) not in state.makers:
                yield say("master.new_maker", part=order.part, maker=maker, meant=meant)
