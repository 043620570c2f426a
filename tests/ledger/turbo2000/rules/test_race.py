"""T7 to T16, and T42: the race."""

import pytest

from events.turbo2000.race import (
    CarHeldUp,
    CarNotQualified,
    CarOvertook,
    CarQualified,
    CarRetired,
    EntryAccepted,
    RiskChecked,
)
from tests.club import KIT, Club, driver, entry, race, racer, table, team


def two_car_team(stock):
    return Club(team("Ford", stock=stock), driver("A", team="Ford"), driver("B", team="Ford"))


def test_t7_the_calendar_starts_over_within_each_year():
    club = Club(
        race(name="One"), race(name="Two"), race(name="Three"), race(name="Four"), round="1/4"
    )
    names = []
    for _ in range(4):
        names.append(club.state.race.name)
        club.play()
    assert names == ["Four", "One", "Two", "One"]


def test_t7_the_gm_can_announce_another_race():
    club = Club(race(name="Usual"))
    club.play(master=table("[race]", name="Night", sections=9))
    assert (club.state.race.name, club.state.race.sections) == ("Night", 9)
    assert club.play(master=table("[race]", sections=10)).rejected == [
        (None, "T7", "too_many_sections")
    ]
    assert club.state.race.name == "Usual"


def test_t7_a_feature_adds_to_the_risk_number_in_its_section():
    club = Club(racer("A"), race(2, feature=[{"section": 2, "risk": 3}]))
    dice = {"section/1/risk/A": [4], "section/2/risk/A": [4, 5]}
    checks = club.play(entry("A", [0, 10, 10]), dice=dice).all(RiskChecked)
    assert [(check.risk, check.effect) for check in checks] == [(2, None), (2, None), (5, "Box")]


def test_t7_a_feature_gives_its_section_other_overtaking_costs():
    club = Club(
        racer("A"), racer("B"), race(2, overtaking=[2], feature=[{"section": 1, "overtaking": []}])
    )
    played = club.play(entry("A", [2, 10, 10]), entry("B", [1, 50, 20]))
    assert played.finishers == [("B", 28), ("A", 20)]


@pytest.mark.parametrize(
    ("sheet", "reason"),
    [
        (entry("Ford", parts=["Turbo-W9", "Turbo-M10", "Turbo-R10"]), "part_not_listed"),
        (entry("Ford", parts=["Turbo-M10", "Turbo-M10", "Turbo-R10"]), "wrong_kind"),
        (entry("Ford", driver="ATS"), "not_own_driver"),
        (entry("Ford", driver="Nobody"), "unknown_driver"),
        (entry("Ford", d=0), "bad_boost"),
        (entry("Ford", d=10), "bad_boost"),
        (entry("Ford", e=0), "bad_daring"),
        (entry("Ford", e=10), "bad_daring"),
        (entry("Ford", d=""), "bad_field_M"),
        (entry("Ford").replace("R: Turbo-R10", ""), "entry_incomplete"),
    ],
)
def test_t8_a_faulty_entry_is_rejected_whole(sheet, reason):
    club = Club(racer("Ford"), racer("ATS"))
    played = club.play(sheet)
    assert played.rejected == [("Ford", "T8", reason)]
    assert club.stock("Ford") == dict.fromkeys(KIT, 1)


def test_t8_the_earlier_entry_has_the_part_or_the_driver():
    club = two_car_team(["Turbo-W10", "2 Turbo-M10", "2 Turbo-R10"])
    played = club.play(
        entry("Ford", driver="B") + entry("Ford", driver="A") + entry("Ford", driver="B")
    )
    assert [car.driver for car in played.all(EntryAccepted)] == ["B"]
    assert [reason for _, _, reason in played.rejected] == ["part_in_use", "driver_in_use"]


def test_t8_a_rejected_entry_holds_nothing():
    played = two_car_team(KIT).play(entry("Ford", driver="A", d=0) + entry("Ford", driver="A"))
    assert played.finishers == [("A", 0)]


def test_t8_a_team_may_enter_several_cars():
    club = two_car_team(["2 Turbo-W10", "2 Turbo-M10", "2 Turbo-R10"])
    played = club.play(entry("Ford", [2, 9], driver="A") + entry("Ford", [1, 5], driver="B"))
    assert played.finishers == [("A", 9), ("B", 5)]


def test_t8_a_wrong_rating_only_draws_a_notice():
    played = Club(racer("Ford", rating=9)).play(entry("Ford", driver="Ford-F12"))
    assert played.notices == [("Ford", "T8", "wrong_rating")]
    assert played.first(EntryAccepted).performance == 10 * 11 * 10 * 10 // 100


def test_t9_performance_points_are_rounded_down():
    parts = ["X-W7", "X-M10", "X-R10"]
    played = Club(racer("A", parts, 9)).play(entry("A", [1], parts, d=1, e=4))
    assert played.first(EntryAccepted).performance == 100


@pytest.mark.parametrize(
    ("points", "spread", "notice"),
    [
        ([21, 50], (21, 50, 0), None),
        ([21, 50, 60], (21, 50, 50), "points_cut"),
        ([100, 50, 60], (100, 21, 0), "points_cut"),
        ([200, 1, 1], (121, 0, 0), "points_cut"),
        ([21, 50, 50, 40], (21, 50, 50), "no_such_section"),
    ],
)
def test_t9_blanks_excess_and_sections_that_the_race_lacks(points, spread, notice):
    played = Club(racer("A"), race(2)).play(entry("A", points))
    assert played.first(EntryAccepted).points == spread
    assert played.notices == ([("A", "T9", notice)] if notice else [])


def test_t9_the_computed_figure_counts():
    played = Club(racer("A")).play(entry("A", [0, 121], extra=["LEISTUNGSPUNKTE: 100"]))
    assert (played.finishers, played.notices) == ([("A", 121)], [("A", "T9", "wrong_performance")])


def test_t9_an_unreadable_line_of_points_is_blank():
    played = Club(racer("A"), race(2)).play(entry("A", [0, "viele", 7]))
    assert (played.finishers, played.rejected) == ([("A", 7)], [("A", "T9", "bad_points")])


@pytest.mark.parametrize(
    ("parts", "rating", "risk"),
    [("X-W4 X-M10 X-R5", 5, 3 + 3), ("X-W4 X-M5 X-R19", 5, 3 + 4), ("X-W4 X-M5 X-R5", 17, 3 + 5)],
)
def test_t10_the_risk_number_takes_the_largest_of_three(parts, rating, risk):
    played = Club(racer("A", parts.split(), rating)).play(entry("A", [], parts.split(), d=2, e=3))
    assert played.first(EntryAccepted).risk == risk


def test_t10_risk_and_points_stay_whatever_wears():
    played = Club(racer("A")).play(entry("A", [0, 121]), dice={"qualifying/risk/A": [0] * 8 + [9]})
    assert [check.risk for check in played.all(RiskChecked)] == [2, 2]
    assert played.finishers == [("A", 121)]


def test_t11_each_face_below_the_boost_wears_the_engine():
    club = Club(racer("A"))
    played = club.play(entry("A", d=4), dice={"qualifying/engine/A": [3, 0, 4, 0]})
    assert played.faces("qualifying/engine/A") == [3, 0, 4]
    assert "Turbo-M8" in club.stock("A")


@pytest.mark.parametrize(
    ("count", "effect", "distance", "left", "rating"),
    [
        (0, None, 13, "W9 M10", 10),
        (1, "Box", 11, "W9 M10", 10),
        (2, "M", 13, "W9 M9", 10),
        (3, "Dreher", 0, "W9 M10", 10),
        (4, "Reifenschaden", None, "W9 M10", 10),
        (5, "W", 13, "W8 M10", 10),
        (6, "MMM", 13, "W9 M7", 10),
        (7, "Motorschaden", None, "W9", 10),
        (8, "WWW", 13, "W6 M10", 10),
        (9, "Wagenschaden", None, "M10", 10),
        (10, "Totalschaden", None, "", 10),
        (11, "Unfall", None, "", 9),
    ],
)
def test_t12_the_risk_table(count, effect, distance, left, rating):
    club = Club(racer("A"))
    played = club.play(entry("A", [0, 13]), dice={"section/1/risk/A": [1] * count + [2]})
    assert played.all(RiskChecked)[-1].effect == effect
    assert played.finishers == ([] if distance is None else [("A", distance)])
    assert club.stock("A") == {f"Turbo-{part}": 1 for part in left.split()}
    assert club.rating("A") == rating


def test_t12_rolling_stops_at_the_eleventh_face():
    played = Club(racer("A")).play(entry("A", e=9), calm=False)
    assert len(played.faces("qualifying/risk/A")) == 11


def test_t13_the_grid_fills_by_points_after_the_risk_check():
    club = Club(racer("A"), racer("B"), racer("C"), race(grid=2))
    played = club.play(
        entry("A", [30]), entry("B", [25]), entry("C", [26]), dice={"qualifying/risk/A": [0, 9]}
    )
    assert [(car.driver, car.points) for car in played.all(CarQualified)] == [("C", 26), ("B", 25)]
    assert [(car.driver, car.points) for car in played.all(CarNotQualified)] == [("A", 24)]


def test_t13_a_dead_engine_still_takes_the_risk_check():
    parts = ["X-W10", "X-M1", "X-R10"]
    club = Club(racer("A", parts))
    dice = {"qualifying/engine/A": [0, 9], "qualifying/risk/A": [0] * 5 + [9]}
    played = club.play(entry("A", [9], parts), dice=dice)
    assert (played.first(CarRetired).section, played.all(CarQualified)) == (0, [])
    assert club.stock("A") == {"X-W9": 1}


def test_t13_ties_go_by_lot():
    club = Club(racer("A"), racer("B"), race(grid=1))
    played = club.play(
        entry("A", [5]), entry("B", [5]), dice={"lot/grid/A": [3], "lot/grid/B": [4]}
    )
    assert played.finishers == [("B", 0)]


def test_t14_only_the_grid_pays_for_the_start():
    club = Club(racer("A"), racer("B"), race(grid=1))
    club.play(
        entry("A", [2]), entry("B", [1]), dice={"start/engine/A": [0, 9], "start/engine/B": [0, 9]}
    )
    assert club.stock("A") == {"Turbo-W9": 1, "Turbo-M9": 1}
    assert club.stock("B") == {"Turbo-W10": 1, "Turbo-M10": 1}


def test_t14_a_car_that_the_start_destroys_takes_the_first_risk_check():
    parts = ["X-W1", "X-M2", "X-R2"]
    club = Club(racer("A", parts, 2))
    played = club.play(entry("A", [], parts), dice={"section/1/risk/A": [0, 0, 9]})
    assert (played.first(CarRetired).section, played.first(CarRetired).broken) == (1, ("W",))
    assert club.stock("A") == {"X-M1": 1}


@pytest.mark.parametrize(
    ("points", "order"),
    [
        (9, [("A", 20), ("B", 10), ("C", 9)]),
        (11, [("A", 20), ("B", 10), ("C", 10)]),
        (12, [("A", 20), ("C", 10), ("B", 10)]),
        (15, [("A", 20), ("C", 13), ("B", 10)]),
        (25, [("A", 20), ("C", 20), ("B", 10)]),
        (26, [("C", 20), ("A", 20), ("B", 10)]),
        (30, [("C", 24), ("A", 20), ("B", 10)]),
    ],
)
def test_t15_moving_and_overtaking(points, order):
    club = Club(racer("A"), racer("B"), racer("C"), race(overtaking=[2, 4]))
    played = club.play(entry("A", [3, 20]), entry("B", [2, 10]), entry("C", [1, points]))
    assert played.finishers == order


def test_t15_the_list_of_costs_runs_out_and_starts_afresh():
    club = Club(racer("A"), racer("B"), racer("C"), race(2, overtaking=[2]))
    played = club.play(entry("A", [3, 20, 1]), entry("B", [2, 10, 1]), entry("C", [1, 60, 10]))
    held_up = played.first(CarHeldUp)
    assert (held_up.rival, held_up.cost, held_up.points_lost) == ("A", None, 38)
    assert [(car.section, car.rival, car.cost) for car in played.all(CarOvertook)] == [
        (1, "B", 2),
        (2, "A", 2),
    ]
    assert played.finishers == [("C", 28), ("A", 21), ("B", 11)]


def test_t15_a_retired_car_is_in_nobodys_way():
    club = Club(racer("A"), racer("B"))
    played = club.play(
        entry("A", [2, 5]), entry("B", [1, 9]), dice={"section/1/risk/A": [0] * 4 + [9]}
    )
    assert played.finishers == [("B", 9)]


def test_t16_tyres_are_used_up_qualified_or_not():
    stock = ["Turbo-W10", "Turbo-M10", "3 Turbo-R10"]
    club = Club(racer("A", stock), racer("B", stock), race(grid=1))
    club.play(entry("A", [2]), entry("B", [1]))
    assert club.stock("A")["Turbo-R10"] == club.stock("B")["Turbo-R10"] == 2


@pytest.mark.parametrize("promise", ["next_year", "bid"])
def test_t16_a_driver_at_0_leaves_unpaid_and_his_contracts_lapse(promise):
    terms = {promise: {"team": "ATS", "salary": 50_000}}
    club = Club(team("Ford", stock=KIT), team("ATS"), driver("Old", 1, "Ford", **terms))
    played = club.play(entry("Ford", driver="Old"), dice={"qualifying/risk/Old": [0] * 11})
    assert "Old" not in club.state.drivers
    assert played.paid("salary") == {}
    assert club.state.drivers_by_team(2) == {"Ford": [], "ATS": []}


def test_t42_the_1996_formula_strikes_the_largest_factor():
    parts = ["X-W7", "X-M10", "X-R9"]
    club = Club(racer("A", parts, 9), performance="1996")
    accepted = club.play(entry("A", [], parts, d=5, e=4)).first(EntryAccepted)
    assert (accepted.performance, accepted.rule) == (7 * 9 * 13 // 10, "T42")
