import pytest

from events.turbo2000.deals import PressPublished
from events.turbo2000.race import EntryAccepted
from tests.club import Club, entry, orders, race, racer, table, team

STOCK = ["Turbo-W10", "Turbo-M10", "9 Turbo-R10"]
YES = orders("A", "DAUERAUFTRAG: ja", "KONTAKTE: once") + entry("A", [21, 100])


def raced(played):
    return [(own.chassis, own.points) for own in played.all(EntryAccepted)]


def test_t46_the_latest_entries_race_again_for_two_rounds_running():
    club = Club(racer("A", STOCK), race(1), race(2))
    club.play(YES)
    assert raced(club.play()) == [("Turbo-W9", (18, 45, 45))]
    gazette = club.gazette()
    assert gazette.data["missing_sheets"] == ["A"] and gazette.data["contacts"] == []
    assert "By the standing order of A" in gazette.text
    assert [raced(club.play()) for _ in range(2)] == [[("Turbo-W8", (16, 80))], []]
    assert raced(club.play(orders("A"))) == []
    assert len(raced(club.play())) == 1


@pytest.mark.parametrize(
    "ending",
    [
        {"sheet": orders("A", "STANDING ORDER: no")},
        {
            "master": table(
                "[[handover]]", team="A", player="Max", address="Musterweg 1", reason="x"
            )
        },
        {"master": "[rules]\nstanding_order_rounds = 0"},
    ],
)
def test_t46_it_holds_until_it_is_ended(ending):
    club = Club(racer("A", STOCK))
    club.play(YES)
    club.play(ending.get("sheet", orders("A")), master=ending.get("master", ""))
    assert raced(club.play()) == []


def test_t46_an_entry_without_a_part_is_void_and_says_so():
    club = Club(racer("A"))
    club.play(YES)
    assert club.play().rejected == [("A", "T8", "part_not_listed")]
    assert "the entry for A" in club.gazette().text
    assert club.play(orders("A", "DAUERAUFTRAG: vielleicht")).rejected == [
        ("A", "T46", "bad_standing")
    ]


@pytest.mark.parametrize(
    ("after", "printed"),
    [
        ("Bau: W 600.000 heißt es.\nMotor: kaputt", " Bau: W 600.000 heißt es. Motor: kaputt"),
        ("BAU: W 600.000 ist uns zu teuer.", " BAU: W 600.000 ist uns zu teuer."),
        ("  BAU: W 600.000", " BAU: W 600.000"),
        ("\nDanke, liebe Fans!\n\nViele Grüße\nNora", "\nDanke, liebe Fans!"),
        ("\nNora Beispiel\nMusterweg 1", ""),
        ("# a comment\nKONTAKTE: Hi", ""),
    ],
)
def test_t47_press_runs_over_lines_and_no_word_in_it_is_an_order(after, printed):
    club = Club(team("A", makes="W"))
    played = club.play(orders("A", "PRESSE: Kein BAU: W 600.000, sagt A.", after))
    assert [own.message for own in played.all(PressPublished)] == [
        f"Kein BAU: W 600.000, sagt A.{printed}"
    ]
    assert played.paid("building") == {} and played.rejected == []
    assert "Press\n-----\n  A\n    Kein BAU" in club.gazette().text


def test_t47_an_order_on_its_own_line_ends_it_and_too_much_is_rejected():
    played = Club(team("A", makes="W")).play(
        orders("A", "PRESS:", *["word " * 12] * 17, "BAU: W 600.000")
    )
    assert (played.rejected, played.paid("building")) == (
        [("A", "T47", "press_too_long")],
        {"A": -600_000},
    )
