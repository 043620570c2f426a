"""Who gains and who loses when rounds are played again."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from events.codec import plain
from events.names import name_key
from events.turbo2000.master import MasterAct
from events.turbo2000.refit import LineRefitted
from events.turbo2000.remarks import LineRejected
from events.turbo2000.teams import PointsScored
from events.turbo2000.terms import split_round
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout
from projections.turbo2000.reports.compensation import drafted_tables, needed_tables
from projections.turbo2000.reports.gazette import line_note
from projections.turbo2000.reports.gazette_text import line_note_lines
from projections.turbo2000.reports.issue import LineNote
from projections.turbo2000.reports.listing import open_deals
from projections.turbo2000.reports.race_report import car_reports
from projections.turbo2000.state import State

# The report's sections of order lines, each with its key in the JSON.
LINE_SECTIONS = {
    "rejected": "newly_rejected",
    "refitted": "refitted",
    "accepted": "no_longer_rejected",
}
# The sections in which a change is also shown as a gain or a loss.
SECTIONS_WITH_GAIN = ("money", "points", "eternal", "parts")
_BEHIND_ALL_FINISHERS = 1000


class Subject(NamedTuple):
    """Something whose value can differ between the two histories, such as a team's cash.

    The report shows `name` and `detail`. `team` or `driver` says whom it concerns.
    """

    name: str
    detail: str = ""
    team: str | None = None
    driver: str | None = None


Value = int | str | None
Values = Mapping[Subject, Value]
NotesByRound = dict[str, list[LineNote]]


class Change(NamedTuple):
    subject: Subject
    before: Value
    after: Value

    def as_json(self) -> dict[str, Value]:
        return {
            "name": self.subject.name,
            "detail": self.subject.detail,
            "before": self.before,
            "after": self.after,
        }


class Difference:
    """Compares the history as it was played (old) with its corrected replay (new).

    Give it each replayed round with `add_round`, and then ask it for a report. With
    `only_new_refits`, it leaves out a line that an earlier amendment had refitted in the same way.
    """

    def __init__(self, say: Wording, *, only_new_refits: bool = False) -> None:
        self._say = say
        self._only_new_refits = only_new_refits
        self._notes: dict[str, NotesByRound] = {section: {} for section in LINE_SECTIONS}
        self._place_changes: list[Change] = []
        self._old_points: Counter[Subject] = Counter()
        self._new_points: Counter[Subject] = Counter()
        # By team, the drivers who have scored for it.
        self._scorers: dict[str, set[str]] = {}
        # By team, how many more points it and its drivers score in the corrected history.
        self._points_gained: Counter[str] = Counter()
        self._compensating_rounds: list[str] = []

    @property
    def lines_lost(self) -> int:
        """Counts the order lines that the corrected history rejects, and the original did not."""
        return sum(len(notes) for notes in self._notes["rejected"].values())

    def add_round(self, old: Play, new: Play) -> None:
        """Notes how a round's original and corrected play differ in lines, places and points."""
        say = self._say
        known_refits = refits_in(old, say) if self._only_new_refits else []
        notes_by_section = {
            "refitted": [note for note in refits_in(new, say) if note not in known_refits],
            "rejected": _rejected_only_in(new, old, say),
            "accepted": _rejected_only_in(old, new, say),
        }
        for section, notes in notes_by_section.items():
            if notes:
                self._notes[section][old.round] = notes
        place_changes = _changes(_places(old, say), _places(new, say))
        self._place_changes += sorted(place_changes, key=_new_place)
        self._add_points(old, self._old_points)
        self._add_points(new, self._new_points)
        self._points_gained.update(_points_by_team(new))
        self._points_gained.subtract(_points_by_team(old))
        # A drafted compensation marks each of its corrections in this way.
        if any(act.if_possible for act in new.all(MasterAct)):
            self._compensating_rounds.append(new.round)

    def _add_points(self, play: Play, totals: Counter[Subject]) -> None:
        """Adds a round's points to the totals, and notes which driver scored for which team."""
        year = self._say("amend.year", year=split_round(play.round).year)
        for award in play.all(PointsScored):
            championship = self._say(f"gazette.standings.{award.championship}")
            detail = f"{championship}, {year}"
            is_for_driver = award.championship == "F"
            if is_for_driver:
                totals[Subject(award.name, detail, driver=award.name)] += award.points
                self._scorers.setdefault(award.team, set()).add(award.name)
            else:
                totals[Subject(award.name, detail, team=award.name)] += award.points

    def _changes_by_section(self, old: State, new: State) -> dict[str, list[Change]]:
        """Returns what differs between the two histories, for each section of the report.

        Places and points were gathered by `add_round`. All else is read from the states that the
        histories end in.
        """
        say = self._say
        return {
            "places": self._place_changes,
            "money": _changes(_cash(old), _cash(new)),
            "points": _changes(self._old_points, self._new_points, if_absent=0),
            "eternal": _changes(_eternal_points(old), _eternal_points(new)),
            "parts": _changes(_stocks(old), _stocks(new), if_absent=0),
            "development": _changes(_developments(old), _developments(new)),
            "drivers": _changes(_driver_terms(old, say), _driver_terms(new, say)),
            "deals": _changes(_deals(old, say), _deals(new, say)),
        }

    def report(self, old: State, new: State) -> Report:
        """Reports all that differs between the original history and the corrected one.

        `old` and `new` are the states that the two histories end in.
        """
        changes = self._changes_by_section(old, new)
        lines = layout.paragraphs(*self._note_blocks(self._notes), *self._change_blocks(changes))
        text = "\n".join(lines) if lines else self._say("amend.nobody")
        data: dict[str, object] = {
            json_key: self._notes[section] for section, json_key in LINE_SECTIONS.items()
        }
        for section, section_changes in changes.items():
            data[section] = [change.as_json() for change in section_changes]
        data["teams"] = list(self._changes_by_team(changes, old, new))
        data["compensating_rounds"] = self._compensating_rounds
        data["too_late_for_points"] = _is_too_late_for_points(old, new)
        return Report(text, plain(data))

    def _changes_by_team(
        self, changes_by_section: dict[str, list[Change]], old: State, new: State
    ) -> Iterator[dict[str, object]]:
        """Yields each team for which something changes, with those changes by section."""
        for team in sorted(old.eternal.keys() | new.eternal.keys(), key=name_key):
            team_changes = self._concerning(team, changes_by_section, old, new)
            if any(team_changes.values()):
                data: dict[str, object] = {"team": team, "points_gained": self._points_gained[team]}
                for section, changes in team_changes.items():
                    data[section] = [change.as_json() for change in changes]
                data["levels"] = [
                    _levels(change.subject, old, new) for change in team_changes["development"]
                ]
                yield data

    def _concerning(
        self, team: str, changes_by_section: dict[str, list[Change]], old: State, new: State
    ) -> dict[str, list[Change]]:
        """Returns those of the changes that concern a team or one of its drivers."""
        drivers = _drivers_of(team, old) | _drivers_of(team, new) | self._scorers.get(team, set())

        def concerns_team(change: Change) -> bool:
            return change.subject.team == team or change.subject.driver in drivers

        team_changes = {}
        for section, changes in changes_by_section.items():
            team_changes[section] = [change for change in changes if concerns_team(change)]
        return team_changes

    def lines_for(self, team: str, old: State, new: State) -> list[str]:
        """Words what a correction changes for one team: results, belongings, and order lines.

        `old` and `new` are the states that the original and the corrected history end in.
        """
        team_changes = self._concerning(team, self._changes_by_section(old, new), old, new)
        team_notes: dict[str, NotesByRound] = {section: {} for section in self._notes}
        for section, notes_by_round in self._notes.items():
            for label, notes in notes_by_round.items():
                team_notes[section][label] = [note for note in notes if note.team == team]
        return layout.paragraphs(*self._change_blocks(team_changes), *self._note_blocks(team_notes))

    def _note_blocks(self, notes_by_section: dict[str, NotesByRound]) -> Iterator[list[str]]:
        """Yields the text of each section of order lines, with its notes grouped by round."""
        for section, notes_by_round in notes_by_section.items():
            lines = []
            for label, notes in notes_by_round.items():
                if notes:
                    lines.append(f"  {label}")
                    lines += [f"  {line}" for line in line_note_lines(notes, self._say)]
            yield layout.section(self._say(f"amend.{section}"), lines)

    def _change_blocks(self, changes_by_section: dict[str, list[Change]]) -> Iterator[list[str]]:
        """Yields the text of each section of changes, as a table."""
        for section, changes in changes_by_section.items():
            with_gain = section in SECTIONS_WITH_GAIN
            rows = [self._row(change, with_gain) for change in changes]
            yield layout.section(self._say(f"amend.{section}"), layout.table(rows, "<<><>>"))

    def _row(self, change: Change, with_gain: bool) -> list[str]:
        """Returns the cells of a row such as `Ford  100 -> 250 (+150)`."""
        subject, before, after = change
        gain = ""
        if with_gain and isinstance(before, int) and isinstance(after, int):
            gain = f"({self._say.number(after - before, signed=True)})"
        return [subject.name, subject.detail, self._cell(before), "->", self._cell(after), gain]

    def _cell(self, value: Value) -> str:
        """Returns a value as the text of a table's cell. A missing value shows as a dash."""
        if isinstance(value, int):
            return self._say.number(value)
        return value or "-"

    def compensation(self, old: State, new: State, reason: str) -> str:
        """Returns a game master's sheet, as TOML, that makes up for a mistake in a past round.

        `old` is the campaign's real state, and `new` is the state that it would have without the
        mistake. If the sheet is used in the open round, it corrects money, parts and so on from the
        one towards the other. Each of its corrections gives `reason` as its reason.
        """
        corrections = list(drafted_tables(old, new, reason))
        comment = self._opening_comment(old, new, has_corrections=bool(corrections))
        return layout.page(comment, *corrections)

    def compensation_keys(self, old: State, new: State, reason: str) -> dict[str, Any]:
        """Returns what the sheet of `compensation` holds, as a dict."""
        keys: dict[str, Any] = {}
        for table in needed_tables(old, new, reason):
            keys.setdefault(table.name, []).append(dict(table.keys))
        return keys

    def _opening_comment(self, old: State, new: State, *, has_corrections: bool) -> list[str]:
        """Returns the TOML comment at the top of a drafted game master's sheet.

        It says what the sheet can correct, and then lists all that differs between the histories.
        """
        key = "amend.draft" if has_corrections else "amend.nothing_to_draft"
        introduction = self._say(key, round=old.open_round)
        if _is_too_late_for_points(old, new):
            introduction += " " + self._say("amend.too_late")
        report_lines = self.report(old, new).text.split("\n")
        return [
            *layout.wrap(introduction, "# ", "# "),
            "#",
            *(f"# {line}".rstrip() for line in report_lines),
        ]


def _points_by_team(play: Play) -> Counter[str]:
    """Returns the points that each team has scored in a round, with those of its drivers."""
    points: Counter[str] = Counter()
    for award in play.all(PointsScored):
        points[award.team if award.championship == "F" else award.name] += award.points
    return points


def _is_too_late_for_points(old: State, new: State) -> bool:
    # In a year's last round, the championships close before any correction takes effect.
    return old.year_ends and old.points != new.points


def _changes(old: Values, new: Values, if_absent: Value = None) -> list[Change]:
    """Returns a change for each subject whose old and new values differ, sorted by name.

    A subject that only one side has counts as `if_absent` on the other.
    """
    changes = []
    for subject in old.keys() | new.keys():
        before = old.get(subject, if_absent)
        after = new.get(subject, if_absent)
        if before != after:
            changes.append(Change(subject, before, after))
    return sorted(
        changes, key=lambda change: (name_key(change.subject.name), change.subject.detail)
    )


def _new_place(change: Change) -> int:
    """Returns a car's corrected place, to sort by. A car without a place comes last."""
    return change.after if isinstance(change.after, int) else _BEHIND_ALL_FINISHERS


def _rejected_only_in(play: Play, other_play: Play, say: Wording) -> list[LineNote]:
    """Returns the order lines that one play of a round rejects, and the other does not."""
    # A sheet can have the same line twice, so they are counted.
    unmatched = Counter((note.team, note.text) for note in _rejections(other_play, say))
    notes = []
    for note in _rejections(play, say):
        if unmatched[note.team, note.text]:
            unmatched[note.team, note.text] -= 1
        else:
            notes.append(note)
    return notes


def refits_in(play: Play, say: Wording) -> list[LineNote]:
    """Returns a note for each order line that a play of a round has refitted."""
    return [line_note(play, refit, say) for refit in play.all(LineRefitted)]


def _rejections(play: Play, say: Wording) -> list[LineNote]:
    return [line_note(play, rejection, say) for rejection in play.all(LineRejected)]


def _drivers_of(team: str, state: State) -> set[str]:
    """Returns the drivers for whom a team has a contract or a published bid."""
    names = set()
    for driver in state.drivers.values():
        for terms in (*driver.contracts.values(), driver.published_bid):
            if terms and terms.team == team:
                names.add(driver.name)
    return names


def _places(play: Play, say: Wording) -> Values:
    """Returns each car's place in the race, or the word for why it has none."""
    places: dict[Subject, Value] = {}
    for car in car_reports(play, say):
        subject = Subject(play.round, f"{car.driver} ({car.team})", team=car.team)
        places[subject] = car.place if car.place else say(f"amend.status.{car.status}")
    return places


def _cash(state: State) -> Values:
    return {Subject(name, team=name): team.cash for name, team in state.teams.items()}


def _eternal_points(state: State) -> Values:
    return {Subject(team, team=team): points for team, points in state.eternal.items()}


def _stocks(state: State) -> Values:
    quantities = {}
    for name, team in state.teams.items():
        for part, quantity in team.stock.items():
            quantities[Subject(name, part, team=name)] = quantity
    return quantities


def _developments(state: State) -> Values:
    """Returns each team's level and digits of development, for each kind of part."""
    levels = {}
    for name, team in state.teams.items():
        for kind, development in team.development.items():
            levels[Subject(name, kind, team=name)] = f"{development.level} {development.digits}"
    return levels


def _levels(development: Subject, old: State, new: State) -> dict[str, Value]:
    """Returns a development's kind of part and its level in each history, or None for no level."""
    kind = development.detail
    levels: dict[str, Value] = {"kind": kind, "before": None, "after": None}
    for side, state in (("before", old), ("after", new)):
        if team := state.teams.get(development.name):
            by_kind: dict[str, int] = {key: made.level for key, made in team.development.items()}
            levels[side] = by_kind.get(kind)
    return levels


def _driver_terms(state: State, say: Wording) -> Values:
    """Returns each driver's rating, his contracts, and the published bid for him."""
    values: dict[Subject, Value] = {}
    for name, driver in state.drivers.items():
        # The game writes a rating after the letter F, as in "Prost-F12".
        values[Subject(name, "F", driver=name)] = driver.rating
        for year, contract in driver.contracts.items():
            subject = Subject(name, say("amend.year", year=year), driver=name)
            values[subject] = f"{contract.team} {say.number(contract.salary)}"
        if bid := driver.published_bid:
            subject = Subject(name, say("amend.bid"), driver=name)
            values[subject] = f"{bid.team} {say.number(bid.salary)}"
    return values


def _deals(state: State, say: Wording) -> Values:
    """Returns the word "open" for each open deal, so that one which a state lacks is a change."""
    return {Subject(deal.text, team=deal.team): say("amend.open") for deal in open_deals(state)}
