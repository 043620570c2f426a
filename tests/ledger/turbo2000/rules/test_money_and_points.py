"""T17 to T24: money and points."""

import pytest

from events.turbo2000.teams import ChampionshipRanked, CreditLimitExceeded
from tests.club import Club, driver, entry, orders, race, racer, table, team

TYRE_FAILURE = [0, 0, 0, 0, 9]


def three_cars(bonus, dice=None, a=(10, 30), b=(30, 10), c=(5, 5)):
    club = Club(racer("A"), racer("B"), racer("C"), race(2, overtaking=[0, 0], bonus=[bonus]))
    return club.play(entry("A", [3, *a]), entry("B", [2, *b]), entry("C", [1, *c]), dice=dice)


def test_t17_salaries_are_paid_raced_or_not_and_only_for_this_year():
    club = Club(
        team("Ford"),
        driver("A", team="Ford"),
        driver("B", team="Ford", salary=55_000),
        driver("C", next_year={"team": "Ford", "salary": 99_000}),
    )
    assert club.play().paid("salary") == {"Ford": -95_000}


def test_t18_place_money_goes_to_finishers_and_sponsor_money_to_all():
    club = Club(racer("A"), racer("B"), racer("C"), team("D"), race(place_money=[9000, 5000, 1000]))
    sheets = entry("A", [3, 9]), entry("B", [2, 8]), entry("C", [1, 7])
    played = club.play(*sheets, dice={"section/1/risk/A": TYRE_FAILURE})
    assert played.paid("place_money") == {"B": 9000, "C": 5000}
    assert played.paid("sponsor_money") == dict.fromkeys("ABCD", 100_000)


def test_t18_pq_pays_by_grid_position_and_is_kept_on_retiring():
    played = three_cars({"kind": "PQ", "money": [2000, 1000]}, {"section/1/risk/A": TYRE_FAILURE})
    assert played.paid("bonus_pq") == {"A": 2000, "B": 1000}


def test_t18_pz_pays_by_the_order_after_its_section():
    played = three_cars({"kind": "PZ", "section": 1, "money": [2000, 1000]})
    assert played.paid("bonus_pz") == {"B": 2000, "A": 1000}


def test_t18_pr_pays_by_the_gain_in_its_section():
    played = three_cars({"kind": "PR", "section": 2, "money": [2000, 1000]})
    assert played.paid("bonus_pr") == {"A": 2000, "B": 1000}


def test_t18_pr_pays_a_car_once_and_ranks_ties_1_1_3():
    played = three_cars({"kind": "PR", "money": [3000, 2000, 1000]})
    assert played.paid("bonus_pr") == {"A": 3000, "B": 3000, "C": 1000}


def test_t18_pr_needs_a_gain():
    played = three_cars({"kind": "PR", "money": [3000, 2000, 1000]}, b=(0, 0), c=(0, 0))
    assert played.paid("bonus_pr") == {"A": 3000}


def test_t19_six_places_score_for_drivers_and_makers():
    names = "ABCDEFG"
    parts = {name: [f"{name}-W10", "Ford-M10", "Turbo-R10"] for name in names}
    club = Club(*(racer(name, parts[name]) for name in names), team("Ford"))
    club.play(*(entry(name, [9 - n, 9 - n], parts[name]) for n, name in enumerate(names)))
    assert club.state.points == {
        "F": dict(zip("ABCDEF", [9, 6, 4, 3, 2, 1], strict=True)),
        "W": dict(zip("ABCDEF", [3, 2, 2, 1, 1, 1], strict=True)),
        "M": {"Ford": 10},
        "R": {},
    }


def test_t20_the_eternal_list_credits_makers_and_teams_and_is_never_reset():
    parts = ["A-W10", "Ford-M10", "Lotus-R10"]
    former = table("[[team]]", name="Lotus", eternal=4, withdrawn=True)
    club = Club(racer("A", parts, eternal=1), team("Ford"), former, round="1/6")
    club.play(entry("A", [], parts))
    assert club.state.eternal == {"A": 1 + 9 + 3, "Ford": 3, "Lotus": 4}


def test_t21_ties_each_get_the_full_sum_and_the_next_ranks_stay_empty():
    points = {"A": 9, "B": 9, "C": 5, "D": 4, "E": 3, "F": 2, "G": 1, "H": 0}
    club = Club(*(team(name, points={"M": n}) for name, n in points.items()), round="1/6")
    money = [1_500_000, 1_500_000, 800_000, 700_000, 600_000, 500_000]
    played = club.play()
    assert played.paid("championship_money") == dict(zip("ABCDEF", money, strict=True))
    assert [rank.rank for rank in played.all(ChampionshipRanked)] == [1, 1, 3, 4, 5, 6, 7]


def test_t21_drivers_rank_one_by_one_and_their_team_is_paid_if_any():
    drivers = (
        driver("Free", points=30),
        driver("A", team="Ford", points=20),
        driver("B", team="Ford", points=9),
    )
    played = Club(team("Ford"), *drivers, round="1/6").play()
    assert played.paid("championship_money") == {"Ford": 1_000_000 + 800_000}


def test_t21_whoever_has_left_is_not_ranked():
    teams = team("Gone", points={"W": 9}), team("Ford", points={"W": 1})
    club = Club(*teams, driver("Old", points=9), driver("A", team="Ford", points=1), round="1/5")
    club.play(
        master=table("[[withdrawal]]", team="Gone", reason="x")
        + table("[[remove_driver]]", name="Old")
    )
    assert club.play().paid("championship_money") == {"Ford": 3_000_000}


@pytest.mark.parametrize(
    ("points", "rating"), [(0, 9), (1, 10), (4, 10), (5, 11), (14, 11), (15, 12), (25, 13)]
)
def test_t22_ratings_follow_the_years_points(points, rating):
    club = Club(driver("A", points=points), round="1/6")
    club.play()
    assert club.rating("A") == rating
    assert club.state.points["F"] == {}


def test_t22_a_driver_who_falls_to_0_leaves_before_the_auctions():
    club = Club(team("Ford"), driver("Old", 1), round="1/6")
    played = club.play(orders("Ford", "VERTRAG: Old JAHR: 2 DM 40.000"))
    assert "Old" not in club.state.drivers
    assert played.rejected == [("Ford", "T16", "driver_left")]


@pytest.mark.parametrize(
    ("debt", "interest"),
    [(0, 0), (1000, 1000), (50_000, 1000), (51_000, 2000), (1_000_000, 20_000)],
)
def test_t23_interest_is_rounded_up(debt, interest):
    club = Club(team("Ford", cash=-debt - 100_000))
    club.play()
    assert club.cash("Ford") == -debt - interest


def test_t24_building_and_development_are_cut_to_the_limit():
    club = Club(team("Ford", cash=350_000, makes="WM"))
    played = club.play(orders("Ford", "BAU: W 1.800.000", "ENTWICKLUNG: M 500.000"))
    assert (played.paid("building"), played.paid("development")) == (
        {"Ford": -1_200_000},
        {"Ford": -200_000},
    )
    assert played.notices == [("Ford", "T24", "cut_by_credit")] * 2


def test_t24_a_higher_limit_holds_from_the_rounds_start():
    club = Club(team("Ford", cash=0, makes="W"))
    credit = table("[[credit]]", team="Ford", limit=1_700_000, conditions="Win.", reason="trust")
    club.play(orders("Ford", "BAU: W 1.800.000"), master=credit)
    assert club.stock("Ford") == {"Ford-W10": 3}
    assert club.state.teams["Ford"].conditions == "Win."


def test_t24_what_is_owed_is_always_paid_and_the_team_is_flagged():
    request = ["Ford an alle: Suche 1 W10 bis 500.000"]
    club = Club(racer("Ford", cash=-1_000_000, deals=request), team("ATS", stock=["ATS-W10"]))
    played = club.play(orders("ATS", "GESCHAEFT: ATS an Ford: Verkaufe 1 ATS-W10 zu 500.000"))
    assert club.cash("Ford") == -1_440_000 - 29_000
    assert [(flag.team, flag.debt) for flag in played.all(CreditLimitExceeded)] == [
        ("Ford", 1_469_000)
    ]
