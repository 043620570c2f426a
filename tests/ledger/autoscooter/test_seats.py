"""One player's view of Autoscooter, and the orders that he can give from it."""

import json
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from ledger import Campaign, CampaignChangedError, PitbookError
from tests.table import GameTable


@pytest.fixture
def table(tmp_path):
    table = GameTable(tmp_path, "autoscooter")
    table("start Ann Ben Cem")
    return table


def orders_of(campaign, player):
    return {car["car"]: car["order"] for car in campaign.order_pad(player)["cars"]}


def test_a_pad_has_the_own_cars_with_their_numbers_and_ways(table):
    first, second = table.book.order_pad("Ann")["cars"]
    assert (first["car"], second["car"]) == (1, 4)
    assert first["numbers"][:3] == [1, 16, 17]
    legal = {way["name"]: way for way in first["manoeuvres"] if way["is_legal"]}
    assert list(legal) == ["1", "1l", "1ll", "1r", "1rr"]
    assert (legal["1r"]["path"], legal["1r"]["heading"]) == (["B2"], "sw")


def test_others_learn_only_who_is_missing(table):
    book = table.book
    before = book.order_pad("Ben")
    book.give_orders("Ann", "order 1 49 1rr", round="2")
    assert book.order_pad("Ben") == before
    book.give_orders("Ann", "order 4 61 1", round="2")
    assert book.order_pad("Ben") == before | {"missing": ["Ben", "Cem"]}
    assert orders_of(book, "Ann")[1] == {"number": 49, "manoeuvre": "1rr"}


def test_a_covered_pad_is_the_same_whatever_was_ordered(table):
    pads = set()
    for line in ("order 1 49 1rr", "order 1 16 3"):
        table.book.give_orders("Ann", line, round="2")
        pads.add(json.dumps(table.book.order_pad("Ann", covered=True)))
    assert [json.loads(pad)["given"] for pad in pads] == [["1"]]


@pytest.mark.parametrize(
    "line",
    ["order 2 2 1", "order 7 7 1", "order 4 2 1", "order 4 4 1 = 3", "go", "undo", "abandon", ""],
)
def test_all_but_own_orders_are_refused_and_then_nothing_is_kept(table, line):
    with pytest.raises(PitbookError):
        table.book.give_orders("Ann", "order 1 1 1", line, round="2")
    assert table.book.open_round == "2"
    assert orders_of(table.book, "Ann") == {1: None, 4: None}


def test_only_the_owner_withdraws_an_order(table):
    book = table.book
    book.give_orders("Ann", "order 1 1 1", round="2")
    book.give_orders("Ben", "order 2 2 1", round="2")
    with pytest.raises(PitbookError, match="does not belong to Ben"):
        book.withdraw_order("Ben", 1, round="2")
    book.withdraw_order("Ann", 1, round="2")
    assert orders_of(book, "Ann")[1] is None
    assert orders_of(book, "Ben")[2]


@pytest.mark.parametrize("meanwhile", ["go", "go; undo", "abandon", "abandon; start Ann Ben"])
def test_an_order_for_a_round_that_is_over_is_refused(table, meanwhile):
    table(meanwhile)
    with pytest.raises(CampaignChangedError):
        table.book.give_orders("Ann", "order 1 1 1", round="2")
    with pytest.raises(CampaignChangedError):
        table.book.withdraw_order("Ann", 1, round="2")


def test_a_stranger_and_another_game_have_no_pad(table, tmp_path):
    with pytest.raises(PitbookError, match="does not play"):
        table.book.order_pad("Dora")
    with pytest.raises(PitbookError, match="no secret orders"):
        GameTable(tmp_path / "other", "wide-turns").book.seats()


def test_a_change_that_comes_with_the_last_order_still_counts(table):
    table("order 2 2 1; order 3 3 1; order 4 4 1; order 5 5 1; order 6 6 1")
    table.book.give_orders("Ann", "order 1 1 1", "order 4 13 1l", round="2")
    assert [order.number for order in table.last("act.order")] == [1, 2, 3, 13, 5, 6]
    assert table.book.order_pad("Ann")["given"] == []


def test_eight_players_order_at_the_same_moment(tmp_path):
    table = GameTable(tmp_path, "autoscooter")
    table("start A B C D E F G H")

    def order(car):
        Campaign(table.folder).give_orders("ABCDEFGH"[car - 1], f"order {car} {car} 1", round="2")

    with ThreadPoolExecutor(8) as phones:
        list(phones.map(order, range(8, 0, -1)))
    assert [order.car for order in table.last("act.order")] == list(range(1, 9))
    assert table.book.open_round == "3"


@pytest.mark.parametrize("seed", range(3))
def test_a_car_that_meets_no_other_ends_where_its_pad_said(table, seed):
    dice = Random(seed)
    compared = 0
    while (seats := table.book.seats())["playing"]:
        promised = {}
        for player in seats["missing"]:
            lines = []
            for car in table.book.order_pad(player)["cars"]:
                way = dice.choice([way for way in car["manoeuvres"] if way["is_legal"]])
                promised[car["car"]] = (way["hex"], way["heading"], way["hits_barrier"])
                lines.append(f"order {car['car']} {dice.choice(car['numbers'])} {way['name']}")
            table.book.give_orders(player, *lines, round=seats["round"])
        hits = table.last("car.collided")
        met = {car for hit in hits if hit.other for car in (hit.car, hit.other)}
        for number in promised.keys() - met:
            car = table.state.cars[number]
            has_crashed = any(hit.car == number for hit in hits)
            assert (car.hex, car.heading, has_crashed) == promised[number]
            compared += 1
    assert compared > 20


def test_a_reveal_has_just_the_last_round_and_begins_before_it(table):
    assert table.book.reveal() is None
    table("order 1 1 1; go; order 1 16 2; go; order 1 17 1ll")
    replay = table.book.reveal()["replay"]
    sentences = [step[0] for step in replay["steps"]]
    assert sentences[:3] == [
        "Round 2.",
        "No. 16: car 1 (Ann) drives 2.",
        "Car 1 reaches D3, facing se.",
    ]
    assert "1ll" not in json.dumps(replay)
    opening_frame = replay["steps"][0][1]
    assert opening_frame["car:1"]["at"][0] == table.book.seats()["board"]["hexes"]["B2"][0]
    table("undo; undo")
    assert table.book.reveal() is None
