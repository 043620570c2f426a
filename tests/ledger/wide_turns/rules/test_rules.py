"""WT1 to WT14 and the examples. Dice are given after `=`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from events.wide_turns.terms import AHEAD, HEADINGS, Profile
from ledger.wide_turns.rules.area import area_of
from projections.wide_turns.state import Piece, State

WALL = "object Wall medium at -1 2 hp 90 hardness 8 immobile"


@pytest.fixture
def street(new_table):
    def start(pieces="", *, shape="1 2", hp="30", cmb=1, speed=30, more="", combat=""):
        table = new_table("wide-turns")
        table(
            f"vehicle Cart {shape} at 0 0 north hp {hp} hardness 5 cmb {cmb} skill 12 "
            f"speed {speed} acceleration 30 {more}; {pieces}; start {combat}"
        )
        return table

    return start


def piece(table, name="Cart"):
    return table.state.pieces[name]


@pytest.mark.parametrize(
    ("options", "dc"),
    [
        ({"speed": 59}, 5),
        ({"speed": 60}, 10),
        ({"speed": 119}, 15),
        ({"speed": 500}, 25),
        ({"combat": "combat"}, 20),
        ({"more": "alchemical", "pieces": "mark Cart short-crew; mark Cart broken-device"}, 35),
        ({"hp": "14 of 30", "speed": 15}, 7),
        ({"hp": "14 of 30", "speed": 30}, 12),
    ],
)
def test_wt1_the_dc(street, options, dc):
    assert f"would be {dc}:" in street(**options)("area Cart left")


def test_wt1_and_example_2_the_check(street):
    table = street(speed=60, combat="combat")
    assert "without turning" in table("turn Cart left = 12")
    assert piece(table).heading == "north"
    assert "for 25 against 25, and turns" in table("turn Cart left = 13")
    assert "needs no check" in street(more="magic")("turn Cart right")
    assert "(WT1)" in street(speed=0).refuses("turn Cart left")


def test_wt2_and_example_1_the_area_is_drawn(street):
    report = street().book.act("area Cart left")
    assert report.data["state"]["area"] == [[-1, 2], [-1, 3], [0, 2], [0, 3]]
    assert (
        "     3  .  [+] [+]  .\n"
        "     2  .  [ ] [ ]  .\n"
        "     1  .   .   ^   .\n"
        "     0  .   .   A   .\n"
    ) in report.text


@given(st.integers(1, 5), st.integers(0, 5), st.sampled_from(HEADINGS), st.booleans())
def test_wt2_the_area_of_any_vehicle_lies_ahead_and_flush_with_the_outer_flank(
    width, longer, heading, left
):
    length = max(2, width + longer)
    profile = Profile("vehicle", "large", width, length, 10, 30)
    cart = Piece("Cart", profile, profile.box(3, -2, heading), heading, 30, 30, "sound", [])
    plan = area_of(State(), cart, "left" if left else "right")
    (ax, ay) = AHEAD[heading]
    (tx, ty) = AHEAD[plan.heading]
    assert (tx, ty) == ((-ay, ax) if left else (ay, -ax))

    def seen_by_the_driver(box):
        return {(x * ax + y * ay, x * tx + y * ty) for x, y in box.squares}

    cart_squares = seen_by_the_driver(cart.box)
    front = max(ahead for ahead, _ in cart_squares)
    flank = min(side for _, side in cart_squares)
    area = {(front + 1 + i, flank + j) for i in range(length) for j in range(length)}
    assert seen_by_the_driver(plan.area) == area
    assert seen_by_the_driver(plan.end) == {s for s in area if s[0] > front + length - width}
    assert plan.end == profile.box(plan.end.x, plan.end.y, plan.heading)


def test_wt3_and_example_1_the_end_position(street):
    table = street()
    table("turn Cart left")
    assert (piece(table).box.squares, piece(table).heading) == ({(0, 3), (-1, 3)}, "west")
    assert "Turns completed: 1. Cart 1" in table("end")


def test_wt4_the_smaller_are_overrun_and_all_others_rammed(street):
    table = street(
        f"{WALL}; creature Man medium at 0 2 cmd 10; creature Ox large at 0 3 cmd 10;"
        "creature Far small at 1 2 cmd 10; object Crate small at -1 3 hp 5 hardness 5"
    )
    table("turn Cart left")
    [plan] = table.last("area.found")
    assert (plan.targets, plan.rammed) == (("Wall", "Man", "Ox", "Crate"), ("Wall", "Ox"))
    table("overrun Man")
    for line in ("ram Crate", "overrun Ox", "rush Wall", "overrun Far", "rush Man"):
        assert "(WT4)" in table.refuses(line)


def test_wt5_one_swift_action_serves_all_bull_rushes(street):
    table = street("creature A small at 0 2 cmd 9; creature B small at 0 3 cmd 9")
    table("turn Cart left noswift")
    assert "(WT5)" in table.refuses("rush A")
    assert table("undo; turn Cart left; rush A; rush B").count("swift action") == 1


@pytest.mark.parametrize(
    ("cmd", "roll", "success"), [(13, 10, True), (13, 9, False), (99, 20, True), (1, 1, False)]
)
def test_wt6_the_manoeuvre_roll(street, cmd, roll, success):
    table = street(f"creature Man medium at 0 2 cmd {cmd}")
    table(f"turn Cart left; overrun Man = {roll}")
    assert [(m.total, m.success) for m in table.last("manoeuvre.rolled")] == [(roll + 3, success)]


@pytest.mark.parametrize(
    ("shape", "dice"),
    [("1 2", 1), ("2 3", 1), ("1 7", 2), ("3 4", 2), ("1 13", 4), ("4 5", 4), ("3 7", 8)],
)
def test_wt7_ramming_damage_goes_by_squares(street, shape, dice):
    table = street(f"creature Giant colossal at 0 {shape.split()[1]} cmd 40", shape=shape)
    table("turn Cart left; ram Giant")
    assert [die.sides for die in table.last("die.rolled")] == [8] * dice


def test_wt8_a_fitted_ram_adds_two_dice(street):
    table = street("creature Man medium at 0 2 cmd 10 hp 30", more="ram")
    table("turn Cart left; overrun Man = 12 4 1 2")
    assert (piece(table, "Man").hp, piece(table, "Man").marks) == (19, ["prone"])


@pytest.mark.parametrize(
    ("target", "more", "why"),
    [
        ("small", "", "sizes smaller"),
        ("medium", "improved", "Improved"),
        ("medium", "", "impaired"),
    ],
)
def test_wt8_who_may_step_aside(street, target, more, why):
    table = street(
        f"creature Man {target} at 0 2 cmd 10 {why if why == 'impaired' else ''}", more=more
    )
    table("turn Cart left")
    assert why in table.refuses("aside Man")
    assert "completes its turn" in street("creature Man medium at 0 2 cmd 9")(
        "turn Cart left; aside Man"
    )


def test_wt9_and_example_4_bull_rush(street):
    table = street("creature Man medium at 0 2 cmd 11")
    told = table("turn Cart left; rush Man hurt = 19 6")
    assert "for 22 against CMD 11" in told
    assert "pushed 15 feet" in told
    assert "takes 6" in told
    assert "takes" not in table("undo; rush Man = 19").partition("pushed")[2]
    told = table("undo; rush Man hurt = 12")
    assert "pushed 5 feet" in told
    assert "Damage" not in told


@pytest.mark.parametrize(
    ("covers", "more", "left"), [("1 1", "", 27), ("1 1", "ram", 30), ("2 1", "ram", 27)]
)
def test_wt10_a_ram_costs_half_less_hardness(street, covers, more, left):
    wall = f"object Wall large at 0 4 hp 8 hardness 8 covers {covers} immobile"
    table = street(wall, shape="2 4", more=more)
    assert "completes its turn" in table("turn Cart right; ram Wall = 8 8")
    assert (piece(table).hp, piece(table, "Wall").condition) == (left, "destroyed")


def test_wt10_a_large_wooden_vehicle_takes_nothing_but_is_stopped(street):
    table = street(WALL)
    assert "sudden stop" in table("turn Cart left; ram Wall = 8")
    assert piece(table).hp == 30


def test_wt11_and_example_3_all_manoeuvres_happen_after_a_wreck(street):
    huge = (f"object {n} gargantuan at {x} 7 hp 50 hardness 0" for n, x in (("O", -4), ("P", 0)))
    small = (f"creature {n} small at {x} 4 cmd 12 hp 20" for x, n in enumerate("ABC", -1))
    table = street(";".join([*huge, *small]), shape="2 4", hp="3 of 60", cmb=2)
    table("turn Cart left = 20; ram O = 7 7; ram P = 8 8")
    assert (piece(table).hp, piece(table).condition) == (-2, "wrecked")
    assert "(WT11)" in table.refuses("rest -2 4")
    table("overrun A = 9; overrun B = 10 3 4; overrun C = 15 3 4")
    hurt = [(piece(table, name).hp, piece(table, name).marks) for name in "ABC"]
    assert hurt == [(20, []), (13, []), (6, ["prone"])]
    assert "comes to rest" in table("rest -2 4")


def test_wt11_modifiers_are_fixed_at_the_start_and_there_is_one_stop(street):
    walls = (f"object {n} small at {x} 4 hp 90 hardness 8 immobile" for x, n in enumerate("VW"))
    pieces = f"{';'.join(walls)}; creature Man small at 0 5 cmd 9; rider Ann Cart 0"
    table = street(pieces, shape="2 4", hp="16 of 30", speed=40)
    told = table("turn Cart left; ram V = 8 8; ram W = 1 1; overrun Man = 2; rest -2 4")
    assert "Cart is broken" in told
    assert "roll 2, for 5" in told
    assert told.count("sudden stop") == told.count("Ann is thrown 20 feet") == 1


def test_wt12_broken_wrecked_and_destroyed(street):
    table = street(speed=60)
    seen = []
    for hp in (15, 14, 0, -1, -2):
        table(f"hp Cart {hp}")
        seen.append((piece(table).condition, piece(table).speed))
    assert seen == [("sound", 60), ("broken", 30), ("wrecked", 0), ("wrecked", 0), ("destroyed", 0)]
    assert "(WT12)" in table.refuses("turn Cart left")


def test_wt13_and_example_5_a_sudden_stop(street):
    table = street(f"{WALL}; rider Ann Cart 5; rider Ben Cart 5", speed=60)
    table("turn Cart left; ram Wall; rest -1 3 wall 5 99 = 1 1 1 1 1 2 15  6 14")
    assert [(t.feet, len(t.rolls), t.damage) for t in table.last("rider.thrown")] == [
        (5, 6, 7),
        (30, 1, 6),
    ]
    assert [save.saved for save in table.last("reflex.rolled")] == [True, False]
    assert piece(table).speed == 0


def test_wt14_the_game_master_picks_a_spot_inside_the_area(street):
    table = street(WALL)
    assert "(WT14)" in table.refuses("rest 0 2")
    table("turn Cart left; ram Wall")
    assert "(WT14)" in table.refuses("rest 0 3 north")
    table("rest 0 2 north")
    assert (piece(table).box.squares, piece(table).heading) == ({(0, 2), (0, 3)}, "north")


def test_wt9_an_immobile_object_is_not_pushed(street):
    table = street("object Fence small at -1 2 hp 50 hardness 2 immobile")
    table("turn Cart left")
    assert "(WT9)" in table.refuses("rush Fence")


def test_the_drawing_follows_what_moved_and_names_what_it_leaves_out(street):
    text = street("creature Man medium at 1 1 cmd 9").book.act("put Man 40 0").text
    assert "   B\n" in text
    assert "beyond the drawing, at least in part: Cart." in text
