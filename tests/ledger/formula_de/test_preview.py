"""A dry run of `import` shows what would be stored, and nothing that is still to be rolled."""

import json

import pytest

from tests.league import SPONSORS, imported, refusal

TABLE = "Driver,Club,1,2,3,Total\nKari,A,1,2,,3\nOla,B,2,DNF,,9\n"


@pytest.fixture
def league(new_table):
    return new_table("formula-de", SPONSORS)


def test_it_stores_nothing_and_foretells_the_import(league):
    revision = league.book.revision()
    shown = imported(league, TABLE, dry_run=True)
    assert league.book.revision() == revision
    assert [(column["read_as"], column["race"]) for column in shown.data["columns"]] == [
        ("driver", None),
        ("ignored", None),
        ("results", "1/1"),
        ("results", "1/2"),
        ("no_results", None),
        ("total", None),
    ]
    assert shown.data["races"][1]["order"] == [
        {"place": 2, "driver": "Kari", "status": "finished", "xp_spent": 0},
        {"place": 5, "driver": "Ola", "status": "dnf", "xp_spent": 0},
    ]
    stored = imported(league, TABLE)
    assert stored.data.items() <= shown.data.items()
    assert stored.warnings == shown.warnings
    assert shown.data["standings"] == league.book.standings().data["standings"]


def test_it_is_the_same_whatever_the_dice_will_be(league):
    first = imported(league, TABLE, dry_run=True)
    league.book.reseed("other dice", seed="1" * 64)
    second = imported(league, TABLE, dry_run=True)
    assert (first, first.html()) == (second, second.html())
    assert "Example-" not in first.text + first.json()
    assert "Example-" in imported(league, TABLE).text


def test_it_shows_what_a_correction_replaces_and_needs_no_reason(league):
    imported(league, TABLE)
    fixed = "Driver,1,2,Total\nKari,2,2,4\nOla,1,DNF,6\n"
    assert "in already" in refusal(league, fixed, dry_run=True)
    revision = league.book.revision()
    shown = imported(league, fixed, dry_run=True, replace=True)
    assert league.book.revision() == revision
    race = shown.data["races"][0]
    assert [row["driver"] for row in race["order"]] == ["Ola", "Kari"]
    assert [row["driver"] for row in race["replaces"]["order"]] == ["Kari", "Ola"]
    assert shown.data["differences"] == []
    imported(league, fixed, replace=True, reason="swapped")
    assert shown.data["standings"] == league.book.standings().data["standings"]


def test_it_speaks_the_leagues_language(new_table):
    shown = imported(new_table("formula-de", 'lang = "no"'), TABLE, dry_run=True)
    assert "plassene i løp 1/2" in shown.text
    assert json.loads(shown.json())["new_drivers"] == ["Kari", "Ola"]
