"""The pages of teams and drivers."""

from collections.abc import Iterator
from itertools import groupby

from events.names import name_key
from projections.render.charts import Chart, Line
from projections.render.document import (
    Block,
    Figure,
    Page,
    Prose,
    Span,
    TableBlock,
    Text,
    columns,
    facts,
    joined,
    present,
    section,
    table,
    text,
)
from projections.turbo2000.pages import parts, race
from projections.turbo2000.pages.absences import Excuse
from projections.turbo2000.pages.chronicle import Chronicle, RoundFacts
from projections.turbo2000.pages.names import Names, event_anchor, form_path, round_path, year_path
from projections.turbo2000.reports.issue import Issue
from projections.turbo2000.reports.race_report import CarReport
from projections.turbo2000.state import State

Start = tuple[RoundFacts, CarReport]


def _tally(starts: list[Start]) -> tuple[int, int, int, int]:
    """Starts, wins, podiums and poles."""
    cars = [car for _, car in starts if car.grid]
    wins, podiums = (sum(0 < (car.place or 0) <= best for car in cars) for best in (1, 3))
    return len(cars), wins, podiums, sum(car.grid == 1 for car in cars)


class People:
    def __init__(self, chronicle: Chronicle, state: State, latest: Issue, names: Names) -> None:
        self.chronicle, self.state, self.latest, self.names = chronicle, state, latest, names
        self.say = names.say
        self._by_team: dict[str, list[Start]] = {team: [] for team in state.eternal}
        self._by_driver: dict[str, list[Start]] = {driver: [] for driver in chronicle.ratings}
        for start in chronicle.starts:
            self._by_team[start[1].team].append(start)
            self._by_driver[start[1].driver].append(start)

    def _record(self, starts: list[Start], titles: Text) -> Block:
        labels = self.names.header("starts", "wins", "podiums", "poles")
        return facts(*zip(labels, _tally(starts), strict=True), (self.say("paper.titles"), titles))

    def _titles(self, name: str, *, driver: bool) -> Text:
        return joined(
            Span(
                f"{self.say(f'gazette.standings.{row.championship}')} "
                f"{self.say('paper.year', year=row.year)}",
                year_path(row.year),
            )
            for row in self.chronicle.titles
            if (row.name == name and row.championship == "F" if driver else row.team == name)
        )

    def _by_year(self, tables: Iterator[tuple[int, TableBlock | None]]) -> Iterator[Block | None]:
        """The latest year first, and the others folded away."""
        for age, (year, rows) in enumerate(reversed(list(tables))):
            yield section(self.say("paper.year", year=year), rows, folded=age > 0)

    def _results(
        self, starts: list[Start], *, of_team: bool
    ) -> Iterator[tuple[int, TableBlock | None]]:
        names = self.names
        for year, own in groupby(starts, lambda start: start[0].year):
            rows = (
                (
                    text(names.round(held.label), f" {held.race}"),
                    names.driver(car.driver) if of_team else names.team(car.team),
                    race.car_parts(car),
                    car.grid,
                    race.outcome(car, round_path("why", held.label), self.say),
                )
                for held, car in own
            )
            yield (
                year,
                table(
                    "llLrr",
                    names.header("race", "driver" if of_team else "team", "car", "grid", "place"),
                    rows,
                ),
            )

    def _absences(self, team: str) -> Iterator[tuple[int, TableBlock | None]]:
        names = self.names

        def told(held: RoundFacts, excuse: Excuse) -> Text:
            if excuse.seq is None:
                return text(excuse.words)
            why = f"{round_path('why', held.label)}#{event_anchor(team, excuse.seq)}"
            return text(Span(excuse.words, why), f" ({excuse.rule})")

        for year, own in groupby(self.chronicle.absences[team], lambda absence: absence[0].year):
            rows = (
                (
                    text(names.round(held.label), f" {held.race}"),
                    joined((told(held, excuse) for excuse in excuses), " "),
                )
                for held, excuses in own
            )
            yield year, table("ll", [*names.header("race"), self.say("paper.no_car.why")], rows)

    def _statement(self, team: str) -> Iterator[tuple[int, TableBlock | None]]:
        names, balance = self.names, 0
        for year, own in groupby(self.chronicle.postings[team], lambda posting: posting.round.year):
            rows, shown = [], ""
            for held, seq, amount, payment, partner in own:
                balance += amount
                item = self.say(
                    "term.statement.posting",
                    reason=payment.reason,
                    subject=payment.subject,
                    team=partner,
                )
                why = f"{round_path('why', held.label)}#{event_anchor(team, seq)}"
                label, shown = names.round(held.label) if held.label != shown else None, held.label
                rows.append(
                    (label, item, names.amount(amount, why, signed=True), names.amount(balance))
                )
            yield year, table("rlrr", names.header("round", "item", "amount", "balance"), rows)

    def _cash_chart(self, team: str) -> Figure | None:
        say, rounds = self.say, self.chronicle.rounds
        own = [(n, held) for n, held in enumerate(rounds) if team in held.cash]
        if len(own) < 2:
            return None
        cash = [held.cash[team] for _, held in own]
        line = Line(team, self.names.colours[team], [(n, held.cash[team]) for n, held in own])
        ticks = self.chronicle.ticks([held for _, held in own])
        chart = Chart([line], ticks, unit=10**6, decimal_comma=say.lang == "de")
        alt = say(
            "paper.chart.cash_alt",
            team=team,
            first=cash[0],
            last=cash[-1],
            low=min(cash),
            high=max(cash),
        )
        return Figure(chart, say("paper.chart.cash"), alt)

    def team_page(self, team: str) -> Page:
        say, names, starts = self.say, self.names, self._by_team[team]
        listed = next((own for own in self.latest.teams if own.name == team), None)
        rank = next(row for row in self.latest.standings.eternal if row.team == team)
        today = section(
            say("paper.today"),
            parts.team_facts(listed, self.latest, names)
            if listed
            else Prose(text(say("event.team.withdrew", team=team))),
            Prose(
                text(Span(say("paper.fill_in", round=self.state.open_round), form_path(team))),
                "buttons",
            )
            if listed
            else None,
            section(say("paper.record"), self._record(starts, self._titles(team, driver=False))),
        )
        levels = (
            (
                say(f"gazette.standings.{kind}"),
                joined(
                    text(f"{level}\xa0(", names.round(label), ")") for (_, level), label in steps
                ),
            )
            for kind, steps in groupby(
                sorted(self.chronicle.levels[team].items()), lambda step: step[0][0]
            )
        )
        development = facts(*levels)
        blocks = present(
            columns(today, section(say("paper.cash_over_time"), self._cash_chart(team))),
            section(say("paper.results"), *self._by_year(self._results(starts, of_team=True))),
            section(say("paper.no_car.title"), *self._by_year(self._absences(team))),
            section(say("paper.levels"), development if development.rows else None),
            section(say("paper.statement"), *self._by_year(self._statement(team))),
        )
        dateline = Span(
            say("paper.eternal_rank", rank=rank.rank, points=rank.points),
            "eternal.html",
            names.colours[team],
        )
        return Page(team, text(say("paper.column.team")), blocks, text(dateline))

    def driver_page(self, driver: str) -> Page:
        say, names, starts = self.say, self.names, self._by_driver[driver]
        current = self.state.drivers.get(driver)
        team = current.team_in(self.state.year) if current else None
        ratings = joined(
            (
                text(f"{rating}\xa0(", names.round(held.label), ")")
                for held, rating in self.chronicle.ratings[driver]
            )
        )
        seasons = (
            (Span(str(row.year), year_path(row.year)), names.team(row.team), row.rank, row.points)
            for row in self.chronicle.ranks
            if row.name == driver and row.championship == "F"
        )
        contracts = (
            (
                terms.contract_year,
                names.team(terms.team),
                names.round(label),
                names.amount(terms.salary),
            )
            for label, terms in self.chronicle.contracts
            if terms.driver == driver
        )
        career = self._record(starts, self._titles(driver, driver=True))
        blocks = present(
            columns(
                section(
                    say("paper.record"), career, section(say("paper.column.rating"), Prose(ratings))
                ),
                section(
                    say("paper.seasons"),
                    table("rlrr", names.header("year", "team", "rank", "points"), seasons),
                ),
            ),
            section(say("paper.results"), *self._by_year(self._results(starts, of_team=False))),
            section(
                say("paper.contracts"),
                table("rlrr", names.header("year", "team", "signed", "salary"), contracts),
            ),
        )
        status = names.team(team) or say("paper.free" if current else "paper.left")
        rating = f"{say('paper.column.rating')} {current.rating}  ·  " if current else None
        return Page(driver, text(say("paper.column.driver")), blocks, text(rating, status))

    def team_table(self) -> TableBlock | None:
        names, listed = self.names, {team.name: team for team in self.latest.teams}
        rows = (
            (
                names.team(row.team),
                joined(names.driver(c.driver) for c in listed[row.team].drivers)
                if row.team in listed
                else None,
                _tally(self._by_team[row.team])[1],
                names.amount(row.points),
                names.amount(listed[row.team].cash) if row.team in listed else None,
                Span(self.say("paper.form"), form_path(row.team))
                if row.team in listed
                else Span(self.say("paper.gone"), style="faint"),
            )
            for row in sorted(
                self.latest.standings.eternal, key=lambda row: (row.withdrawn, name_key(row.team))
            )
        )
        return table(
            "lLRrrr", names.header("team", "drivers", "wins", "points", "cash", "orders"), rows
        )

    def driver_table(self, *, active: bool) -> TableBlock | None:
        names, state, rows = self.names, self.state, []
        for driver in sorted(
            self._by_driver, key=lambda d: (-_tally(self._by_driver[d])[1], name_key(d))
        ):
            if ((current := state.drivers.get(driver)) is not None) == active:
                team = names.team(current.team_in(state.year)) if current else None
                rows.append(
                    (
                        names.driver(driver),
                        team,
                        current.rating if current else None,
                        *_tally(self._by_driver[driver]),
                    )
                )
        return table(
            "llrrrRR",
            names.header("driver", "team", "rating", "starts", "wins", "podiums", "poles"),
            rows,
        )
