"""T1 to T6: the round, sheets, dice and teams."""

import pytest

from events.base import Outcome
from events.common import DieRolled
from events.turbo2000.deals import ContactPublished, DealPosted
from events.turbo2000.money import MoneyPaid
from events.turbo2000.race import CarQualified
from events.turbo2000.teams import TeamHandedOver
from tests.club import KIT, Club, driver, entry, joining, orders, race, racer, table, team


def test_t1_six_rounds_make_a_year():
    club = Club(round="1/5")
    assert [club.play().round for _ in range(4)] == ["1/5", "1/6", "2/1", "2/2"]


def test_t1_a_house_rule_changes_the_length_of_the_year():
    club = Club(rounds_per_year=2)
    assert [club.play().round for _ in range(3)] == ["1/1", "1/2", "2/1"]


def test_t2_steps_come_in_their_order():
    club = Club(
        racer("Ford", cash=-800_000, stock=[*KIT, "2 Turbo-M3"], makes="R"),
        team("ATS"),
        race(place_money=[1000]),
        round="1/6",
        championship_money=[1000],
    )
    played = club.play(
        joining("Lotus"),
        orders(
            "Ford",
            "VERTRAG: Ford JAHR: 2 DM 40.000",
            "KONTAKTE: Hello",
            "GESCHAEFT: Ford an ATS: Biete 1 Ford-R10 ab 1.000",
            "ENTWICKLUNG: R 100.000",
            "BAU: R 20.000",
            "ELIMINATION: Turbo-M3",
        ),
        entry("Ford", [1, 1]),
        master=table("[[correction]]", team="ATS", money=1000, reason="test"),
    )
    rules = [event.rule for event in played.events if isinstance(event, Outcome)]
    steps = "T6 T9 T13 T16 T17 T18 T19 T21 T22 T25 T26 T27 T28 T30 T35 T36 T23 T41 T40 T7"
    firsts = [rules.index(rule) for rule in steps.split()]
    assert firsts == sorted(firsts)


def test_t3_a_faulty_line_is_rejected_alone():
    club = Club(team("Ford", makes="WM"))
    played = club.play(orders("Ford", "BAU: W 600.500 M 200.000", "Unsinn", "KONTAKTE: Hello"))
    assert played.rejected == [("Ford", "T4", "odd_amount"), ("Ford", "T3", "not_understood")]
    assert club.stock("Ford") == {"Ford-M10": 1}
    assert played.first(ContactPublished).message == "Hello"


def test_t3_a_team_without_a_sheet_still_pays_and_receives():
    club = Club(racer("Ford"))
    club.play()
    assert club.cash("Ford") == 2_000_000 - 40_000 + 100_000


def test_t4_lines_beyond_the_limit_are_rejected_and_faulty_ones_count():
    club = Club(team("Ford"), driver("Jones"), driver("Prost"))
    offers = [f"GESCHAEFT: Ford an alle: Biete {n} Ford-W10 ab 1.000" for n in (1, 2, 3, 4)]
    bids = [f"VERTRAG: {name} JAHR: 1 DM 40.000" for name in ("Nobody", "Jones", "Prost")]
    played = club.play(
        orders("Ford", "GESCHAEFT: Quatsch", *offers, "KONTAKTE: a", "KONTAKTE: b", *bids)
    )
    assert [deal.quantity for deal in played.all(DealPosted)] == [1, 2, 3]
    assert [contact.message for contact in played.all(ContactPublished)] == ["a"]
    assert (club.contracts("Jones"), club.contracts("Prost")) == ({1: ("Ford", 40_000)}, {})
    assert played.rejected.count(("Ford", "T4", "too_many_lines")) == 3


def test_t4_empty_lines_do_not_count():
    lines = ["GESCHAEFT:"] * 4 + ["GESCHAEFT: Ford an alle: Biete 1 Ford-W10 ab 1.000"]
    assert Club(team("Ford")).play(orders("Ford", *lines)).rejected == []


@pytest.mark.parametrize(("length", "published"), [(80, 1), (81, 0)])
def test_t4_a_contact_has_up_to_80_characters(length, published):
    played = Club(team("Ford")).play(orders("Ford", "KONTAKTE: " + "x" * length))
    assert len(played.all(ContactPublished)) == published


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("BAU: W 600.001", "odd_amount"),
        ("BAU: W 2", "count_not_amount"),
        ("ENTWICKLUNG: W 100.500", "odd_amount"),
        ("VERTRAG: Spare JAHR: 1 DM 40.500", "odd_amount"),
        ("GESCHAEFT: Ford an alle: Biete 1 Ford-W10 ab 1.500", "odd_amount"),
        ("BAU: W 600.000 falls Jones gewinnt", "conditional"),
        ("BAU: W 600.000 M 200.000 wenn das Geld reicht", "conditional"),
        ("VERTRAG: Spare JAHR: 1 DM 40.000 if Jones leaves", "conditional"),
        ("BAU: W 600.000\n  falls Jones gewinnt", "conditional"),
    ],
)
def test_t4_odd_amounts_and_conditions_are_rejected(line, reason):
    club = Club(team("Ford", makes="WM"))
    assert club.play(orders("Ford", line)).rejected == [("Ford", "T4", reason)]
    assert club.cash("Ford") == 2_100_000


def test_t5_tickets_are_rolled_only_as_far_as_it_takes():
    club = Club(racer("A"), racer("B"), racer("C"))
    dice = {"lot/grid/A": [5, 3, 1, 9], "lot/grid/B": [5, 3, 2, 0], "lot/grid/C": [6, 0]}
    played = club.play(*(entry(name, [10]) for name in "ABC"), dice=dice)
    assert [car.driver for car in played.all(CarQualified)] == ["C", "B", "A"]
    assert [played.faces(stream) for stream in dice] == [[5, 3, 1], [5, 3, 2], [6]]


def test_t5_a_candidate_keeps_its_ticket_throughout_the_round():
    offers = [f"S an alle: Biete 2 S-{kind}10 ab 1.000" for kind in "WM"]
    club = Club(team("S", deals=offers), team("A"), team("B"))
    lines = [
        "GESCHAEFT: {0} an S: Kaufe 1 (S-W10) zu 2.000",
        "GESCHAEFT: {0} an S: Kaufe 1 (S-M10) zu 1.000",
    ]
    dice = {"lot/delivery/S/A": [1, 9], "lot/delivery/S/B": [2, 0]}
    played = club.play(*(orders(n, *(line.format(n) for line in lines)) for n in "AB"), dice=dice)
    assert [played.faces(stream) for stream in dice] == [[1], [2]]


def test_t5_one_teams_sheet_moves_nobody_elses_dice():
    def dice_of_a(boost_of_b):
        club = Club(racer("A"), racer("B"), race(3))
        played = club.play(entry("A", [9], d=5, e=3), entry("B", [5], d=boost_of_b), calm=False)
        return [(d.stream, d.face) for d in played.all(DieRolled) if d.stream.endswith("/A")]

    assert dice_of_a(1) == dice_of_a(9) != []


def test_t6_a_team_joins_with_its_first_sheet_which_counts_in_full():
    club = Club(driver("Jones"))
    played = club.play(
        joining(
            "Ford",
            "ELIMINATION: Turbo-R10",
            "ENTWICKLUNG: W 1.000.000",
            "VERTRAG: Jones JAHR: 1 DM 40.000",
        ),
        entry("Ford", driver="Jones"),
    )
    assert club.stock("Ford") == {"Turbo-W10": 1, "Turbo-M10": 2, "Turbo-R10": 4}
    assert club.cash("Ford") == 2_000_000 + 100_000 - 1_000_000
    assert club.contracts("Jones") == {1: ("Ford", 40_000)}
    assert played.rejected == [("Ford", "T8", "not_own_driver")]


@pytest.mark.parametrize("name", ["X", "Brumm2000", "Ab-Cd", "Müller", "Abcdefghij"])
def test_t6_good_names(name):
    club = Club()
    club.play(joining(name))
    assert list(club.state.teams) == [name]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("Abcdefghijk", "bad_team_name"),
        ("Ab-", "bad_team_name"),
        ("Red Bull", "bad_team_name"),
        ("TURBO", "name_taken"),
        ("Alle", "name_taken"),
        ("all", "name_taken"),
        ("Pirelli", "name_taken"),
        ("Lotus", "name_taken"),
    ],
)
def test_t6_bad_and_taken_names(name, reason):
    former = table("[[team]]", name="Lotus", withdrawn=True)
    club = Club(team("Ford", stock=["Pirelli-R10"]), former)
    assert club.play(joining(name, "KONTAKTE: Hello")).rejected == [(name, "T6", reason)]
    assert list(club.state.teams) == ["Ford"]


def test_t6_the_first_sheet_needs_the_players_name():
    played = Club().play(orders("Ford", "ADRESSE: erika@example.org"))
    assert played.rejected == [("Ford", "T6", "unsigned_first_sheet")]


def test_t6_names_are_compared_without_regard_to_case():
    club = Club(racer("Ford"))
    played = club.play(
        entry("FORD", [1, 5], ["turbo-w10", "TURBO-M10", "Turbo-r10"], driver="ford")
    )
    assert played.finishers == [("Ford", 5)]


def test_t6_the_gm_may_raise_the_starting_kit():
    club = Club()
    club.play(master=table("[rules]", starting_engine_rating=13))
    club.play(joining("Ford"))
    assert club.stock("Ford")["Turbo-M13"] == 2


def test_t6_a_handover_changes_nothing_but_the_player():
    club = Club(racer("Ford"))
    handover = table(
        "[[handover]]", team="ford", player="Max", address="max@example.org", reason="moved"
    )
    played = club.play(master=handover)
    assert played.first(TeamHandedOver).team == "Ford"
    assert (club.cash("Ford"), club.contracts("Ford")) == (2_060_000, {1: ("Ford", 40_000)})
    assert "example.org" not in str(played.events)


def test_t6_withdrawal():
    club = Club(
        racer("Ford", eternal=7),
        team("ATS"),
        driver("Jones", next_year={"team": "Ford", "salary": 50_000}),
        driver("Prost"),
    )
    played = club.play(
        orders(
            "Ford",
            "GESCHAEFT: Ford an alle: Biete 1 Ford-W10 ab 1.000",
            "VERTRAG: Prost JAHR: 2 DM 40.000",
        ),
        master=table("[[withdrawal]]", team="Ford", reason="gone"),
    )
    assert list(club.state.teams) == ["ATS"]
    assert club.contracts("Ford") == club.contracts("Jones") == {}
    assert club.state.drivers["Prost"].published_bid is None
    assert club.state.eternal == {"Ford": 7, "ATS": 0}
    assert played.paid("account_closed") == {"Ford": -2_060_000}
    answer = club.play(orders("ATS", "GESCHAEFT: ATS an Ford: Kaufe 1 zu 1.000"))
    assert answer.rejected == [("ATS", "T30", "unknown_team")]
    assert [payment.payee for payment in answer.all(MoneyPaid)] == ["team:ATS"]
