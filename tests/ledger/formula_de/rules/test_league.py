"""FD7 and FD23 to FD30, between races."""

from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.formula_de.rules.experience import decay
from tests.league import SPONSORS, driver, standings, take


@pytest.fixture
def league(new_table):
    return partial(new_table, "formula-de")


def grid(table, *names):
    return [(row["position"], row["driver"]) for row in table.book.grid(*names).data["grid"]]


def win(table, dice, names="A"):
    """A race that ends in the order of the names, with these rolls for offers."""
    flags = "; ".join(f"finish {name}" for name in names)
    table(f"race {' '.join(names)}; weather rain 1-4 sun 9-20; A 1; {flags}")
    return table(f"end = {dice}")


def test_fd7_a_seasons_first_grid(league):
    table = league(
        driver("First", last_season=1)
        + driver("Second", last_season=2, rank=9)
        + driver("Good", rank=1)
        + driver("Poor", rank=5)
        + driver("Ann")
        + driver("Ben")
    )
    order = ["Ann", "Ben", "Poor", "Good", "Second", "First"]
    assert grid(table) == list(zip([1, 1, 3, 4, 5, 6], order, strict=True))
    assert [name for _, name in grid(table, "first", "Go")] == [
        *("Good", "First"),
        *("NPC1", "NPC2", "NPC3"),
    ]
    table(f"race {' '.join(order)} = 7 7 3 12")
    assert [name for _, name in grid(table)] == ["Ben", "Ann", *order[2:]]


def test_fd7_later_grids_reverse_the_standings_and_a_late_joiner_holds_dns(league):
    table = league()
    take(table, A=[1], B=[2])
    table("join C")
    assert grid(table)[:3] == [(1, "C"), (2, "B"), (3, "A")]
    take(table, C=[1])
    assert standings(table, "driver", "scores") == [("A", [1, 6]), ("C", [6, 1]), ("B", [2, 6])]
    table("close")
    assert grid(table)[0] == (1, "B")


def test_fd23_and_example_5_three_humans_have_two_npcs_and_dns_scores_6(league):
    table = league(driver("D"))
    rows = "race,driver,position,status\n1,A,1,FIN\n1,B,3,FIN\n1,C,5,DNF\n"
    table.book.import_results(table.file("race.csv", rows))
    assert standings(table, "driver", "net") == [("A", 1), ("B", 3), ("C", 5), ("D", 6)]


def test_fd24_discards_start_at_race_11(league):
    table = league()
    take(table, A=[5, 4, *[1] * 8])
    assert standings(table, "net", "gross") == [(17, 17)]
    take(table, A=[2])
    assert standings(table, "net", "gross", "discarded") == [(14, 19, [1])]
    take(table, A=[0], B=[1])
    assert standings(table, "net", "gross", "discarded")[0] == (14, 25, [1, 12])
    assert table.state.next_match == "2/1"
    early = league("[rules]\nfirst_discard = 2")
    take(early, A=[5, 4, 1])
    assert standings(early, "net") == [(1,)]


def test_fd25_and_example_5_wins_break_a_tie(league):
    table = league()
    a = [1, 2, 3, 1, 4, 2, 6, 1, 3, 2, 5, 6]
    b = [2, 1, 1, 2, 2, 3, 2, 3, 4, 4, 6, 7]
    take(table, 7, A=a, B=b)
    assert standings(table, "driver", "net", "gross") == [("A", 24, 36), ("B", 24, 37)]
    why = " ".join(table.book.explain(driver="b").text.split())
    assert "B is behind A on 24: fewer wins, 2 to 3." in why


def test_fd25_then_gross_then_the_smaller_discard_then_xp_then_a_shared_place(league):
    def tie(setup, *races):
        table = league(setup)
        for cars, places in races:
            take(table, cars, **{name: [place] for name, place in places.items()})
        rows = standings(table, "driver", "rank", "tie")
        return [(name, rank, tie and tie["by"]) for name, rank, tie in rows if name != "C"]

    wins = [(5, {"A": 1, "B": 2}), (5, {"A": 2, "B": 1})]
    one = "[rules]\nraces = 4\ndiscards = 1"
    races = [(9, {"A": 0, "B": 3}), (5, {"A": 3, "B": 0})]
    assert tie(one, *wins, *races) == [("B", 1, None), ("A", 2, "gross")]
    two = "[rules]\nraces = 4\ndiscards = 2"
    races = [(6, {"B": 1, "A": 0}), (5, {"A": 1, "B": 0}), (9, {"A": 0, "B": 2})]
    races.append((10, {"A": 2, "B": 0}))
    assert tie(two, *races) == [("B", 1, None), ("A", 2, "discard")]
    assert tie(driver("B", xp=1), *wins) == [("B", 1, None), ("A", 2, "xp")]
    table = league()
    take(table, A=[1, 2], B=[2, 1], C=[3, 3])
    assert standings(table, "rank") == [(1,), (1,), (3,)]


def test_fd25_a_dns_is_no_place_in_the_countback(league):
    table = league()
    take(table, 5, A=[0], C=[1], B=[2])
    take(table, 6, A=[2], C=[1], B=[6])
    assert standings(table, "driver", "net")[1:] == [("B", 8), ("A", 8)]


def test_fd26_xp_is_earned_and_carries_over(league):
    table = league("[rules]\nraces = 3")
    take(table, A=[1, 1, 1], B=[-5, 2, -5])
    take(table, A=[1], B=[2])
    assert standings(table, "driver", "xp") == [("A", 8), ("B", 6)]


def test_fd27_and_example_2_xp_decays_across_seasons(league):
    table = league(driver("B", xp=22, missed=1) + driver("C", xp=50))
    take(table, A=[1])
    assert {name: member.xp for name, member in table.state.drivers.items()} == {
        "A": 2,
        "B": 22,
        "C": 49,
    }
    table("close")
    take(table, A=[1])
    assert table.state.drivers["B"].xp == 21
    take(table, B=[1])
    assert table.state.drivers["B"].missed == 0


@given(st.integers(0, 10_000), st.integers(1, 300))
def test_fd27_decay_is_the_nearest_integer_and_never_more_than_there_is(xp, missed):
    assert -0.5 < decay(xp, missed) - xp * min(missed, 100) / 100 <= 0.5


def test_fd28_the_chance_of_an_offer_goes_by_place(league):
    table = league("".join(map(driver, "ABCDE")) + SPONSORS)
    win(table, "16 1 9 4 2 3 2 20", "ABCDE")
    assert [rolled.needed for rolled in table.last("offer.rolled")] == [16, 8, 4, 2, 2]
    offers = [(offer.driver, offer.sponsor) for offer in table.last("offer.made")]
    assert offers == [("A", "Example-A"), ("C", "Example-B"), ("E", "Example-T")]
    assert "lapses" not in table("race A; abandon")
    assert "lapses" in win(table, "20")


def test_fd28_a_category_that_is_held_allows_one_reroll(league):
    table = league(driver("A", xp=30, deals="{Example-A = 4}") + SPONSORS)
    win(table, "1 6")
    assert "Example-K (roll 11)" in table("swap A Example-F = 11")
    assert "(FD28)" in table.refuses("swap A Example-K")
    assert "in place of Example-A" in table("sign A Example-K 3")
    win(table, "1 11")
    table("sign A Example-K 6")
    assert table.state.drivers["A"].deals == {"Example-K": 8}
    win(table, "1 2")
    assert "(FD28)" in table.refuses("swap A Example-B")


def test_fd29_deals_cost_xp_run_down_and_decay(league):
    away = driver("B", missed=9, deals="{Example-A = 5}") + driver("C", deals="{Example-A = 5}")
    table = league(driver("A", xp=1) + away + SPONSORS)
    win(table, "1 6")
    assert "offers these numbers of races: 3, 6. (FD29)" in table.refuses("sign A Example-F 4")
    assert "costs 5 XP, and A has 3. (FD29)" in table.refuses("sign A Example-F 6")
    table("sign A Example-F 3; race A")
    assert table.state.race.cars["A"].wear["tyres"] == 7
    table("abandon")
    win(table, "20")
    deals = {name: list(member.deals.values()) for name, member in table.state.drivers.items()}
    assert deals == {"A": [2], "B": [4], "C": [5]}


def test_fd30_prizes_and_the_champions_sponsor(league):
    table = league(SPONSORS)
    take(table, 6, A=[1, 2], B=[2, 1], C=[3, 3], D=[4, 4], E=[5, 0])
    table("close = 3 4")
    assert table.state.season.prizes == {"A": 10, "B": 10, "C": 3, "D": 1}
    table("sign A Example-C 12")
    assert (table.state.drivers["A"].deals, table.state.drivers["A"].xp) == ({"Example-C": 12}, 4)


@pytest.mark.parametrize(("version", "stands"), [(1, False), (2, True)])
def test_fd30_from_version_2_the_champions_offer_stands_for_a_season(league, version, stands):
    def champions_offers():
        return [offer for offer in table.state.drivers["A"].offers if offer.champions]

    table = league(SPONSORS, version)
    take(table, A=[1], B=[2])
    table("close")
    take(table, A=[2, 2], B=[1, 1])
    assert bool(champions_offers()) == stands
    table("close")
    assert not champions_offers()
    assert table.book.verify().ok


@pytest.mark.parametrize(("version", "pole"), [(1, "Old"), (2, "Other")])
def test_fd7_from_version_2_a_newer_final_place_outranks_an_old_rank(league, version, pole):
    table = league(driver("Old", rank=9) + driver("Other", rank=5), version)
    take(table, Old=[1])
    table("close")
    take(table, Third=[1])
    table("close")
    assert grid(table)[0] == (1, pole)


def test_fd24_discards_go_by_the_races_that_were_run(league):
    table = league("[rules]\nraces = 4\ndiscards = 2\n")
    table("cancel")
    take(table, A=[3, 1])
    assert standings(table, "net") == [(4,)]
    take(table, A=[2])
    assert standings(table, "net") == [(3,)]
