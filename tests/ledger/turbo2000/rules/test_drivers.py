"""T36 to T41, T43 and T44: drivers, and the game master's sheet."""

import pytest

from events.turbo2000.drivers import ContractAwarded, DriverArrived
from events.turbo2000.teams import CreditLimitExceeded
from projections.turbo2000.state import Contract
from tests.club import KIT, Club, driver, entry, joining, orders, race, racer, table, team


def auction(round="1/1", **jones):
    return Club(team("A"), team("B"), driver("Jones", **jones), round=round)


def bid(name, year, salary, driver_name="Jones"):
    return orders(name, f"VERTRAG: {driver_name} JAHR: {year} DM {salary}")


@pytest.mark.parametrize(
    ("sheet", "reason"),
    [
        (bid("A", 3, 40_000), "wrong_year"),
        (bid("A", 0, 40_000), "wrong_year"),
        (bid("A", 2, 39_000), "salary_too_low"),
        (bid("A", 2, 40_000, "Nobody"), "unknown_driver"),
        (bid("A", 1, 90_000), "driver_signed"),
    ],
)
def test_t36_faulty_bids(sheet, reason):
    assert auction(team="B").play(sheet).rejected == [("A", "T36", reason)]


def test_t37_the_highest_bid_signs_at_once_and_pays_from_the_next_round():
    club = auction()
    played = club.play(bid("A", 1, 45_000), bid("B", 1, 50_000))
    assert (club.contracts("Jones"), played.paid("salary")) == ({1: ("B", 50_000)}, {})
    assert club.play().paid("salary") == {"B": -50_000}


def test_t37_ties_go_by_lot():
    club = auction()
    dice = {"lot/contract/Jones/1/A": [4, 1], "lot/contract/Jones/1/B": [4, 2]}
    club.play(bid("A", 1, 45_000), bid("B", 1, 45_000), dice=dice)
    assert club.contracts("Jones") == {1: ("B", 45_000)}


def test_t38_a_bid_is_published_until_a_round_brings_no_higher_one():
    club = auction()
    for sheet, leader in (
        (bid("A", 2, 45_000), Contract("A", 2, 45_000)),
        (bid("B", 2, 46_000), Contract("B", 2, 46_000)),
        (bid("B", 2, 47_000), Contract("B", 2, 47_000)),
    ):
        club.play(sheet)
        assert (club.state.drivers["Jones"].published_bid, club.contracts("Jones")) == (leader, {})
    assert club.play(bid("A", 2, 47_000)).rejected == []
    assert (club.state.drivers["Jones"].published_bid, club.contracts("Jones")) == (
        None,
        {2: ("B", 47_000)},
    )
    assert [club.play().paid("salary") for _ in range(3)] == [{}, {}, {"B": -47_000}]


@pytest.mark.parametrize(("salary", "winner"), [(50_000, ("A", 50_000)), (51_000, ("B", 51_000))])
def test_t39_all_auctions_close_in_round_6(salary, winner):
    club = auction("1/6", team="A", bid={"team": "A", "salary": 50_000})
    club.play(bid("B", 2, salary))
    assert club.contracts("Jones") == {2: winner}


def test_t39_bids_for_the_year_that_is_ending_are_rejected():
    assert auction("1/6").play(bid("A", 1, 40_000)).rejected == [("A", "T39", "year_is_over")]


def test_t39_a_driver_signed_in_round_6_drives_the_coming_race():
    club = Club(racer("A"), driver("Jones"), round="1/6")
    assert club.play(bid("A", 2, 40_000)).first(ContractAwarded).rule == "T39"
    played = club.play(entry("A", driver="A") + entry("A", driver="Jones"))
    assert (played.finishers, played.rejected) == ([("Jones", 0)], [("A", "T8", "not_own_driver")])


def test_t40_new_drivers_keep_six_free():
    club = Club(team("A"), *(driver(f"D{n}") for n in range(6)))
    assert club.play().all(DriverArrived) == []
    played = club.play(bid("A", 1, 40_000, "D0"), dice={"driver/new/1": [9, 0, 0, 0]})
    assert [(new.driver, new.rating) for new in played.all(DriverArrived)] == [("Baldani", 12)]


def test_t40_at_year_end_it_is_the_coming_year_that_counts():
    club = Club(team("A"), *(driver(f"D{n}", team="A") for n in range(4)), round="1/6")
    assert len(club.play().all(DriverArrived)) == 2


def test_t40_names_never_repeat_and_ratings_are_8_to_12():
    club = Club(driver("Max Baldani"), free_drivers=999)
    arrivals = club.play(dice={"driver/new/1": [0, 0, 0, 0]}).all(DriverArrived)
    assert len({new.driver for new in arrivals} - {"Baldani"}) == 998
    assert {new.rating for new in arrivals} == {8, 9, 10, 11, 12}


def test_t40_the_gm_adds_drivers_and_removes_unsigned_ones():
    club = Club(racer("A"), driver("Jones"))
    removals = table("[[remove_driver]]", name="Jones") + table("[[remove_driver]]", name="A")
    additions = table("[[new_driver]]", name="Star", rating=15) + table(
        "[[new_driver]]", name="jones", rating=9
    )
    played = club.play(master=removals + additions)
    assert (club.rating("Star"), "Jones" in club.state.drivers) == (15, False)
    assert played.rejected == [(None, "T40", "driver_signed"), (None, "T40", "driver_name_taken")]


def test_t41_corrections_follow_the_interest_and_are_printed_with_their_reason():
    club = Club(team("A", cash=-200_000, stock=KIT))
    fix = {"money": 500_000, "give": ["2 X-R12"], "take": ["Turbo-W10"], "reason": "my mistake"}
    club.play(master=table("[[correction]]", team="A", **fix))
    assert club.cash("A") == -100_000 - 2_000 + 500_000
    assert club.stock("A") == {"Turbo-M10": 1, "Turbo-R10": 1, "X-R12": 2}
    assert "Correction for A: DM +500,000. Reason: my mistake" in club.gazette().text


def test_t41_the_gm_cannot_take_what_is_not_there():
    played = Club(team("A")).play(
        master=table("[[correction]]", team="A", take=["X-W1"], reason="x")
    )
    assert played.rejected == [(None, "T41", "too_few_parts")]


def test_t41_house_rules_hold_from_the_next_round():
    club = Club(team("A"))
    rounds = club.play(master=table("[rules]", sponsor_money=150_000)), club.play()
    assert [played.paid("sponsor_money")["A"] for played in rounds] == [100_000, 150_000]


def train(name, amount):
    return orders(name, f"TRAINING: {name} DM {amount}")


def test_t43_the_highest_bids_get_the_places_and_ties_go_by_lot():
    club = Club(racer("A"), racer("B"), racer("C"), race(training_places=2))
    dice = {"lot/training/A": [1], "lot/training/B": [8]}
    played = club.play(train("A", 5000), train("B", 5000), train("C", 6000), dice=dice)
    assert played.paid("training") == {"C": -6000, "B": -5000}
    assert [club.rating(name) for name in "ABC"] == [10, 11, 11]


def test_t43_no_bidder_races_place_or_not():
    club = Club(racer("A"), racer("B"), race(training_places=1))
    played = club.play(train("A", 2000), entry("B") + train("B", 1000))
    assert (played.finishers, played.rejected) == ([], [("B", "T43", "driver_in_training")])


@pytest.mark.parametrize(
    ("places", "line", "reason"),
    [
        (0, "A DM 1.000", "no_training"),
        (1, "A DM 0", "training_not_free"),
        (1, "B DM 1.000", "not_own_driver"),
    ],
)
def test_t43_faulty_bids(places, line, reason):
    club = Club(racer("A"), racer("B"), race(training_places=places))
    assert club.play(f"RENNMELDEBLATT\nRENNSTALL: A\nTRAINING: {line}").rejected == [
        ("A", "T43", reason)
    ]


def test_t43_the_credit_limit_applies_after_the_salaries():
    club = Club(racer("A", cash=0), racer("B"), race(training_places=1))
    played = club.play(train("A", 961_000), train("B", 1000))
    assert (played.rejected, played.paid("training")) == (
        [("A", "T24", "beyond_credit")],
        {"B": -1000},
    )


def test_t44_longer_team_names():
    club = Club(team_name_length=13)
    club.play(joining("Silver-Sprint"))
    assert list(club.state.teams) == ["Silver-Sprint"]


@pytest.mark.parametrize("typed", ["Juan Manuel Fangio-F10", "fangio", "Manuel Fangio"])
def test_t44_a_unique_surname_will_do(typed):
    club = Club(team("A", stock=KIT), driver("Juan Manuel Fangio", team="A"))
    assert club.play(entry("A", driver=typed)).finishers == [("Juan Manuel Fangio", 0)]


def test_t44_a_shared_surname_will_not():
    club = Club(team("A"), driver("Graham Hill"), driver("Phil Hill"))
    assert club.play(bid("A", 1, 40_000, "Hill")).rejected == [("A", "T44", "ambiguous_driver")]


def test_t41_a_lower_credit_limit_flags_nobody_before_it_holds():
    club = Club(team("A", cash=-800_000))
    rounds = club.play(master=table("[rules]", credit_limit=100_000)), club.play()
    assert [len(played.all(CreditLimitExceeded)) for played in rounds] == [0, 1]


@pytest.mark.parametrize("rule", ["first_digit", "new_driver_min_rating", "max_sections"])
def test_t41_house_rules_must_fit_together(rule):
    value = {"first_digit": 5, "new_driver_min_rating": 13, "max_sections": 1}[rule]
    played = Club(race(2)).play(master=table("[rules]", **{rule: value}))
    assert played.rejected == [(None, "T41", "rules_clash")]
