"""SQL and Python fold the same events by different code, so each checks the other."""

import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from ledger import Campaign
from ledger.core.history import History
from ledger.games import game_named
from ledger.store.folder import Folder
from ledger.store.source import LogFolder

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
    in_force = campaign.sql("SELECT seq, type FROM events WHERE NOT superseded ORDER BY seq").rows
    assert in_force == [(event["seq"], event["type"]) for event in campaign.events()]


@settings(max_examples=5)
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
