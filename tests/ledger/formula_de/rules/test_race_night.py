"""FD1 to FD22, at the table. Dice are given after `=`."""

import pytest

from ledger.formula_de.rules.dice import GEAR_DICE

DRY = "= 7"
RAIN = "= 1"
TOP = {1: 2, 2: 4, 3: 8, 4: 12, 5: 19, 6: 29}


@pytest.fixture
def race(new_table):
    def start(gear=1, *, weather=DRY, cars="A", before="", tyres="hard", rules="least_cars = 1"):
        """All cars have shifted up to `gear`, one after another, and it is still the last turn."""
        drivers = (f'[[driver]]\nname = "{n}"\nxp = 20\nrank = {ord(n)}\n' for n in "ABC")
        table = new_table("formula-de", f"[rules]\n{rules}\n{''.join(drivers)}")
        table(f"race {' '.join(cars)}; {before}; weather rain 1-4 sun 11-20 {weather}")
        table(f"tyres A {tyres}")
        for now in range(1, gear + 1):
            for car in reversed(cars):
                start_roll = "10 " if now == 1 else ""
                table(f"{car} {now} = {start_roll}{TOP[now]}")
        return table

    return start


def car(table, name="A"):
    return table.state.race.cars[name]


def wear(table, *parts, name="A"):
    return tuple(car(table, name).wear[part] for part in parts)


def spaces(table):
    return table.state.race.turn.spaces


def test_fd1_the_gear_dice_and_the_start(race):
    assert [list(die.faces) for die in GEAR_DICE.values()] == [
        [1, 2],
        [2, 3, 3, 4, 4, 4],
        [4, 5, 6, 6, 7, 7, 8, 8],
        *([*range(low, high + 1)] for low, high in ((7, 12), (11, 20), (21, 30))),
    ]
    table = race(0, cars="AB")
    assert "gear 1. (FD1)" in table.refuses("A 2")
    assert "stalls" in table("A 1 = 1")
    assert "moves 4" in table("B 1 = 20")
    assert "shows 2 to 4, not 5" in table.refuses("B 2 = 5")
    assert "moves 2" in table("A 1 = 2")


@pytest.mark.parametrize(
    ("gear", "left"), [(5, (3, 3, 3)), (4, (2, 3, 3)), (3, (2, 2, 3)), (2, (2, 2, 2))]
)
def test_fd2_shifting_down_costs_more_with_each_gear(race, gear, left):
    table = race(6)
    assert "(FD2)" in table.refuses("A 1")
    table(f"A {gear} = {TOP[gear]}")
    assert wear(table, "gearbox", "brakes", "engine") == left


def test_fd2_a_shift_that_cannot_be_paid_for_is_illegal(race):
    table = race(5, before="build A 8 3 1 3 3 2")
    table("A 3")
    assert "(FD2)" in table.refuses("A 5")
    assert "needs gearbox 1, and A has 0. (FD2)" in table.refuses("A 1")


@pytest.mark.parametrize(
    ("line", "left", "status"),
    [
        ("brake 2", (1, 6), "racing"),
        ("block 3", (0, 6), "racing"),
        ("block 4", (0, 5), "racing"),
        ("block 6", (0, 3), "racing"),
        ("block 7", (3, 6), "wrecked"),
    ],
)
def test_fd3_braking_and_being_blocked(race, line, left, status):
    table = race(4)
    assert "(FD3)" in table.refuses("brake 4")
    table(line)
    assert (wear(table, "brakes", "tyres"), car(table).status) == (left, status)
    assert spaces(table) == 12 - int(line[-1])


def test_fd4_overshooting_wears_spins_and_eliminates(race):
    table = race(4)
    assert "spins" in table("over 2; over 4")
    assert "(FD4)" in table.refuses("A 2")
    assert "spins" in table("A 1 = 2; over 1")
    assert (wear(table, "tyres"), car(table).status) == ((0,), "racing")
    assert "A is out: no tyres" in table("A 1 = 2; over 2")
    assert "too few stops" in race(4)("over 1 short 2")


@pytest.mark.parametrize(
    ("tyres", "weather", "left"),
    [("hard", DRY, 4), ("soft", DRY, 2), ("wet", DRY, 2), ("soft", RAIN, 4), ("wet", RAIN, 4)],
)
def test_fd5_soft_and_wet_tyres_pay_double_when_it_is_dry(race, tyres, weather, left):
    table = race(3, tyres=tyres, weather=weather)
    table("over 2")
    assert wear(table, "tyres") == (left,)


def test_fd5_soft_tyres_gain_a_space_in_their_first_lap(race):
    table = race(3, tyres="soft")
    assert "moves 9 in all" in table("soft")
    assert "(FD5)" in table.refuses("soft")
    table("lap; A 3")
    for refusing in (table, race(3), race(3, tyres="soft", weather=RAIN)):
        assert "(FD5)" in refusing.refuses("soft")


def test_fd6_slipstream(race):
    assert "(FD6)" in race(3, cars="AB").refuses("slip B")
    table = race(4, cars="AB")
    table("slip B corner")
    assert (spaces(table), wear(table, "brakes")) == (15, (2,))
    table("B 5 = 11; A 4")
    assert "(FD6)" in table.refuses("slip B")


def test_fd8_cars_then_weather_then_tyres_then_two_laps(new_table):
    table = new_table("formula-de", "[rules]\nleast_cars = 1")
    table("join A; race A")
    assert list(car(table).wear.values()) == [6, 3, 3, 3, 3, 2]
    assert "20 wear points, not 21" in table.refuses("build A 7 3 3 3 3 2")
    assert "at least 1" in table.refuses("build A 8 3 3 3 3 0")
    assert "(FD8)" in table.refuses("tyres A soft")
    table("weather rain 1-4 sun 9-20")
    assert "(FD8)" in table.refuses("build A 6 3 3 3 3 2")
    assert "finishes in place 1" in table("A 1 = 5 1; lap; A 1; lap")


def test_fd9_one_check_at_the_end_of_a_round_with_a_top_roll(race):
    table = race(4, cars="AB")
    table("A 5 = 20 9; B 5 = 20 9")
    assert "(FD9)" in table.refuses("A 5")
    table("next = 1")
    assert len(table.last("weather.checked")) == 1
    assert "Weather" not in table("A 6 = 30 9; finish; B 5 = 11; next")


def test_fd9_the_bands_must_fit_a_d20(new_table):
    table = new_table("formula-de")
    table("join A; race A")
    for bands in ("rain 1-9 sun 9-20", "rain 1-4 sun 9-21", "rain 4-1 sun 9-20"):
        assert "(FD9)" in table.refuses(f"weather {bands}")


@pytest.mark.parametrize(
    ("rolls", "sky", "wet", "locked"),
    [
        ((7,), "changeable", False, False),
        ((20,), "sun", False, False),
        ((20, 20), "sun", False, True),
        ((20, 7), "changeable", False, False),
        ((20, 1), "changeable", False, False),
        ((1, 7), "changeable", True, False),
        ((1, 7, 7), "changeable", True, False),
        ((1, 20, 20), "sun", False, False),
        ((1,), "rain", True, False),
        ((1, 20), "changeable", True, False),
        ((1, 20, 1), "rain", True, False),
        ((1, 20, 1, 1), "rain", True, True),
    ],
)
def test_fd10_and_example_3_the_weather_changes_by_steps(race, rolls, sky, wet, locked):
    table = race(4, weather=f"= {rolls[0]}")
    for roll in rolls[1:]:
        table(f"A 5 = 20 9; next = {roll}")
    now = table.state.race
    assert (now.sky, now.wet, now.locked) == (sky, wet, locked)
    assert ("weather check" in table("A 5 = 20 9")) != locked


@pytest.mark.parametrize(
    ("weather", "roll", "left"), [(DRY, 4, 2), (DRY, 5, 3), (RAIN, 3, 2), (RAIN, 4, 3)]
)
def test_fd11_only_the_driver_who_rolled_the_top_checks_his_engine(race, weather, roll, left):
    table = race(5, weather=weather, cars="AB")
    table(f"A 6 = 30 {roll}")
    assert wear(table, "engine") + wear(table, "engine", name="B") == (left, 3)


@pytest.mark.parametrize(
    ("weather", "stops", "limit"),
    [(DRY, "", 1), (RAIN, "", 2), (DRY, "2", 3), (RAIN, "2", 4), (DRY, "3 1", 2)],
)
def test_fd12_and_example_3_both_cars_check_once(race, weather, stops, limit):
    table = race(2, cars="AB", weather=weather)
    table(f"hit B {stops} = {limit} {limit + 1}")
    assert wear(table, "body") + wear(table, "body", name="B") == (2, 3)
    assert "(FD12)" in table.refuses("hit B")


@pytest.mark.parametrize(("weather", "limit"), [(DRY, 4), (RAIN, 5)])
def test_fd13_debris(race, weather, limit):
    table = race(3, weather=weather)
    table(f"debris = {limit}; debris = {limit + 1}")
    assert wear(table, "suspension") == (1,)


def test_example_3_changeable_and_wet(race):
    table = race(4, weather=RAIN)
    table("A 5 = 20 9; next = 20")
    told = table("A 5 = 20 4; debris = 5")
    assert "engine check with 4 (damage up to 4)" in told
    assert "suspension check with 5 (damage up to 5)" in told


@pytest.mark.parametrize(("tyres", "skids"), [("hard", (1, 2, 3)), ("wet", (0, 0, 1))])
def test_fd14_slow_gears_skid_less_and_need_no_suspension_check(race, tyres, skids):
    for gear, skid in enumerate(skids, 1):
        table = race(gear, weather=RAIN, tyres=tyres)
        assert f"gains {skid}" in table("skid") if skid else "(FD14)" in table.refuses("skid")
        assert ("needs no suspension check" in table("debris")) == (gear < 3)
    assert "(FD14)" in race(3).refuses("skid")


def test_fd15_redlining_is_no_top_roll_and_keeps_the_last_engine_point(race):
    table = race(5)
    assert "check" not in table("red")
    assert (spaces(table), wear(table, "engine")) == (20, (2,))
    assert "(FD15)" in table.refuses("red")
    table("A 4; red; A 4")
    assert "needs engine 2, and A has 1. (FD15)" in table.refuses("red")


def test_fd16_the_pit_lane_has_a_limit_and_no_obstacles(race):
    assert "(FD16)" in race(5).refuses("lane")
    table = race(4, cars="AB")
    table("lane")
    for line in ("block 2", "hit B", "A 5"):
        assert "(FD16)" in table.refuses(line)
    assert "gear 5" in table("track; A 5 = 11")


def test_fd17_and_example_1_new_tyres_leave_3_to_move_or_to_bank(race):
    table = race(3)
    assert "with 8 RP" in table("over 4; A 4 = 11; pit 3")
    assert "tyres now 6 (wet). RP left: 3" in table("buy tyres wet")
    assert "gear 4, and moves 3" in table("out")
    assert "with 3 RP banked" in table("undo; fix A = 7")


def test_fd17_the_bank_is_small_is_spent_first_and_moves_no_car(race):
    table = race(4)
    assert "4 RP banked. Lost: 4" in table("brake 2; pit 2; fix A = 7")
    assert "RP left: 6." in table("buy brakes")
    assert "(FD17)" in table.refuses("buy engine")
    table("buy brakes")
    assert "(FD17)" in table.refuses("buy brakes")
    assert "0 RP banked. Lost: 1" in table("wait A")
    assert "(FD17)" in table.refuses("out")


def test_fd17_and_fd19_the_guessed_dice_are_settings(race):
    rules = 'least_cars = 1\npit_die = "d6"\nwreck_die = "gear2"'
    table = race(4, rules=rules)
    assert "rolls 1 RP" in table("pit 12; fix A = 1")
    table("out; over 1 short 2")
    assert "shows 2 to 4" in table.refuses("fix A = 20")


def test_fd18_tyre_loss_stops_where_the_car_halts_and_checks_go_on(race):
    table = race(4, cars="AB")
    table("over 11")
    assert (wear(table, "tyres"), car(table).debt) == ((-1,), 20)
    assert "(FD13)" in table.refuses("debris")
    assert "A fails the collision check" in table("hit B = 1 9")


def test_fd19_and_example_4_recovery(race):
    table = race(1, cars="ABC", before="build A 8 3 3 1 3 2")
    table("hit B = 1 9; hit C = 1 9; retire B; retire C")
    assert (wear(table, "body"), car(table).debt) == ((-1,), 40)
    debts = [(table(f"fix A = {roll}"), car(table).debt) for roll in (12, 19, 15)]
    assert [debt for _, debt in debts] == [28, 9, 0]
    assert "Wasted: 6" in debts[-1][0]
    assert "(FD4)" in table.refuses("A 2")
    assert "Round 5 begins" in table("A 1")
    assert wear(table, "body") == (1,)


def test_fd19_rolling_begins_a_round_later(race):
    table = race(2, cars="AB")
    table("A 3; over 1 short 2")
    assert "(FD8)" in table.refuses("fix A")
    assert "owes 15" in table("B 2; fix A = 5")


def test_fd20_a_reroll_costs_5_and_a_redo_10(race):
    table = race(4, cars="AB")
    table("B 5 = 11; A 5 = 20 1")
    assert "passes" in table("reroll = 9")
    assert "moves 12" in table("reroll gear = 12")
    assert not table.state.race.track.weather_due
    table("red; redo")
    assert (wear(table, "engine"), car(table).gear, table.state.drivers["A"].xp) == ((3,), 4, 0)
    table("A 3")
    assert "costs 5 XP, and A has 0. (FD20)" in table.refuses("reroll")
    assert "(FD20)" in table.refuses("reroll B")


def test_fd20_the_car_that_was_hit_may_reroll_and_be_reprieved(race):
    table = race(1, cars="AB", before="build B 8 3 3 1 3 2")
    assert "B is out" in table("hit B = 9 1")
    assert "B is not out after all" in table("reroll B = 9")


def test_fd21_npcs_roll_the_last_gear_and_stop_in_corners(race):
    table = race(1, rules="least_cars = 2")
    assert "rolls 2 in gear 1" in table("npc = 2")
    assert "rolls 1 in gear 1" in table("npc = 1")
    assert "rolls 4 in gear 2, and moves 3" in table("A 2; A 2; npc 3 = 4")
    assert "(FD21)" in table.refuses("debris")
    table("hit A = 1")
    assert [check.car for check in table.last("check.rolled")] == ["A"]


def test_fd22_the_help_tells_an_npcs_lane(race):
    words = " ".join(race(0).book.act("help npc").text.split())
    assert "(FD22): on a straight" in words
    assert "In a corner" in words


def test_fd23_the_finish_flows_into_the_league(race):
    table = race(1, cars="ABC", rules="least_cars = 4")
    table("npc; finish NPC1; finish B; retire C")
    assert "(FD23)" in table.refuses("end")
    table("end C")
    rows = table.book.standings().data["standings"]
    assert [(row["driver"], row["net"], row["xp"]) for row in rows] == [
        ("B", 2, 22),
        ("C", 3, 21),
        ("A", 4, 21),
    ]


def test_fd20_what_was_said_of_other_cars_outlasts_a_reroll(race):
    table = race(2, cars="ABC")
    table("lap B; retire C; reroll gear; finish B; redo")
    assert [(car(table, name).status, car(table, name).lap) for name in "BC"] == [
        ("finished", 2),
        ("retired", 1),
    ]


def test_fd8_nobody_crosses_the_line_twice_in_a_round(race):
    table = race(2)
    table("lap")
    assert "(FD8)" in table.refuses("lap")


def test_fd20_a_reroll_lifts_no_part_above_its_built_value(race):
    table = race(3)
    table("debris = 1; pit 3; buy suspension; reroll = 20")
    assert wear(table, "suspension") == (2,)


def test_fd20_a_passed_check_is_rerolled_only_by_name(race):
    assert "moves 3" in race(2, cars="AB")("hit B = 9 1; reroll = 3")


def test_fd5_new_tyres_stay_fresh_for_the_lap_that_begins_at_the_pit(race):
    assert "by soft tyres" in race(4)("pit 1; buy tyres soft; out; track; lap; A 4; soft")


def test_fd18_a_wreck_may_have_crossed_the_line_but_does_not_finish(race):
    table = race(4)
    table("over 1 short 2")
    assert "(FD8)" in table.refuses("finish")
    assert "begins lap 2" in table("lap")
