"""Holds the log to the sheets that a player has sent: finds the round of each, and compares."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from itertools import takewhile
from typing import NamedTuple

from events.base import Input
from events.common import START
from events.errors import PitbookError
from events.names import name_key
from events.turbo2000.orders import Order, SheetReceived, SheetRedated
from events.turbo2000.refit import LineRefitted
from events.turbo2000.terms import split_round
from ledger.core.history import History
from ledger.core.sheet_findings import Answers, SheetFinding
from ledger.mail.submission import Submissions
from ledger.turbo2000.audit.gists import gist_of
from ledger.turbo2000.audit.readings import BestReading, best_reading
from ledger.turbo2000.audit.sheet_comparison import TeamComparison
from ledger.turbo2000.audit.sheet_parts import ORDER_SHEET, SentSheets
from ledger.turbo2000.desk.incoming import Incoming
from ledger.turbo2000.desk.past_sheets import readings_in, taken_again
from ledger.turbo2000.desk.waiting import WaitingSheets, add_sheets
from ledger.turbo2000.rules.referee import DriverDirectory
from ledger.turbo2000.sheets.completion import Spellings
from ledger.turbo2000.sheets.reading import FilledSheet
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.turbo2000.reports.sheet_text import order_lines
from projections.turbo2000.state import State
from projections.turbo2000.wording import remark_in_words


class _Place(NamedTuple):
    round: str
    team_key: str


def compare(
    history: History[State], submissions: Submissions, answers: Answers, say: Wording
) -> list[SheetFinding]:
    """Compares all the files together. Their order makes no difference."""
    findings: list[SheetFinding] = []
    groups: list[Incoming] = []
    sorter = _Sorter(history, answers, say)
    for submission in submissions:
        reading = best_reading(submission, sorter.plays_of)
        incoming = reading.incoming
        if reading.missed:
            findings.append(_about_missed(reading, say))
        if incoming.refusal and incoming.refusal.reason in ("only_quoted", "below_quote"):
            text = say("audit.sheet.quoted", file=incoming.source)
            findings.append(SheetFinding("refused", text, incoming.source))
        elif incoming.refusal and incoming.refusal.reason != "no_sheet":
            findings.append(SheetFinding("refused", incoming.refusal.message(say), incoming.source))
        elif incoming.sheets:
            groups += _by_team_and_round(incoming, answers)
        elif incoming.refusal:
            text = incoming.refusal.message(say)
            findings.append(SheetFinding("no_sheet", text, incoming.source))
        else:
            text = say("audit.sheet.no_players", file=incoming.source)
            findings.append(SheetFinding("no_sheet", text, incoming.source))
    if not groups:
        return findings
    return [*sorter.findings(groups), *findings]


def _about_missed(reading: BestReading, say: Wording) -> SheetFinding:
    file = reading.incoming.source
    lines = " | ".join(text for order in reading.missed for text in order_lines(order))
    return SheetFinding("caution", say("audit.sheet.read_formerly", file=file, lines=lines), file)


def _by_team_and_round(incoming: Incoming, answers: Answers) -> list[Incoming]:
    """Splits a file into the sheets that stand or fall together."""
    groups: dict[tuple[str, str], list[FilledSheet]] = {}
    for sheet in incoming.sheets:
        if not sheet.written_for and answers.rounds.get(incoming.source):
            sheet.round = split_round(answers.rounds[incoming.source])
        groups.setdefault((name_key(sheet.team), sheet.written_for), []).append(sheet)
    return [Incoming(incoming.source, sheets) for sheets in groups.values()]


class _Sorter:
    """Finds the round of each group of sheets, and has each round's groups compared."""

    def __init__(self, history: History[State], answers: Answers, say: Wording) -> None:
        self._history = history
        self._answers = answers
        self._say = say
        self._state_before = cache(lambda label: history.state_before(history.ref(label)))
        self._sent: dict[_Place, list[SentSheets]] = {}

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self._history.state())

    @cached_property
    def _inputs(self) -> dict[str, list[Play]]:
        """Every edition of every round, in order. The outcomes, most of a log, are left out."""
        history = self._history
        return {
            label: [_only_inputs(history.play(ref)) for ref in history.editions(label)]
            for label in history.in_force
            if label != START
        }

    def plays_of(self, sheet: FilledSheet) -> list[Play]:
        """The editions of the round that it names, and of any that it was taken for. Else all."""
        labels = [label for label in self._inputs if label == str(sheet.round)]
        labels += self._redated_to(sheet)
        return [play for label in labels or self._inputs for play in self._inputs[label]]

    def findings(self, groups: list[Incoming]) -> Iterator[SheetFinding]:
        with_heading = [group for group in groups if group.sheets[0].written_for]
        without_heading = [group for group in groups if not group.sheets[0].written_for]
        unplaced = []
        for group in with_heading:
            if finding := self._sent_again(group, with_heading) or self._place_by_heading(group):
                unplaced.append(finding)
        places = list(self._sent)
        found = self._place_by_lines(without_heading)
        # A group that fits only one round decides where those belong that fit several.
        for group, fitting in sorted(found, key=lambda own: len(own[1])):
            if not fitting:
                unplaced.append(self._question_about(group))
            elif not set(fitting) & set(places):
                places.append(self._best_of(fitting))
        for place in places:
            is_complete = self._answers.is_complete(place.round)
            yield from dict.fromkeys(self._comparison(place).findings(is_complete=is_complete))
            yield from self._refits(place)
        yield from unplaced

    def _refits(self, place: _Place) -> Iterator[SheetFinding]:
        """After an amendment, an entry may have raced with other parts than it names."""
        ref = self._history.ref(place.round)
        if ref.edition == 1:
            return
        for refit in self._history.play(ref).all(LineRefitted):
            if name_key(refit.team or "") == place.team_key:
                change = remark_in_words(refit, self._say)
                text = self._say("audit.sheet.refitted", round=place.round, change=change)
                yield SheetFinding("caution", text, self._sent[place][0].file, place.round)

    def _sent_again(self, group: Incoming, groups: list[Incoming]) -> SheetFinding | None:
        """Knows a sheet that named a past round by mistake, by its copy for the right one."""
        named = group.sheets[0].round
        if named is None or str(named) not in self._inputs:
            return None
        for other in groups:
            later = other.sheets[0].round
            is_same_team = name_key(other.sheets[0].team) == name_key(group.sheets[0].team)
            is_copy = is_same_team and _gists_in(other) == _gists_in(group)
            if later and later > named and is_copy and not self._fits_alone(group, str(named)):
                facts = {"file": group.source, "round": str(named), "other": other.source}
                text = self._say("audit.sheet.sent_again", later=str(later), **facts)
                return SheetFinding("caution", text, group.source)
        return None

    def _place_by_heading(self, group: Incoming) -> SheetFinding | None:
        """The game master may have taken it for another round than it names, on the record."""
        sheet = group.sheets[0]
        labels = self._redated_to(sheet)
        if str(sheet.round) in self._inputs:
            labels.insert(0, str(sheet.round))
        if not labels:
            return self._without_round(group)
        fitting = (label for label in labels[:-1] if self._fits_alone(group, label))
        label = next(fitting, labels[-1])
        try:
            for version in self._versions_in(group, label):
                self._add(version, label)
        except PitbookError as error:
            return SheetFinding("refused", str(error), group.source)
        return None

    def _versions_in(self, group: Incoming, label: str) -> list[Incoming]:
        """Splits a text that holds several mails, unless the log has played it as one."""
        versions: list[Incoming] = []
        seen: set[str] = set()
        for sheet in group.sheets:
            drivers = (getattr(order, "driver", "") for order in sheet.entries)
            parts = {name_key(driver) for driver in drivers if driver}
            if sheet.replaces_order_sheet:
                parts.add(ORDER_SHEET)
            if not versions or parts & seen:
                versions.append(Incoming(group.source))
                seen = set()
            versions[-1].sheets.append(sheet)
            seen |= parts
        if len(versions) > 1 and self._fits_alone(group, label):
            return [group]
        return versions

    def _redated_to(self, sheet: FilledSheet) -> list[str]:
        return [
            label
            for label, plays in self._inputs.items()
            if any(
                name_key(own.team) == name_key(sheet.team) and own.written_for == sheet.written_for
                for play in plays
                for own in play.all(SheetRedated)
            )
        ]

    def _fits_alone(self, group: Incoming, label: str) -> bool:
        try:
            sent = self._as_taken(group, label)
        except PitbookError:
            return False
        return self._compared(label, [sent]).accounts_for(sent)

    def _without_round(self, group: Incoming) -> SheetFinding:
        sheet = group.sheets[0]
        if sheet.round and sheet.round >= split_round(self._history.state().open_round):
            text = self._say("audit.sheet.not_played", file=group.source, round=str(sheet.round))
            return SheetFinding("caution", text, group.source)
        text = self._say("audit.sheet.no_such_round", file=group.source, round=sheet.written_for)
        return SheetFinding("refused", text, group.source)

    def _place_by_lines(self, groups: list[Incoming]) -> list[tuple[Incoming, list[_Place]]]:
        """Adds each group to every round that has played it, and gives those places."""
        tried: list[tuple[Incoming, _Place, SentSheets]] = []
        for label in self._inputs:
            for group in groups:
                if self._has_a_line_of(group, label):
                    with suppress(PitbookError):
                        tried.append((group, *self._add(group, label)))
        comparisons = {place: self._comparison(place) for _, place, _ in tried}
        found = []
        for group in groups:
            readings = {place: sent for own, place, sent in tried if own is group}
            fitting = [
                place for place, sent in readings.items() if comparisons[place].accounts_for(sent)
            ]
            exact = [place for place in fitting if comparisons[place].has_all_of(readings[place])]
            fitting = exact or fitting
            for place in readings.keys() - fitting:
                self._sent[place] = [own for own in self._sent[place] if own is not readings[place]]
            found.append((group, fitting))
        return found

    def _has_a_line_of(self, group: Incoming, label: str) -> bool:
        """A quick test that needs no state."""
        typed_team = group.sheets[0].team
        teams = {name_key(typed_team), name_key(self._spellings.team(typed_team))}
        gists = set(_gists_in(group))
        typed = {text for sheet in group.sheets for _, text in sheet.typed}
        for play in self._inputs[label]:
            if not any(name_key(sheet.team) in teams for sheet in play.all(SheetReceived)):
                continue
            logged = {gist_of(order) for order in play.all(Order) if name_key(order.team) in teams}
            if not gists or gists & logged or any(own.typed in typed for own in readings_in(play)):
                return True
        return False

    def _best_of(self, places: list[_Place]) -> _Place:
        """Picks the latest in which the files leave nothing open, or else the latest of all."""
        for place in reversed(places):
            findings = self._comparison(place).findings(is_complete=False)
            if all(finding.sort == "fine" for finding in findings):
                return place
        return places[-1]

    def _question_about(self, group: Incoming) -> SheetFinding:
        """Asks for the round, and says what the likeliest answer would bring."""
        team = group.sheets[0].team
        sentences = [self._say("audit.sheet.which_round", file=group.source, team=team)]
        labels = [label for label in self._inputs if self._has_a_line_of(group, label)]
        for label in (labels or list(self._inputs))[-1:]:
            with suppress(PitbookError):
                comparison = self._compared(label, [self._as_taken(group, label)])
                differences = list(comparison.differences())
                if differences:
                    sentences += [self._say("audit.sheet.if_for", round=label), *differences]
        return SheetFinding("refused", " ".join(sentences), group.source, asks="round")

    def _add(self, group: Incoming, label: str) -> tuple[_Place, SentSheets]:
        sent = self._as_taken(group, label)
        place = _Place(label, name_key(sent.sheets.team))
        self._sent.setdefault(place, []).append(sent)
        return place, sent

    def _as_taken(self, group: Incoming, label: str) -> SentSheets:
        """Reads the sheets as the desk would have done in that round."""
        before = self._state_before(label)
        sheets = [replace(sheet, round=None, bad_round=None) for sheet in group.sheets]
        incoming = Incoming(group.source, sheets)
        [submission] = taken_again([incoming], self._inputs[label][-1], before, self._say)
        # As typed: the log says which lines were completed.
        own = WaitingSheets(submission.team)
        add_sheets(own, submission, DriverDirectory(before.drivers))
        return SentSheets(group.source, own, submission.is_addendum)

    def _comparison(self, place: _Place) -> TeamComparison:
        return self._compared(place.round, self._sent[place])

    def _compared(self, label: str, sent: list[SentSheets]) -> TeamComparison:
        return TeamComparison(sent, self._inputs[label], self._state_before(label), self._say)


def _gists_in(group: Incoming) -> list[str]:
    orders = (order for sheet in group.sheets for order in (*sheet.orders, *sheet.entries))
    return [gist_of(order) for order in orders if order.text]


def _only_inputs(play: Play) -> Play:
    """They come first, so each keeps its number."""
    inputs = takewhile(lambda event: isinstance(event, Input), play.events)
    return replace(play, events=list(inputs))
