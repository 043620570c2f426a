"""T25 to T28: the workshop."""

import pytest

from events.turbo2000.workshop import DevelopmentAdvanced
from projections.turbo2000.state import Development
from tests.club import KIT, Club, driver, entry, orders, racer, team


def engines(club):
    return {part: n for part, n in club.stock("Ford").items() if "-M" in part}


def scrap_after_race(line, spare):
    """Two cars race a Turbo-M10 each. One comes back as M9, and the other as M7."""
    stock = ["2 Turbo-W10", "2 Turbo-M10", "2 Turbo-R10", *spare]
    club = Club(team("Ford", stock=stock), driver("A", team="Ford"), driver("B", team="Ford"))
    sheets = orders("Ford", line) + entry("Ford", [2], driver="A") + entry("Ford", [1], driver="B")
    played = club.play(sheets, dice={"start/engine/A": [0, 9], "start/engine/B": [0, 0, 0, 9]})
    return engines(club), [reason for _, _, reason in played.rejected]


def test_t25_scrapping_is_free():
    club = Club(team("Ford", stock=["3 Turbo-R10", "Ferrari-M1"]))
    club.play(orders("Ford", "ELIMINATION: Ferrari-M1, 2 Turbo-R10"))
    assert (club.stock("Ford"), club.cash("Ford")) == ({"Turbo-R10": 1}, 2_100_000)


@pytest.mark.parametrize(
    ("line", "spare", "left", "rejected"),
    [
        ("Turbo-M10", ["Turbo-M10"], ["Turbo-M9", "Turbo-M7"], []),
        ("Turbo-M10", [], ["Turbo-M9"], []),
        ("2 Turbo-M10", ["Turbo-M10"], ["Turbo-M9"], []),
        ("Turbo-M10, Turbo-M10", [], [], []),
        ("3 Turbo-M10", [], [], ["nothing_to_scrap"]),
        ("Turbo-M9", [], ["Turbo-M9", "Turbo-M7"], ["nothing_to_scrap"]),
        ("2 Turbo-M9", ["Turbo-M9"], ["Turbo-M9", "Turbo-M7"], ["nothing_to_scrap"]),
        ("Turbo-R10", [], ["Turbo-M9", "Turbo-M7"], ["nothing_to_scrap"]),
    ],
)
def test_t25_which_copy_is_scrapped(line, spare, left, rejected):
    assert scrap_after_race(f"ELIMINATION: {line}", spare) == (dict.fromkeys(left, 1), rejected)


def test_t25_a_copy_that_raced_without_wear_goes_after_a_worn_one():
    stock = ["2 Turbo-W10", "2 Turbo-M10", "2 Turbo-R10"]
    club = Club(team("Ford", stock=stock), driver("A", team="Ford"), driver("B", team="Ford"))
    entries = entry("Ford", [2], driver="A") + entry("Ford", [1], driver="B")
    club.play(orders("Ford", "ELIMINATION: Turbo-M10") + entries, dice={"start/engine/B": [0, 9]})
    assert engines(club) == {"Turbo-M10": 1}


def test_t26_maintenance_is_due_after_race_and_scrapping_and_before_building():
    club = Club(racer("Ford", [*KIT, "2 Turbo-M3", "4 Turbo-R9"], makes="W"), round="1/6")
    played = club.play(orders("Ford", "ELIMINATION: Turbo-M3", "BAU: W 600.000"), entry("Ford"))
    assert played.paid("maintenance") == {"Ford": -(60_000 + 2 * 20_000 + 4 * 2_000)}


def test_t26_there_is_no_maintenance_within_the_year():
    assert Club(racer("Ford"), round="1/5").play().paid("maintenance") == {}


def test_t27_parts_bear_the_listed_level_and_only_whole_ones_are_charged():
    club = Club(team("Ford", development={"R": {"level": 12, "digits": "4444444444"}}))
    played = club.play(orders("Ford", "BAU: R 70.000", "ENTWICKLUNG: R 100.000"))
    assert (club.stock("Ford"), played.paid("building")) == ({"Ford-R12": 3}, {"Ford": -60_000})
    assert club.state.teams["Ford"].development["R"].level == 13


def test_t27_building_needs_a_listed_level():
    played = Club(team("Ford")).play(orders("Ford", "ENTWICKLUNG: W 1.000.000", "BAU: W 600.000"))
    assert played.rejected == [("Ford", "T27", "not_developed")]


def test_t27_kinds_go_in_the_order_w_m_r():
    club = Club(team("Ford", cash=-280_000, makes="WMR"))
    club.play(orders("Ford", "BAU: R 800.000 M 400.000", "BAU: W 600.000"))
    assert club.stock("Ford") == {"Ford-W10": 1, "Ford-M10": 1, "Ford-R10": 1}


def test_t27_new_parts_can_be_delivered_at_once_but_not_raced():
    offer = ["Ford an alle: Biete 1 Ford-R10 ab 1.000"]
    club = Club(racer("Ford", makes="R", deals=offer), team("ATS"))
    played = club.play(
        orders("Ford", "BAU: R 40.000")
        + entry("Ford", parts=["Turbo-W10", "Turbo-M10", "Ford-R10"]),
        orders("ATS", "GESCHAEFT: ATS an Ford: Kaufe 1 zu 1.000"),
    )
    assert (club.stock("ATS"), played.rejected) == (
        {"Ford-R10": 1},
        [("Ford", "T8", "part_not_listed")],
    )


def test_t27_a_team_buys_at_most_10000_parts_in_a_round():
    club = Club(team("Ford", cash=10**9, makes="R"))
    played = club.play(orders("Ford", "BAU: R 150.000.000", "BAU: R 150.000.000"))
    assert (club.stock("Ford"), played.notices) == (
        {"Ford-R10": 10_000},
        [("Ford", "T27", "cut_by_limit")],
    )


def test_t28_the_first_million_gives_level_10_and_no_rolls():
    club = Club(team("Ford"))
    played = club.play(orders("Ford", "ENTWICKLUNG: M 1.500.000", "ENTWICKLUNG: M 100.000"))
    assert club.state.teams["Ford"].development == {"M": Development(10, "2222222222")}
    assert played.paid("development") == {"Ford": -1_000_000}
    assert played.rejected == [("Ford", "T28", "just_developed")]


@pytest.mark.parametrize(
    ("cash", "amount", "rejection"),
    [
        (2_000_000, "999.000", ("T28", "first_payment_too_low")),
        (-101_000, "1.000.000", ("T24", "beyond_credit")),
    ],
)
def test_t28_a_first_payment_is_whole_or_rejected(cash, amount, rejection):
    club = Club(team("Ford", cash=cash))
    assert club.play(orders("Ford", f"ENTWICKLUNG: W {amount}")).rejected == [("Ford", *rejection)]
    assert club.state.teams["Ford"].development == {}


def test_t28_rolls_raise_digits_from_the_left_and_a_5_raises_the_level():
    club = Club(team("Ford", makes="W"))
    played = club.play(
        orders("Ford", "ENTWICKLUNG: W 550.000"), dice={"development/Ford/W": [0, 9, 0, 0, 0]}
    )
    steps = [(step.level, step.digits) for step in played.all(DevelopmentAdvanced)]
    assert steps == [
        (10, "3222222222"),
        (10, "3222222223"),
        (10, "4222222223"),
        (11, "0222222223"),
        (11, "1222222223"),
    ]
    assert played.paid("development") == {"Ford": -500_000}
