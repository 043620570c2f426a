"""The history in force, sorted by team, driver and year for the pages that span it."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from events.common import START
from events.turbo2000.deals import PartsDelivered
from events.turbo2000.drivers import ContractAwarded, DriverArrived, DriverRated
from events.turbo2000.money import MoneyPaid
from events.turbo2000.teams import CreditLimitExceeded, PastRanked, TeamHandedOver
from events.turbo2000.terms import Championship, Kind, split_round
from events.turbo2000.workshop import PartsBuilt
from projections.core.editions import Edition
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.turbo2000.pages.absences import Excuse, absences
from projections.turbo2000.pages.common_blocks import ListingTerms
from projections.turbo2000.reports.listing import ListedTeam, listed_teams
from projections.turbo2000.reports.race_report import CarReport, car_reports
from projections.turbo2000.reports.standings import Standings, standings_of
from projections.turbo2000.state import State

_MOST_TICKS = 7


class RoundSummary(NamedTuple):
    """A round's race, and the standings and the playing teams after it."""

    # Its place in the campaign. The opening is 0.
    number: int
    label: str
    year: int
    race: str
    cars: list[CarReport]
    standings: Standings
    cash: dict[str, int]
    teams: dict[str, ListedTeam]
    terms: ListingTerms
    # By team, and then by part: how many it built in this round.
    built: dict[str, dict[str, int]]
    # The teams that got a new player in this round.
    handed_over: list[str]


class Entry(NamedTuple):
    """A car that was entered for a round's race."""

    round: RoundSummary
    car: CarReport


class Absence(NamedTuple):
    """A race in which a team had no car."""

    round: RoundSummary
    excuses: list[Excuse]


class RatingChange(NamedTuple):
    round: RoundSummary
    rating: int


class Posting(NamedTuple):
    """A payment as one team's statement shows it. What the team paid is negative."""

    round: RoundSummary
    seq: int
    amount: int
    payment: MoneyPaid
    other_team: str | None


class YearRank(NamedTuple):
    """A line of a year's latest standings. The year may be from before Pitbook kept the log."""

    year: int
    championship: Championship
    rank: int
    name: str
    team: str | None
    points: int | None


class Chronicle:
    """Reads every round once, and keeps what the pages of teams, drivers and years need."""

    def __init__(self, in_force: Iterable[Edition[State]], say: Wording) -> None:
        self.rounds: list[RoundSummary] = []
        # By team.
        self.postings: defaultdict[str, list[Posting]] = defaultdict(list)
        self.absences: defaultdict[str, list[Absence]] = defaultdict(list)
        # By team, and then by kind of part and level: the round in which it reached that level.
        self.levels: defaultdict[str, dict[tuple[Kind, int], str]] = defaultdict(dict)
        # By driver.
        self.ratings: defaultdict[str, list[RatingChange]] = defaultdict(list)
        # Each with the label of its round.
        self.contracts: list[tuple[str, ContractAwarded]] = []
        self.deliveries: list[tuple[str, PartsDelivered]] = []
        # The final ranks of the years before the campaign was taken over.
        self.past_years: defaultdict[int, list[YearRank]] = defaultdict(list)
        for edition in in_force:
            self._add_round(edition, say)

        # Every round but the opening has a race.
        self.races = self.rounds[1:]
        self.entries = [Entry(summary, car) for summary in self.races for car in summary.cars]
        # The latest standings of each year.
        self.years = {summary.year: summary.standings for summary in self.races}
        self.ranks = self._year_ranks()
        self.titles = [row for row in self.ranks if row.rank == 1 and self._is_over(row.year)]

    def _add_round(self, edition: Edition[State], say: Wording) -> None:
        """Adds a round's summary, absences and events, and the levels that teams first reached."""
        before, play, after = edition.load()
        beyond_limit = [event.team for event in play.all(CreditLimitExceeded)]
        summary = RoundSummary(
            number=len(self.rounds),
            label=play.round,
            year=after.year if play.round == START else split_round(play.round).year,
            race=before.race.name,
            cars=car_reports(play, say),
            standings=standings_of(after),
            cash={name: team.cash for name, team in after.teams.items()},
            teams={team.name: team for team in listed_teams(after)},
            terms=ListingTerms(after.rules.credit_limit, beyond_limit, after.open_round),
            built=_parts_built(play),
            handed_over=[event.team for event in play.all(TeamHandedOver)],
        )
        self.rounds.append(summary)
        if play.round != START:
            for name, excuses in absences(play, after.teams, say):
                self.absences[name].append(Absence(summary, excuses))
        self._add_events(play, summary)
        for team in after.teams.values():
            for kind, development in team.development.items():
                self.levels[team.name].setdefault((kind, development.level), play.round)

    def _add_events(self, play: Play, summary: RoundSummary) -> None:
        """Notes a round's payments, new ratings, contracts, deliveries and ranks of past years."""
        for seq, event in play.numbered():
            if type(event) is MoneyPaid:
                payer, payee = event.account_holders
                if payer:
                    self.postings[payer].append(Posting(summary, seq, -event.amount, event, payee))
                if payee:
                    self.postings[payee].append(Posting(summary, seq, event.amount, event, payer))
            elif type(event) is DriverArrived or type(event) is DriverRated:
                changes = self.ratings[event.driver]
                if not changes or changes[-1].rating != event.rating:
                    changes.append(RatingChange(summary, event.rating))
            elif type(event) is ContractAwarded:
                self.contracts.append((play.round, event))
            elif type(event) is PartsDelivered:
                self.deliveries.append((play.round, event))
            elif type(event) is PastRanked:
                row = YearRank(
                    event.year, event.championship, event.rank, event.name, event.team, event.points
                )
                self.past_years[event.year].append(row)

    def _year_ranks(self) -> list[YearRank]:
        """Lists every line of every year's standings, starting with the years before the log."""
        ranks = []
        for past_rows in self.past_years.values():
            ranks += past_rows
        for year, standings in self.years.items():
            for championship, rows in standings.championships.items():
                for row in rows:
                    ranks.append(
                        YearRank(year, championship, row.rank, row.name, row.team, row.points)
                    )
        return ranks

    def _is_over(self, year: int) -> bool:
        return year in self.past_years or self.years[year].final


def _parts_built(play: Play) -> dict[str, dict[str, int]]:
    """Returns, by team and then by part, how many were built in a round."""
    built: dict[str, dict[str, int]] = {}
    for event in play.all(PartsBuilt):
        parts = built.setdefault(event.team, {})
        parts[event.part] = parts.get(event.part, 0) + event.quantity
    return built


def round_ticks(rounds: list[RoundSummary]) -> list[tuple[float, str]]:
    """Picks a few of these rounds to label the axis of a chart, whose x is a round's number."""
    races = [summary for summary in rounds if summary.label != START]
    if len(races) > 2 * _MOST_TICKS:
        # A long history is labelled only where a year begins.
        races = [summary for summary in races if split_round(summary.label).race == 1]
    step = max(1, math.ceil(len(races) / _MOST_TICKS))
    return [(float(summary.number), summary.label) for summary in races[::step]]
