from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.turbo2000.rules.refit import fitted_parts, fitted_points, stand_in
from tests.club import KIT, driver, entry, orders, race, racer, table, team

SWAP = {"team": "A", "reason": "x"}


@pytest.mark.parametrize(
    ("unused", "chosen"),
    [
        (["B-M10", "A-M3"], "A-M3"),
        (["A-M8", "A-M11"], "A-M11"),
        (["A-M11", "A-M9"], "A-M9"),
        (["c-M9", "B-M11", "D-M9"], "c-M9"),
        (["A-W10"], None),
    ],
)
def test_t45_the_same_maker_then_the_nearest_then_the_lower_then_the_alphabet(unused, chosen):
    assert stand_in("A-M10", unused) == chosen


def test_t45_parts_that_are_listed_as_named_go_first_and_a_void_entry_keeps_none():
    listed = Counter(["A-M9", "A-M5", "A-R9"])
    assert fitted_parts([["A-M10"], ["A-M9"]], listed) == [["A-M5"], ["A-M9"]]
    wishes = [["A-W9", "A-M9", "A-R9"], ["A-M10", "A-R10"]]
    assert fitted_parts(wishes, listed) == [None, ["A-M9", "A-R9"]]


@pytest.mark.parametrize(
    ("points", "now", "sections", "fitted"),
    [
        ((30, 60, 66), 140, 2, (26, 53, 61)),
        ((30, 126, 0), 140, 2, (26, 114, 0)),
        ((30, 60, 0), 156, 2, (30, 60, 0)),
        ((0, 0, 0), 140, 2, (0, 0, 0)),
        ((30, 60, 66), 140, 4, (26, 28, 28, 28, 30)),
    ],
)
def test_t45_each_stage_keeps_its_share(points, now, sections, fitted):
    assert fitted_points(points, 156, now, sections) == fitted


@given(st.lists(st.integers(1, 99), min_size=2, max_size=9), st.integers(0, 999), st.integers(1, 9))
def test_t45_a_refit_spends_the_points_that_there_are(points, now, sections):
    fitted = fitted_points(points, sum(points), now, sections)
    assert (sum(fitted), len(fitted), min(fitted) >= 0) == (now, sections + 1, True)


def swap(pitbook, take, give):
    """Options that amend round 1/1 so that the team has other parts after it."""
    sheet = table("[[correction]]", take=take, give=give, **SWAP)
    return "amend", "1/1", "--master", pitbook.file("swap.toml", sheet), "--reason", "x"


def test_t45_an_entry_follows_the_corrected_history_on_the_record(pitbook):
    pitbook.init(racer("A") + race(2)).play()
    pitbook.play(entry("A", [21, 100]))
    amend = swap(pitbook, ["Turbo-M10"], ["Turbo-M8"])
    assert pitbook(*amend).startswith("--refit would save 1 of the 1 newly rejected line,")
    assert pitbook.json(*amend, "--refit")["newly_rejected"] == {}
    words = "Turbo-M8 in place of Turbo-M10. Performance points: 99, written for 121."
    for shown in (
        pitbook(*amend, "--refit", "--yes"),
        pitbook("gazette"),
        pitbook("explain", "--driver", "A"),
    ):
        assert words in " ".join(shown.split())
    assert pitbook.rows("SELECT engine, points FROM entries") == [("Turbo-M8", [17, 82, 0])]
    pitbook("verify")


def test_t45_a_second_amendment_refits_from_what_was_written(pitbook):
    pitbook.init(racer("A") + race(2)).play()
    pitbook.play(entry("A", [21, 100]))
    for engine, flags, points in (("M1", ["--refit"], [3, 19, 0]), ("M9", [], [19, 91, 0])):
        pitbook(*swap(pitbook, ["Turbo-M10"], [f"Turbo-{engine}"]), *flags, "--yes")
        assert pitbook.rows("SELECT points FROM entries") == [(points,)]
    pitbook("verify")


def test_t45_only_a_line_that_stood_and_would_now_fall_is_refitted(pitbook):
    stock = ["3 Turbo-W10", "Turbo-M10", "Turbo-M5", "Turbo-M2", "3 Turbo-R10"]
    pitbook.init(racer("A", stock) + driver("B", team="A") + driver("C", team="A")).play()
    engines = {"A": "Turbo-M5", "B": "Turbo-M10", "C": "Turbo-M7"}
    pitbook.play(*(entry("A", parts=[KIT[0], m, KIT[2]], driver=d) for d, m in engines.items()))
    pitbook(*swap(pitbook, ["Turbo-M5"], ["Turbo-M20"]), "--refit", "--yes")
    assert pitbook.rows("SELECT driver, engine FROM entries") == [
        ("A", "Turbo-M2"),
        ("B", "Turbo-M10"),
    ]


def test_t45_scrapping_follows_too_but_takes_no_part_twice(pitbook):
    pitbook.init(team("A", stock=["3 A-M5", "A-M4", "A-M12"])).play()
    pitbook.play(orders("A", "ELIMINATION: 3 A-M5, A-M4"))
    pitbook(*swap(pitbook, ["2 A-M5"], ["2 A-M6"]), "--refit", "--yes")
    assert pitbook.rows("SELECT rating FROM stock WHERE round = '1/2'") == [(12,)]
    pitbook("verify")


@pytest.mark.parametrize(
    ("offer", "bought"),
    [("B-M9 ab 10.000", [(9, 10_000)]), ("B-M9 ab 11.000", []), ("C-M9 ab 10.000", [])],
)
def test_t45_an_answer_follows_an_offers_rating_and_never_pays_more(pitbook, offer, bought):
    pitbook.init(team("A") + team("B", stock=["B-M10", "B-M9", "C-M9"]))
    pitbook.play(orders("B", "GESCHAEFT: B an alle: Biete 1 B-M10 ab 10.000"))
    pitbook.play(orders("A", "GESCHAEFT: A an B: Kaufe 1 (B-M10) zu 10.000"))
    sheet = pitbook.file("b.txt", orders("B", f"GESCHAEFT: B an alle: Biete 1 {offer}"))
    pitbook("amend", "1/1", sheet, "--refit", "--reason", "x", "--yes")
    assert pitbook.rows("SELECT rating, unit_price FROM trades") == bought
    pitbook("verify")
