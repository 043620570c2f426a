"""SQL and Python fold the same events by different code, so each checks the other."""

import tempfile
from itertools import groupby
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import astuple

from events.turbo2000 import race
from events.turbo2000.drivers import ContractAwarded
from events.turbo2000.money import MoneyPaid
from events.turbo2000.teams import PointsCorrected, PointsScored
from ledger import Campaign
from ledger.core.history import History
from ledger.games import game_named
from ledger.store.folder import Folder
from ledger.store.source import LogFolder
from projections.turbo2000.reports.standings import standings_of
from tests.needs import scaled

COLUMNS = {
    "balances": "team, balance",
    "stock": "team, maker || '-' || kind || rating, quantity",
    "development": "team, kind, level, digits",
    "drivers": "driver, rating, team, salary",
    "eternal": "team, points",
    "standings": "championship, rank, name, team, points, prize",
}


def folded(campaign, state, label):
    teams = state.teams.values()
    contracts = [(d, d.contracts.get(state.year)) for d in state.drivers.values()]
    return {
        "balances": [(t.name, t.cash) for t in teams],
        "stock": [(t.name, *held) for t in teams for held in t.stock.items()],
        "development": [
            (t.name, kind, d.level, d.digits) for t in teams for kind, d in t.development.items()
        ],
        "drivers": [(d.name, d.rating, c and c.team, c and c.salary) for d, c in contracts],
        "eternal": state.eternal.items(),
        "standings": [
            (kind, row["rank"], row["name"], row["team"], row["points"], row["prize"])
            for kind, rows in campaign.standings(label).data["championships"].items()
            for row in rows
        ],
    }


YEARLY = {
    "race_results": "round, circuit, driver, team, chassis, engine, tyres, boost, daring, grid, "
    "place, points, prize",
    "team_years": "year, team, starts, wins, podiums, points, income, expenses, cash, eternal",
    "driver_years": "year, driver, team, starts, wins, poles, points, rank, rating, salary",
    "championship_years": "year, championship, rank, name, team, points, prize, final",
}


def race_rows(before, play):
    grid = {own.driver: own.position for own in play.all(race.CarQualified)}
    places = {own.driver: own.place for own in play.all(race.CarFinished)}
    scored = {own.name: own.points for own in play.all(PointsScored) if own.championship == "F"}
    prizes = [own for own in play.all(MoneyPaid) if own.rule == "T18"]
    for car in play.all(race.EntryAccepted):
        name, parts = car.driver, (car.chassis, car.engine, car.tyres, car.boost, car.daring)
        outcome = (grid.get(name), places.get(name), scored.get(name, 0))
        prize = sum(own.amount for own in prizes if own.subject == name)
        yield play.round, before.race.name, name, car.team, *parts, *outcome, prize


def team_rows(year, rounds, starts):
    first, last = rounds[0][0], rounds[-1][2]
    paid = [own for _, play, _ in rounds for own in play.all(MoneyPaid)]
    for team in {*first.teams, *(last.eternal.keys() - first.eternal.keys())}:
        places = [row[10] or 99 for row in starts if row[3] == team]
        tally = (len(places), places.count(1), sum(place <= 3 for place in places))
        sides = (sum(own.amount for own in paid if own.account_holders[n] == team) for n in (1, 0))
        cash, eternal = last.teams[team].cash if team in last.teams else 0, last.eternal[team]
        yield year, team, *tally, eternal - first.eternal.get(team, 0), *sides, cash, eternal


def driver_rows(year, rounds, starts, ranks):
    states = [state for before, _, after in rounds for state in (before, after)]
    drivers = [own for state in states for own in state.drivers.values()]
    signed = {own.name: own.contracts[year] for own in drivers if year in own.contracts}
    # A year's contracts run out in its last round.
    awarded = (own for _, play, _ in rounds for own in play.all(ContractAwarded))
    signed |= {own.driver: own for own in awarded if own.contract_year == year}
    ratings = {own.name: own.rating for state in states[:-1] for own in state.drivers.values()}
    scored = [own for _, play, _ in rounds for own in play.all((PointsScored, PointsCorrected))]
    rank = {own.name: own.rank for own in ranks}
    for name, terms in signed.items():
        own = [row for row in starts if row[2] == name]
        tally = (len(own), sum(row[10] == 1 for row in own), sum(row[9] == 1 for row in own))
        points = rounds[0][0].points["F"].get(name, 0) + sum(
            own.points for own in scored if (own.championship, own.name) == ("F", name)
        )
        yield year, name, terms.team, *tally, points, rank.get(name), ratings[name], terms.salary


def by_year(history):
    views = {view: [] for view in YEARLY}
    for year, group in groupby(map(history.load, history.up_to()[1:]), lambda own: own[0].year):
        rounds = list(group)
        cars = [row for before, play, _ in rounds for row in race_rows(before, play)]
        starts, table = [row for row in cars if row[9]], standings_of(rounds[-1][2])
        views["race_results"] += cars
        views["team_years"] += team_rows(year, rounds, starts)
        views["driver_years"] += driver_rows(year, rounds, starts, table.championships["F"])
        views["championship_years"] += [
            (year, kind, *astuple(row), table.final)
            for kind, rows in table.championships.items()
            for row in rows
        ]
    return views


def check_views(folder):
    campaign, history = (
        Campaign(folder),
        History(LogFolder(Folder(folder)), game_named).refresh(),
    )
    rounds = {label: folded(campaign, history.state(label), label) for label in campaign.rounds}
    for view, columns in COLUMNS.items():
        expected = [(label, *row) for label, views in rounds.items() for row in views[view]]
        found = campaign.sql(f"SELECT round, {columns} FROM {view}").rows
        assert sorted(found, key=str) == sorted(expected, key=str), view
    for view, expected in by_year(history).items():
        assert sorted(campaign.sql(f"SELECT {YEARLY[view]} FROM {view}").rows, key=str) == sorted(
            expected, key=str
        ), view
    in_force = campaign.sql("SELECT seq, type FROM events WHERE NOT superseded ORDER BY seq").rows
    assert in_force == [(event["seq"], event["type"]) for event in campaign.events()]


@settings(max_examples=scaled(2, 5))
@given(seed=st.binary(min_size=32, max_size=32), teams=st.integers(3, 10), data=st.data())
def test_the_views_equal_the_folds_before_and_after_amendments(seed, teams, data):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "club")
        campaign = Campaign.simulate(folder, teams=teams, years=2, seed=seed.hex())
        check_views(folder)
        for _ in range(2):
            sheet = data.draw(
                st.sampled_from(
                    [s for s in campaign.events(type="sheet.received") if s["round"][0] == "2"]
                )
            )
            campaign.amend(sheet["round"], without=sheet["team"], reason="late", mode="commit")
            assert campaign.sql("SELECT 1 FROM events WHERE superseded").rows
            check_views(folder)


def test_the_views_equal_the_folds_where_teams_withdraw(simulated):
    assert simulated.rows("SELECT team FROM teams WHERE withdrawn IS NOT NULL")
    check_views(simulated.folder)
