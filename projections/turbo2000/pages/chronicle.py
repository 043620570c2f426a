"""The history in force, sorted by team, driver and year for the pages that span it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from events.common import START
from events.turbo2000.deals import PartsDelivered
from events.turbo2000.drivers import ContractAwarded, DriverArrived, DriverRated
from events.turbo2000.money import MoneyPaid, account_holder
from events.turbo2000.teams import PastRanked
from events.turbo2000.terms import Championship, Kind, split_round
from projections.core.editions import Edition
from projections.core.wording import Wording
from projections.turbo2000.pages.absences import Excuse, absences
from projections.turbo2000.reports.race_report import CarReport, car_reports
from projections.turbo2000.reports.standings import Standings, standings_of
from projections.turbo2000.state import State


class RoundFacts(NamedTuple):
    label: str
    year: int
    race: str
    cars: list[CarReport]
    standings: Standings
    cash: dict[str, int]


class Posting(NamedTuple):
    round: RoundFacts
    seq: int
    amount: int
    payment: MoneyPaid
    partner: str | None


class YearRank(NamedTuple):
    """A line of a year's latest standings, which may be from before the takeover."""

    year: int
    championship: Championship
    rank: int
    name: str
    team: str | None
    points: int | None


class Chronicle:
    def __init__(self, in_force: Iterable[Edition[State]], say: Wording) -> None:
        self.rounds: list[RoundFacts] = []
        self.postings: defaultdict[str, list[Posting]] = defaultdict(list)
        self.ratings: defaultdict[str, list[tuple[RoundFacts, int]]] = defaultdict(list)
        self.levels: defaultdict[str, dict[tuple[Kind, int], str]] = defaultdict(dict)
        self.contracts: list[tuple[str, ContractAwarded]] = []
        self.deliveries: list[tuple[str, PartsDelivered]] = []
        self.absences: defaultdict[str, list[tuple[RoundFacts, list[Excuse]]]] = defaultdict(list)
        self.past: defaultdict[int, list[YearRank]] = defaultdict(list)
        for edition in in_force:
            self._add(edition, say)
        self.played = self.rounds[1:]
        self.starts = [(facts, car) for facts in self.played for car in facts.cars]
        self.years = {facts.year: facts.standings for facts in self.played}
        self.ranks = [row for rows in self.past.values() for row in rows] + [
            YearRank(year, kind, row.rank, row.name, row.team, row.points)
            for year, standings in self.years.items()
            for kind, rows in standings.championships.items()
            for row in rows
        ]
        over = {*self.past, *(year for year, own in self.years.items() if own.final)}
        self.titles = [row for row in self.ranks if row.rank == 1 and row.year in over]

    def _add(self, edition: Edition[State], say: Wording) -> None:
        before: State
        after: State
        before, play, after = edition.load()
        year = after.year if play.round == START else split_round(play.round).year
        cash = {name: team.cash for name, team in after.teams.items()}
        facts = RoundFacts(
            play.round, year, before.race.name, car_reports(play, say), standings_of(after), cash
        )
        self.rounds.append(facts)
        for absent, excuses in absences(play, cash, say) if play.round != START else ():
            self.absences[absent].append((facts, excuses))
        for seq, event in play.numbered():
            if type(event) is MoneyPaid:
                payer, payee = account_holder(event.payer), account_holder(event.payee)
                for team, partner, sign in ((payer, payee, -1), (payee, payer, 1)):
                    if team:
                        self.postings[team].append(
                            Posting(facts, seq, sign * event.amount, event, partner)
                        )
            elif type(event) is DriverArrived or type(event) is DriverRated:
                ratings = self.ratings[event.driver]
                if not ratings or ratings[-1][1] != event.rating:
                    ratings.append((facts, event.rating))
            elif type(event) is ContractAwarded:
                self.contracts.append((play.round, event))
            elif type(event) is PartsDelivered:
                self.deliveries.append((play.round, event))
            elif type(event) is PastRanked:
                fields = (getattr(event, name) for name in YearRank._fields)
                self.past[event.year].append(YearRank(*fields))
        for own in after.teams.values():
            for kind, development in own.development.items():
                self.levels[own.name].setdefault((kind, development.level), play.round)

    def ticks(self, rounds: list[RoundFacts]) -> list[tuple[float, str]]:
        """At most seven of these rounds, for a chart whose x counts the campaign's rounds."""
        numbers = {facts.label: float(n) for n, facts in enumerate(self.rounds)}
        played = [facts for facts in rounds if facts.label != START]
        firsts = [facts for facts in played if facts.label.endswith("/1")]
        marks = firsts if len(played) > 14 else played
        return [(numbers[f.label], f.label) for f in marks[:: -(-len(marks) // 7) or 1]]
