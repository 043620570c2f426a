"""`pitbook practice`, held to the exact odds and to the rules."""

import shutil

import pytest

from ledger import Campaign
from tests.club import KIT, driver, entry, orders, race, racer, table, team


@pytest.fixture
def club(pitbook):
    """Lotus has raced once, and keeps a spare set of parts. The grid has room for two."""
    pitbook.init(
        race(2, grid=2, place_money=[300_000, 100_000]) * 2
        + racer("Ford")
        + racer("Lotus", KIT * 2)
        + racer("Ligier")
    )
    pitbook.play(entry("Lotus", [30, 40, 40]))
    return pitbook


def practice(club, *sheets, rival=None, runs=400):
    files = [club.file(f"plan{n}.txt", sheet) for n, sheet in enumerate(sheets)]
    rivals = ["--rival", club.file("rival.txt", rival)] if rival else []
    return club.json("practice", *files, "--runs", runs, *rivals)


def test_retirements_and_wear_agree_with_the_exact_odds(club):
    sheet = entry("Ford", [50, 50, 50], d=5, e=4)
    [car] = practice(club, sheet, runs=3000)["plans"][0]["cars"]
    [exact] = club.json("odds", club.file("odds.txt", sheet))
    for estimate, truth in [
        (car["retiring"], 1 - exact["finishing"]),
        *((car["wear"][kind], exact["expected_wear"][kind]) for kind in "WM"),
    ]:
        assert abs(estimate["value"] - truth) < 2 * estimate["margin"] < truth
    first, second = (place["value"] for place in car["places"])
    assert first + second + car["retiring"]["value"] == pytest.approx(1)
    assert car["money"]["value"] == pytest.approx(300_000 * first + 100_000 * second)


def test_two_plans_meet_the_same_dice(club):
    plan = entry("Ford", [40, 40, 41])
    assert practice(club, plan, plan)["difference"]["money"] == {"value": 0, "margin": 0}
    both = practice(club, entry("Ford", [121, 0, 0]), plan)
    assert both["plans"][0]["cars"][0]["wear"] == both["plans"][1]["cars"][0]["wear"]
    assert both["difference"]["money"]["value"] > 100_000
    assert both["notes"][-1] == both["verdict"]
    assert both["verdict"].startswith("Plan B is better")
    assert both["verdict"].endswith("more in prizes. Wear costs about the same.")


def test_wear_is_valued_by_the_house_rules(pitbook):
    rules = table("[rules]", chassis_cost=500_000, engine_cost=100_000, first_level=5)
    pitbook.init(rules + race(place_money=[300_000]) + racer("Ford"))
    result = practice(pitbook, entry("Ford", [1, 1], d=6, e=4))
    assert result["point_prices"] == {"W": 100_000, "M": 20_000, "R": 4_000}
    assert "DM 100,000 for a chassis, DM 20,000 for an engine" in " ".join(result["notes"])
    [plan] = result["plans"]
    wear = {kind: own["value"] for kind, own in plan["cars"][0]["wear"].items()}
    cost = 100_000 * wear["W"] + 20_000 * wear["M"] + 40_000
    assert plan["wear_cost"]["value"] == pytest.approx(cost)
    assert plan["balance"]["value"] == pytest.approx(plan["money"]["value"] - cost)
    assert result["verdict"] is None


def boost_against_a_rival(pitbook, prize):
    """Only with its boost is plan B quick enough to take the one place on the grid."""
    pitbook.init(race(grid=1, place_money=[prize]) + racer("Ford") + racer("Lotus"))
    plans = entry("Ford", [100, 1]), entry("Ford", [180, 1], d=8)
    return practice(pitbook, *plans, rival=entry("Lotus", [120, 1]))


def test_small_prizes_do_not_make_up_for_a_ruined_engine(pitbook):
    result = boost_against_a_rival(pitbook, 100_000)
    assert result["verdict"].startswith("Plan A is better")
    assert "plan B wins DM" in result["verdict"]
    assert "plan B destroys" in result["verdict"]


def test_large_prizes_for_a_ruined_engine_are_only_a_trade_off(pitbook):
    result = boost_against_a_rival(pitbook, 2_000_000)
    gain = round(result["difference"]["balance"]["value"])
    assert result["verdict"].startswith(f"It is a trade-off: plan B leaves DM {gain:,} more")


def test_a_plan_that_is_only_cheaper_is_not_called_better(pitbook):
    pitbook.init(race(grid=1) + racer("Ford") + racer("Lotus"))
    plans = entry("Ford", [0, 0]), entry("Ford", [100, 1])
    result = practice(pitbook, *plans, rival=entry("Lotus", [50, 1]))
    assert "plan A leaves" in result["verdict"] and "wins less often" in result["verdict"]


def test_better_tyres_cost_more(pitbook):
    pitbook.init(race() + racer("Ford", [*KIT, "Turbo-R11"]))
    plans = entry("Ford", [1, 1]), entry("Ford", [1, 1], [*KIT[:2], "Turbo-R11"])
    assert practice(pitbook, *plans)["difference"]["wear_cost"] == {"value": 2000, "margin": 0}


def test_the_verdict_names_injuries(club):
    result = practice(club, entry("Ford", [1]), entry("Ford", [1], e=9))
    assert "In 100 races, plan B has 100.0 more injuries." in result["verdict"]


def test_rivals_run_their_latest_entries_refitted_or_made_up_sheets(club):
    slow = entry("Ford", [1, 60, 60])
    alone = practice(club, slow)
    [lotus] = alone["rivals"]
    assert "W: Turbo-W10\n" in lotus["sheet"]
    assert practice(club, slow, rival=lotus["sheet"])["plans"] == alone["plans"]
    crowded = practice(club, slow, rival=entry("Ligier", [50, 30, 30]))
    assert [(own["team"], own["made_up"]) for own in crowded["rivals"]] == [
        ("Ligier", True),
        ("Lotus", False),
    ]
    qualifying = [own["plans"][0]["cars"][0]["qualifying"]["value"] for own in (alone, crowded)]
    assert qualifying[0] > 0.95 > 0.2 > qualifying[1]


def test_a_rival_whose_driver_has_left_races_with_his_successor(pitbook):
    pitbook.init(
        table("[rules]", rounds_per_year=1)
        + race()
        + team("Ford", stock=KIT)
        + racer("Lotus", KIT * 2)
        + driver("Neu", 12)
        + driver("Abt")
    )
    pitbook.play(
        entry("Lotus", [60, 61]),
        orders("Lotus", "VERTRAG: Neu JAHR: 2 DM 50.000"),
        orders("Ford", "VERTRAG: Abt JAHR: 2 DM 50.000"),
    )
    [rival] = practice(pitbook, entry("Ford", [1, 1], driver="Abt"), runs=2)["rivals"]
    assert (rival["team"], rival["driver"]) == ("Lotus", "Neu")


def test_it_needs_only_the_log_and_not_its_seed(club, tmp_path):
    plan = club.file("plan.txt", entry("Ford", [40, 40, 41], e=4))
    before = Campaign(club.folder).practice(plan, runs=50)
    club("reseed", "--reason", "other dice")
    shutil.copytree(club.folder / "log", tmp_path / "copy" / "log")
    assert Campaign(tmp_path / "copy").practice(plan, runs=50) == before


def test_a_damaged_journal_does_not_stop_it(club):
    plan = club.file("plan.txt", entry("Ford", [40, 40, 41]))
    before = Campaign(club.folder).practice(plan, runs=2)
    max(club.folder.glob("private/journal/*.json")).write_text("damaged", encoding="utf-8")
    assert Campaign(club.folder).practice(plan, runs=2) == before


@pytest.mark.parametrize(
    ("sheet", "options", "cause"),
    [
        (orders("Ford"), [], "no entry"),
        (entry("Ford", [1], ["Ford-W99", *KIT[1:]]), [], "plan.txt, line 3"),
        (entry("Ford", [1]), ["--rival", "plan.txt"], "cannot be a rival"),
        (entry("Ford", [1]), ["--rival", "nowhere.txt"], "no such file"),
        (entry("Ford", [1]), ["--runs", 0], "from 2 to 100,000"),
        (entry("Ford", [1]), ["--runs", 10**9], "from 2 to 100,000"),
    ],
)
def test_what_cannot_be_raced_is_refused(club, sheet, options, cause):
    assert cause in club.refuses("practice", club.file("plan.txt", sheet), *options)


def test_points_that_are_cut_get_a_warning(club):
    assert "500" in practice(club, entry("Ford", [500]), runs=2)["notes"][0]


def test_another_teams_sheet_is_no_second_plan(club):
    files = [club.file(f"{team}.txt", entry(team, [1])) for team in ("Ford", "Ligier")]
    assert "--rival" in club.refuses("practice", *files)
