"""Who gains and who loses when rounds are played again."""

from collections import Counter
from collections.abc import Iterator, Mapping

from msgspec import Struct

from events.codec import plain
from events.names import name_key
from events.turbo2000.refit import LineRefitted
from events.turbo2000.remarks import LineRejected
from events.turbo2000.teams import PointsScored
from events.turbo2000.terms import split_round
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout
from projections.turbo2000.reports.compensation import drafted_tables
from projections.turbo2000.reports.gazette import line_note
from projections.turbo2000.reports.gazette_text import line_note_lines
from projections.turbo2000.reports.issue import LineNote
from projections.turbo2000.reports.listing import open_deals
from projections.turbo2000.reports.race_report import car_reports
from projections.turbo2000.state import State

Value = int | str | None
# What changes are told apart by: a name, and what of it.
Facts = Mapping[tuple[str, str], Value]
# By its title, the JSON key of each list of lines.
_LINES = {"rejected": "newly_rejected", "refitted": "refitted", "accepted": "no_longer_rejected"}
_COUNTS = ("money", "points", "eternal", "parts")


class Change(Struct):
    name: str
    detail: str
    before: Value
    after: Value


def _changes(old: Facts, new: Facts, absent: Value = None) -> list[Change]:
    keys = sorted(old.keys() | new.keys(), key=lambda key: (name_key(key[0]), key[1]))
    changes = (Change(*key, old.get(key, absent), new.get(key, absent)) for key in keys)
    return [change for change in changes if change.before != change.after]


class Difference:
    def __init__(self, say: Wording) -> None:
        self._say = say
        self._lines: dict[str, dict[str, list[LineNote]]] = {title: {} for title in _LINES}
        self._places: list[Change] = []
        self._points: tuple[Counter[tuple[str, str]], ...] = (Counter(), Counter())
        # By team, the drivers who have scored for it.
        self._scorers: dict[str, set[str]] = {}

    @property
    def lines_lost(self) -> int:
        return sum(map(len, self._lines["rejected"].values()))

    def add_round(self, old: Play, new: Play) -> None:
        if refits := [line_note(new, event, self._say) for event in new.all(LineRefitted)]:
            self._lines["refitted"][old.round] = refits
        for title, now, earlier in (("rejected", new, old), ("accepted", old, new)):
            if notes := list(self._rejected_only_in(now, earlier)):
                self._lines[title][old.round] = notes
        places = _changes(self._results(old), self._results(new))
        self._places += sorted(places, key=lambda c: c.after if isinstance(c.after, int) else 1000)
        year = self._say("amend.year", year=split_round(old.round).year)
        for points, play in zip(self._points, (old, new), strict=True):
            for award in play.all(PointsScored):
                table = self._say(f"gazette.standings.{award.championship}")
                points[award.name, f"{table}, {year}"] += award.points
                if award.championship == "F":
                    self._scorers.setdefault(award.team, set()).add(award.name)

    def _rejected_only_in(self, play: Play, other: Play) -> Iterator[LineNote]:
        def notes(source: Play) -> list[LineNote]:
            return [line_note(source, event, self._say) for event in source.all(LineRejected)]

        known = Counter((note.team, note.text) for note in notes(other))
        for note in notes(play):
            known[note.team, note.text] -= 1
            if known[note.team, note.text] < 0:
                yield note

    def _results(self, play: Play) -> Facts:
        return {
            (play.round, f"{car.driver} ({car.team})"): car.place
            or self._say(f"amend.status.{car.status}")
            for car in car_reports(play, self._say)
        }

    def _facts(self, state: State) -> dict[str, Facts]:
        say, teams = self._say, state.teams.values()
        drivers: dict[tuple[str, str], Value] = {}
        for driver in state.drivers.values():
            drivers[driver.name, "F"] = driver.rating
            for year, contract in driver.contracts.items():
                terms = f"{contract.team} {say.number(contract.salary)}"
                drivers[driver.name, say("amend.year", year=year)] = terms
            if bid := driver.published_bid:
                drivers[driver.name, say("amend.bid")] = f"{bid.team} {say.number(bid.salary)}"
        return {
            "money": {(team.name, ""): team.cash for team in teams},
            "eternal": {(team, ""): points for team, points in state.eternal.items()},
            "parts": {(team.name, part): n for team in teams for part, n in team.stock.items()},
            "development": {
                (team.name, kind): f"{own.level} {own.digits}"
                for team in teams
                for kind, own in team.development.items()
            },
            "drivers": drivers,
            "deals": {(deal.text, ""): say("amend.open") for deal in open_deals(state)},
        }

    def _all_changes(self, old: State, new: State) -> dict[str, list[Change]]:
        was, now = self._facts(old), self._facts(new)
        of_state = {t: _changes(was[t], now[t], 0 if t == "parts" else None) for t in was}
        points = _changes(self._points[0], self._points[1], 0)
        return {"places": self._places, "money": of_state.pop("money"), "points": points} | of_state

    def report(self, old: State, new: State) -> Report:
        changes = self._all_changes(old, new)
        blocks = [*self._line_blocks(self._lines), *self._change_blocks(changes)]
        text = "\n".join(layout.paragraphs(*blocks)) or self._say("amend.nobody")
        lines = {key: self._lines[title] for title, key in _LINES.items()}
        return Report(text, plain(lines | changes))

    def lines_for(self, team: str, old: State, new: State) -> list[str]:
        """What changes for one team: its results and belongings first, then its lines."""
        drivers = {
            driver.name
            for state in (old, new)
            for driver in state.drivers.values()
            for terms in (*driver.contracts.values(), driver.published_bid)
            if terms and terms.team == team
        }
        drivers |= self._scorers.get(team, set())

        def concerns_team(title: str, change: Change) -> bool:
            if title == "places":
                return change.detail.endswith(f"({team})")
            if title == "deals":
                return change.name.startswith(f"{team} ")
            drivers_table = self._say("gazette.standings.F")
            if title == "drivers" or (
                title == "points" and change.detail.startswith(drivers_table)
            ):
                return change.name in drivers
            return change.name == team

        changes = {
            title: [change for change in of_all if concerns_team(title, change)]
            for title, of_all in self._all_changes(old, new).items()
        }
        lines = {
            title: {
                label: [note for note in notes if note.team == team]
                for label, notes in by_round.items()
            }
            for title, by_round in self._lines.items()
        }
        return layout.paragraphs(*self._change_blocks(changes), *self._line_blocks(lines))

    def _line_blocks(self, lines: dict[str, dict[str, list[LineNote]]]) -> Iterator[list[str]]:
        for title, by_round in lines.items():
            block = []
            for label, notes in by_round.items():
                if notes:
                    block.append(f"  {label}")
                    block += [f"  {line}" for line in line_note_lines(notes, self._say)]
            yield layout.section(self._say(f"amend.{title}"), block)

    def _change_blocks(self, changes: dict[str, list[Change]]) -> Iterator[list[str]]:
        for title, of_title in changes.items():
            rows = [self._row(change, title in _COUNTS) for change in of_title]
            yield layout.section(self._say(f"amend.{title}"), layout.table(rows, "<<><>>"))

    def _row(self, change: Change, counts: bool) -> tuple[str, ...]:
        def shown(value: Value) -> str:
            return self._say.number(value) if isinstance(value, int) else value or "-"

        before, after = change.before, change.after
        gain = ""
        if counts and isinstance(before, int) and isinstance(after, int):
            gain = f"({self._say.number(after - before, signed=True)})"
        return change.name, change.detail, shown(before), "->", shown(after), gain

    def compensation(self, old: State, new: State, reason: str) -> str:
        tables = list(drafted_tables(old, new, reason))
        key = "amend.draft" if tables else "amend.nothing_to_draft"
        sentences = [self._say(key, round=old.open_round)]
        sentences += [self._say("amend.too_late")] * (old.year_ends and old.points != new.points)
        comments = [f"# {line}".rstrip() for line in self.report(old, new).text.split("\n")]
        return layout.page([*layout.wrap(" ".join(sentences), "# ", "# "), "#", *comments], *tables)
