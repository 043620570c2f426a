"""The order desk. `Campaign` holds the writers' lock around whatever stores anything."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cache, cached_property
from pathlib import Path

from msgspec.structs import replace

from events.base import Event
from events.codec import plain
from events.errors import PitbookError
from events.names import known_name, name_key, near_miss
from events.turbo2000.master import DeadlineSet, PartsCorrection
from events.turbo2000.orders import sheet_hash
from events.turbo2000.terms import split_part, split_round
from ledger.desk import forms, overview, past_sheets, receipt
from ledger.desk.counter import Counter, Taken, is_late
from ledger.desk.letters import Letter, read_letters
from ledger.desk.receipt import Receipt
from ledger.desk.trial import try_sheets
from ledger.desk.waiting import (
    Filing,
    Retraction,
    Standing,
    Tray,
    after_all,
    driver_key,
    standing_sheets,
)
from ledger.game import Correction, Paperwork
from ledger.history import History
from ledger.intake.faults import RefusalError
from ledger.rules.turbo2000.office import DriverDirectory
from ledger.store.private import Player, Private
from projections.plays import Play
from projections.reports import layout
from projections.reports.report import Report
from projections.state.turbo2000 import State
from projections.wording import Wording


class OrderDesk:
    def __init__(self, history: History, private: Private) -> None:
        self._history = history
        self._private = private
        self._tray = Tray(private)
        self._state: State = history.state()
        self._say = history.wording(self._state.lang)
        self._drivers = DriverDirectory(self._state.drivers)

    @cached_property
    def _players(self) -> dict[str, Player]:
        return self._private.players(self._history.commits_in_force())

    def standing(self, round_label: str | None = None) -> dict[str, Standing]:
        filings = self._tray.filings(round_label or self._state.open_round)
        return standing_sheets(filings, self._drivers)

    def check(self, paths: Sequence[Path]) -> Report:
        counter = Counter(self._state, lambda _: [])
        counter.take(read_letters(paths))
        receipts = self._receipts(counter, lambda _: [], players={})
        report = self._report(receipts, counter.refusals, "desk.receipt.check_title")
        rejected = any(fault.severity == "rejected" for r in receipts for fault in r.faults)
        return Report(report.text, report.data, report.ok and not rejected, report.warnings)

    def submit(self, paths: Sequence[Path]) -> Report:
        filed = cache(self._tray.filings)
        counter = Counter(self._state, filed)
        counter.take(read_letters(paths))
        receipts = self._receipts(counter, filed, self._players)
        self._store(counter.taken, filed)
        return self._report(receipts, counter.refusals, "desk.receipt.title")

    def file_away(self, letters: Iterable[Letter]) -> None:
        """`submit` for those who read no receipts: the computer teams."""
        filed = cache(self._tray.filings)
        counter = Counter(self._state, filed)
        counter.take(letters)
        if counter.refusals:
            raise counter.refusals[0]
        self._store(counter.taken, filed)

    def retract(self, team: str, driver: str | None) -> Report:
        """From the first round that has a sheet of the team: as a rule, the open one."""
        waiting = {label: self.standing(label) for label in self._coming_rounds()}
        senders = [sheets.team for teams in waiting.values() for sheets in teams.values()]
        name = known_name("team", team, dict.fromkeys([*self._state.teams, *senders]))
        label = next((label for label, teams in waiting.items() if name_key(name) in teams), None)
        if label is None:
            raise PitbookError(f"No sheet of {name} is waiting.")
        entered = waiting[label][name_key(name)].drivers
        if driver and driver_key(driver, self._drivers) not in {
            driver_key(other, self._drivers) for other in entered
        }:
            raise PitbookError(
                f"{name} has no entry for {driver} in round {label}. "
                f"It has entered: {', '.join(entered) or 'nobody'}."
            )
        filings = self._tray.filings(label)
        filings.append(Retraction(team=name, time=after_all(filings), driver=driver or ""))
        self._tray.store(label, filings)
        left = standing_sheets(filings, self._drivers).get(name_key(name))
        return overview.retracted(name, label, driver, _hash_of(left, label) if left else None)

    def status(self) -> Report:
        self._state.commitment = self._history.commitment()
        if not self._private.root.is_dir():
            return overview.status(self._state, None, {})
        held = {label: self.standing(label) for label in self._coming_rounds()[1:]}
        return overview.status(self._state, self.standing(), held)

    def players(self) -> Report:
        return overview.players(self._state, self._players, self.standing())

    def form(self, team: str | None) -> str:
        name = None if team is None else known_name("team", team, self._state.teams)
        return forms.team_form(self._state, name, self._say)

    def master_form(self) -> str:
        return forms.master_form(self._state)

    def paperwork(self, master: Path | None) -> Paperwork:
        label, standing = self._state.open_round, self.standing().values()
        events = [event for sheets in standing for event in sheets.inputs(label)]
        players = [player for sheets in standing if (player := self._news_of_player(sheets))]
        if master:
            from ledger.intake.turbo2000.master_sheet import read_master_sheet

            orders = read_master_sheet(master, label)
            doubts = list(_doubts(orders.events, self._state))
            return Paperwork([*events, *orders.events], [*players, *orders.players], doubts)
        return Paperwork(events, players)

    def corrected(self, play: Play, before: State, correction: Correction) -> Paperwork:
        return past_sheets.corrected(play, before, correction, self._say)

    def compare(self, paths: Sequence[Path], say: Wording) -> Report:
        return past_sheets.compare(self._history, paths, say)

    def _news_of_player(self, sheets: Standing) -> Player | None:
        """A player can change his address on a sheet. Only a handover changes the player."""
        known = self._players.get(name_key(sheets.team))
        if known is None or sheets.team not in self._state.teams:
            known = Player(sheets.team, "")
        if _is_another(known, sheets.player):
            return None
        news = replace(
            known, name=known.name or sheets.player, address=sheets.address or known.address
        )
        return (
            None if news == known else replace(news, since=self._state.open_round, handover=False)
        )

    def _coming_rounds(self) -> list[str]:
        now = split_round(self._state.open_round)
        return [str(now), *(label for label in self._tray.rounds() if split_round(label) > now)]

    def _store(self, taken: list[Taken], filed: Callable[[str], list[Filing]]) -> None:
        for label in dict.fromkeys(item.round for item in taken):
            new = [item.submission for item in taken if item.round == label]
            self._tray.store(label, [*filed(label), *new])

    def _receipts(
        self, counter: Counter, filed: Callable[[str], list[Filing]], players: dict[str, Player]
    ) -> list[Receipt]:
        receipts = []
        so_far: dict[tuple[str, str], list[Filing]] = {}
        for taken in counter.taken:
            key = name_key(taken.submission.team)
            if (taken.round, key) not in so_far:
                own = [filing for filing in filed(taken.round) if name_key(filing.team) == key]
                so_far[taken.round, key] = own
            filings = so_far[taken.round, key]
            before = standing_sheets(filings, self._drivers).get(key)
            filings.append(taken.submission)
            after = standing_sheets(filings, self._drivers)[key]
            notes = list(self._notes(taken, before, players.get(key)))
            receipts.append(self._receipt(taken, after, notes))
        return receipts

    def _receipt(self, taken: Taken, standing: Standing, notes: list[str]) -> Receipt:
        own = Receipt(
            team=standing.team,
            round=taken.round,
            files=taken.submission.files,
            hash=_hash_of(standing, taken.round),
            notes=notes,
            understood=receipt.understood_lines(standing),
            faults=[],
            passed_over=list(receipt.skipped_lines(taken.letters)),
        )
        if taken.round != self._state.open_round:
            own.faults = receipt.spelling_faults(standing, self._say)
        else:
            inputs = standing.inputs(taken.round)
            trial = try_sheets(
                self._history.game, self._state, self._drivers, standing.team, inputs
            )
            receipt.add_trial(own, standing, trial.events, self._state, self._say)
        return own

    def _notes(self, taken: Taken, before: Standing | None, player: Player | None) -> Iterable[str]:
        say, state, submission = self._say, self._state, taken.submission
        if taken.round != state.open_round:
            yield say("desk.note.held")
        if submission.late:
            yield say("desk.note.late", deadline=state.deadline)
        if taken.round_assumed:
            yield say("desk.note.no_round", round=taken.round)
        if name_key(submission.team) not in state.makers and submission.address:
            meant = near_miss(submission.team, state.teams)
            yield say("desk.note.new_team", team=submission.team, meant=meant)
        on_record = player or Player(submission.team, "", before.player if before else "")
        if _is_another(on_record, submission.player):
            yield say("desk.note.other_player", team=submission.team)
        if before and before.order_sheet and submission.order_sheet:
            yield say("desk.note.replaced_orders", file=before.order_sheet)
        again = {
            driver_key(name, self._drivers)
            for name in Standing("", entries=submission.entries).drivers
        }
        replaced = [
            name
            for name in (before.drivers if before else ())
            if (submission.order_sheet and again) or driver_key(name, self._drivers) in again
        ]
        if replaced:
            yield say("desk.note.replaced_entries", drivers=replaced)

    def _report(self, receipts: list[Receipt], refusals: list[RefusalError], title: str) -> Report:
        messages = tuple(refusal.message(self._say) for refusal in refusals)
        refused = [
            {
                "file": refusal.source,
                "line": refusal.line,
                "reason": refusal.reason,
                "message": text,
            }
            for refusal, text in zip(refusals, messages, strict=True)
        ]
        texts = [layout.page(receipt.receipt_text(own, title, self._say)) for own in receipts]
        data = {"receipts": plain(receipts), "refused": refused}
        return Report("\n\n".join(texts), data, not refusals, messages)


def _hash_of(standing: Standing, round_label: str) -> str:
    return sheet_hash(round_label, standing.team, (line.order for line in standing.lines))


def _is_another(player: Player, name: str) -> bool:
    """Erika, Erika Muster and E. Muster are the same player: they share a word."""
    known, given = (set(name_key(text).split()) for text in (player.name, name))
    return bool(known and given and not known & given)


def _doubts(orders: Iterable[Event], state: State) -> Iterator[str]:
    """What the game master may do, and has probably mistyped."""
    for order in orders:
        if isinstance(order, DeadlineSet) and is_late(order.deadline, datetime.now(UTC)):
            yield f"The deadline {order.deadline} is past, so every sheet will be flagged as late."
        elif isinstance(order, PartsCorrection) and order.quantity > 0:
            maker = split_part(order.part).maker
            if name_key(maker) not in state.makers and (
                meant := near_miss(maker, state.makers.values())
            ):
                yield f"{order.part} brings in a new maker, {maker}. Did you mean {meant}?"
