"""AS1 to AS12 and the examples. With two players, A has the odd cars and B the even ones."""

import pytest

from events.autoscooter import Go, Order, OrderShown
from events.autoscooter.board import CARS, HEXES, neighbour, numbers_left
from ledger.autoscooter.rules.driving import MANOEUVRES
from ledger.tabletop.batch import ActionBatch
from projections.autoscooter.state import FOLD, Car
from tests.histories import writer_of


@pytest.fixture
def ride(new_table):
    def play(cars, *orders, chips=(10, 10)):
        """One round from any position, given as each car's hex, heading and speed."""
        table = new_table("autoscooter")
        table("start A B")
        state = table.state
        state.chips = dict(zip("AB", chips, strict=True))
        state.cars = {n: Car(h, to, "BA"[n % 2], speed) for n, (h, to, speed) in cars.items()}
        with writer_of(table.folder) as writer:
            return ActionBatch(writer, state).play([*(Order(*order) for order in orders), Go()])

    return play


def first_collision(ride, rammer, target, car=2, **options):
    """Car 1 drives east into another, which would move after it. Gives how things then stand."""
    cars = {1: ("D1", "e", rammer), car: ("D2", *target)}
    step = ride(cars, (1, 1, str(rammer)), **options)
    state = step.before
    for event in step.events:
        if type(event) is OrderShown and event.car == car:
            break
        FOLD.recorders.get(type(event), lambda *_: None)(state, event)
    return (*state.chips.values(), state.box), [(c.heading, c.speed) for c in state.cars.values()]


@pytest.mark.parametrize(
    ("players", "cars", "chips"),
    [(2, 4, 20), (3, 2, 20), (4, 2, 20), (5, 1, 15), (6, 1, 12), (7, 1, 10), (8, 1, 10)],
)
def test_as1_cars_and_chips_go_by_the_number_of_players(new_table, players, cars, chips):
    table = new_table("autoscooter")
    table(f"start {' '.join('ABCDEFGH'[:players])}")
    assert {(len(seat.cars), seat.chips) for seat in table.last("player.seated")} == {(cars, chips)}
    assert {car.speed for car in table.state.cars.values()} == {0}


def test_as1_the_board_the_start_and_unowned_cars(new_table):
    assert [sum(name[0] == row for name in HEXES) for row in "ABCDEFG"] == [5, 6, 5, 6, 5, 6, 5]
    around = [neighbour("D3", to) for to in ("ne", "e", "se", "sw", "w", "nw")]
    assert around == ["C3", "D4", "E3", "E2", "D2", "C2"]
    table = new_table("autoscooter", "[rules]\ncars_of_two = 3")
    table("place 1 a3 w")
    assert "Two cars start on A3: 1, 7. (AS1)" in table.refuses("start A B")
    table("place 1 a4 w; start A B")
    assert "(AS1)" in table.refuses("order 7 7 1")
    assert "hits the barrier" in table("order 1 1 1; go")


def test_as2_numbers_snake_and_the_lowest_moves_first(new_table):
    assert sorted(n for car in CARS for n in numbers_left(car, [])) == list(range(1, 89))
    assert numbers_left(3, [])[:4] == [3, 14, 19, 30]
    table = new_table("autoscooter")
    table("start A B C D E")
    assert "(AS2)" in table.refuses("order 1 2 1")
    table("order 1 16 1; order 2 2 1; order 3 19 1; order 4 13 1; order 5 5 1")
    assert [shown.car for shown in table.last("order.shown")] == [2, 5, 4, 1, 3]


def test_as2_orders_stay_secret_until_all_are_in(new_table):
    table = new_table("autoscooter")
    table("start A B C D E; order 1 16 1ll; order 1 17 1rr; order 2 2 1; undo")
    shown = table.book.act("show")
    assert shown.data["missing_orders"] == ["2", "3", "4", "5"]
    assert "1rr" not in shown.text + shown.json()
    assert not any(b"1rr" in path.read_bytes() for path in (table.folder / "log").glob("*.jsonl"))
    assert "No. 17: car 1 (A) drives 1rr" in table("go")


@pytest.mark.parametrize(
    ("manoeuvre", "end"),
    [
        ("1", ("D3", "e")),
        ("1ll", ("D3", "nw")),
        ("1r", ("D3", "se")),
        ("2ls", ("C3", "ne")),
        ("2sr", ("D4", "se")),
        ("2rl", ("E3", "e")),
        ("3", ("D5", "e")),
    ],
)
def test_as3_manoeuvres(ride, manoeuvre, end):
    assert len(MANOEUVRES) == 15
    car = ride({1: ("D2", "e", 2)}, (1, 1, manoeuvre)).after.cars[1]
    assert (car.hex, car.heading, car.speed) == (*end, int(manoeuvre[0]))


@pytest.mark.parametrize(
    ("start", "manoeuvre", "heading"),
    [("D6", "1ll", "nw"), ("D6", "2rl", "se"), ("D5", "2sl", "e")],
)
def test_as3_only_a_car_blocked_on_its_first_step_still_turns(ride, start, manoeuvre, heading):
    car = ride({1: (start, "e", 1)}, (1, 1, manoeuvre)).after.cars[1]
    assert (car.hex, car.heading) == ("D6", heading)


def test_as4_an_illegal_manoeuvre_goes_straight_and_is_judged_when_the_car_moves(ride):
    for manoeuvre in ("3", "faulty"):
        car = ride({1: ("D1", "e", 1)}, (1, 1, manoeuvre)).after.cars[1]
        assert (car.hex, car.speed, car.used) == ("D2", 1, [1])
    cars = {1: ("D1", "e", 2), 2: ("D2", "w", 2)}
    assert ride(cars, (1, 1, "2"), (2, 2, "2ll")).after.cars[2].heading == "w"
    assert ride(cars, (1, 1, "2"), (2, 2, "1ll")).after.cars[2].heading == "se"


def test_as4_and_example_5_a_missing_order_takes_the_highest_number(new_table):
    table = new_table("autoscooter")
    table("place 3 D2 e; start A B C; order 3 3 1r; go")
    assert "takes its highest" in table("order 3 3 1ll")
    assert "No. 83: car 3 (C) drives 1ll" in table("go")
    table("order 3 14 2ls; go")
    assert "No. 78: car 3 (C) has no order, and keeps straight on at speed 2" in table("go")


def test_as5_a_car_ends_before_the_obstacle_and_rams_at_its_new_speed(ride):
    after = ride({1: ("D1", "e", 2), 2: ("D4", "e", 0)}, (1, 1, "3")).after
    assert (after.cars[1].hex, after.chips) == ("D3", {"A": 13, "B": 7})


@pytest.mark.parametrize(
    ("rammer", "target", "chips", "cars"),
    [
        (1, ("w", 3), (8, 12, 0), [("e", 0), ("w", 0)]),
        (3, ("w", 1), (12, 8, 0), [("e", 0), ("w", 0)]),
        (2, ("w", 2), (10, 10, 0), [("e", 0), ("w", 0)]),
        (2, ("w", 0), (12, 8, 0), [("e", 0), ("w", 0)]),
        (2, ("sw", 3), (15, 5, 0), [("e", 2), ("se", 3)]),
        (3, ("e", 1), (13, 7, 0), [("e", 3), ("e", 1)]),
        (3, ("e", 0), (13, 7, 0), [("e", 0), ("e", 0)]),
        (3, ("ne", 0), (13, 7, 0), [("e", 0), ("ne", 0)]),
    ],
)
def test_as6_and_examples_1_to_3_collisions(ride, rammer, target, chips, cars):
    assert first_collision(ride, rammer, target) == (chips, cars)


def test_as6_and_example_4_the_barrier(ride):
    after = ride({1: ("D5", "e", 3)}, (1, 1, "3")).after
    assert (after.chips["A"], after.box, after.cars[1].speed) == (7, 3, 0)


@pytest.mark.parametrize(("was", "now"), [("se", "e"), ("sw", "se"), ("nw", "ne"), ("ne", "e")])
def test_as7_a_side_hit_turns_the_target_away(ride, was, now):
    assert first_collision(ride, 1, (was, 1))[1][1] == (now, 1)


def test_as8_a_car_that_was_turned_drives_from_its_new_heading(ride):
    car = ride({1: ("D1", "e", 1), 2: ("D2", "ne", 1)}, (1, 1, "1"), (2, 2, "2sl")).after.cars[2]
    assert (car.hex, car.heading) == ("D4", "ne")


def test_as9_and_example_4_own_cars_pay_the_box(ride):
    assert first_collision(ride, 2, ("se", 1), car=3)[0] == (7, 10, 3)


@pytest.mark.parametrize(("held", "chips"), [(3, (13, 0, 0)), (0, (10, 0, 0))])
def test_as10_and_example_2_a_player_pays_what_he_holds(ride, held, chips):
    assert first_collision(ride, 2, ("sw", 3), chips=(10, held)) == (chips, [("e", 2), ("se", 3)])


def test_as11_the_game_ends_with_the_last_number_and_ties_are_shared(new_table):
    table = new_table("autoscooter")
    table("place 3 A5 e; start A B C; order 3 3 1" + "; go" * 10)
    assert "Result: 1. A 20, 1. B 20, 3. C 19." in table("go")
    assert "(AS2)" in table.refuses("go")


def test_as12_a_rear_hit_pushes_no_car(ride):
    step = ride({1: ("D1", "e", 3), 2: ("D2", "e", 1)}, (1, 1, "3"), (2, 2, "1"))
    assert [car.hex for car in step.after.cars.values()] == ["D1", "D3"]
