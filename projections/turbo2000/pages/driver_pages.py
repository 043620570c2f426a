"""Each driver's page, and the tables of all drivers."""

from events.names import name_key
from projections.render.document import (
    Loose,
    Page,
    Prose,
    Span,
    TableBlock,
    Text,
    columns,
    joined,
    present,
    section,
    table,
    text,
)
from projections.turbo2000.pages.careers import (
    career_facts,
    figure_with_round,
    result_tables,
    section_by_year,
    tally,
)
from projections.turbo2000.pages.chronicle import Chronicle, Entry, YearRank
from projections.turbo2000.pages.names import DOT, Names, year_path
from projections.turbo2000.state import State


class DriverPages:
    """Makes the pages of all drivers who have ever been in the game."""

    def __init__(self, chronicle: Chronicle, state: State, names: Names) -> None:
        self._chronicle = chronicle
        self._state = state
        self._names = names
        self._say = names.say
        self._entries: dict[str, list[Entry]] = {driver: [] for driver in chronicle.ratings}
        for entry in chronicle.entries:
            self._entries[entry.car.driver].append(entry)

    def page(self, driver: str) -> Page:
        """Makes a driver's page: his career, ratings, seasons, results and contracts."""
        say = self._say
        names = self._names
        entries = self._entries[driver]
        career = career_facts(entries, _ranks_of(driver, self._chronicle.titles), names)
        ratings = joined(
            figure_with_round(change.rating, change.round.label, names)
            for change in self._chronicle.ratings[driver]
        )
        rating_section = section(say("paper.column.rating"), Prose(ratings))
        blocks = present(
            columns(
                section(say("paper.record"), career, rating_section),
                section(say("paper.seasons"), self._season_table(driver)),
            ),
            section_by_year(say("paper.results"), result_tables(entries, "team", names), names),
            section(say("paper.contracts"), self._contract_table(driver)),
        )
        return Page(driver, text(say("paper.column.driver")), blocks, self._dateline(driver))

    def _dateline(self, name: str) -> Text:
        """Returns the line below a driver's name: his rating and team, or that he has left."""
        driver = self._state.drivers.get(name)
        if driver is None:
            return text(self._say("paper.left"))
        rating = f"{self._say('paper.column.rating')} {driver.rating}{DOT}"
        team = driver.team_in(self._state.year)
        return text(rating, self._names.team(team) if team else self._say("paper.free"))

    def _season_table(self, driver: str) -> TableBlock | None:
        """Lists a driver's rank in each year in which he scored."""
        rows = []
        for row in _ranks_of(driver, self._chronicle.ranks):
            year = Span(str(row.year), year_path(row.year))
            rows.append((year, self._names.team(row.team), row.rank, row.points))
        return table("rlrr", self._names.header("year", "team", "rank", "points"), rows)

    def _contract_table(self, driver: str) -> TableBlock | None:
        """Lists every contract that a driver was given, with the round in which it was signed."""
        names = self._names
        rows = []
        for label, contract in self._chronicle.contracts:
            if contract.driver == driver:
                team = names.team(contract.team)
                salary = names.amount(contract.salary)
                rows.append((contract.contract_year, team, names.round(label), salary))
        return table("rlrr", names.header("year", "team", "signed", "salary"), rows)

    def table_of_active(self) -> TableBlock | None:
        return self._overview([name for name in self._entries if name in self._state.drivers])

    def table_of_former(self) -> TableBlock | None:
        return self._overview([name for name in self._entries if name not in self._state.drivers])

    def _overview(self, driver_names: list[str]) -> TableBlock | None:
        """Lists these drivers' teams, ratings and career totals, sorted by most wins."""
        names = self._names
        tallies = {name: tally(self._entries[name]) for name in driver_names}
        rows: list[list[Loose]] = []
        for name in sorted(driver_names, key=lambda name: (-tallies[name].wins, name_key(name))):
            driver = self._state.drivers.get(name)
            team = names.team(driver.team_in(self._state.year)) if driver else None
            rating = driver.rating if driver else None
            rows.append([names.driver(name), team, rating, *tallies[name]])
        header = names.header("driver", "team", "rating", "starts", "wins", "podiums", "poles")
        return table("llrrrRR", header, rows)


def _ranks_of(driver: str, ranks: list[YearRank]) -> list[YearRank]:
    """Returns this driver's lines among the ranks. "F" is the drivers' championship."""
    return [row for row in ranks if row.name == driver and row.championship == "F"]
