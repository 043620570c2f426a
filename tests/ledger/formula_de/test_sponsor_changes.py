"""Sponsors are entered and mended in mid-season, on the record."""

import tomllib

import pytest

from ledger import Campaign, PitbookError
from tests.freeze import thaw
from tests.league import SPONSORS, driver, imported, take

TABLE = tomllib.loads(SPONSORS)
TERMS = {"category": "Tyres", "prices": [{"races": 4, "xp": 1}], "extra": {"tyres": 2}}


@pytest.fixture
def league(new_table):
    """Gives a league after one race, in which A has a deal with Example-A and an offer from it."""
    table = new_table("formula-de", driver("A", xp=9, deals="{Example-A = 5}") + SPONSORS)
    take(table, A=[1])
    table("offer A = 1 1")
    return table


def change(league, *sponsors):
    return league.book.announce({"sponsor": list(sponsors)}, reason="a misprint")


def test_sponsors_that_were_left_out_are_entered_in_mid_season(new_table):
    league = new_table("formula-de")
    take(league, A=[1])
    report = league.book.gazette("1/1").text
    league.book.announce(TABLE, reason="we forgot them")
    league("deal A Example-B 3")
    take(league, A=[2])
    assert league.state.drivers["A"].deals == {"Example-B": 2}
    assert league.book.gazette("1/1").text == report
    audit = league.book.verify()
    assert audit.ok
    assert "we forgot them" in " ".join(audit.text.split())
    (entered,) = league.book.sponsors().data["changes"]
    assert (entered["after_race"], entered["reason"]) == ("1/1", "we forgot them")


def test_a_mended_sponsor_keeps_its_deals_and_the_prices_of_open_offers(league):
    notice = " ".join(change(league, {"name": "example-a", **TERMS}).text.split())
    assert "New terms of Example-A (Tyres): 4 races for 1 XP. It gives tyres +2." in notice
    league("sign A Example-A 3; race A")
    assert league.state.drivers["A"].deals == {"Example-A": 7}
    assert league.state.race.cars["A"].wear["tyres"] == 8
    assert len(league.state.sponsor_table) == 20


def test_deals_and_offers_go_with_a_new_name_through_undo_and_correction(league):
    change(league, {"name": "Dunlap", "renames": "Example-A", **TERMS})
    change(league, {"name": "Dunlop", "renames": "Dunlap", **TERMS})
    league("sign A Dunlop 3; undo; sign A Dunlop 6")
    imported(league, "race,driver,position\n1,A,2\n", replace=True, reason="miscounted")
    assert league.state.drivers["A"].deals == {"Dunlop": 10}
    assert league.book.sponsors().data["sponsors"][0]["name"] == "Dunlop"
    assert len(league.book.sponsors().data["changes"]) == 2
    assert league.book.verify().ok


@pytest.mark.parametrize("sponsors", [[], [{"name": "New", "replaces": "Example-A", **TERMS}]])
def test_the_deal_and_the_offer_of_a_sponsor_who_has_left_run_on(league, sponsors):
    change(league, *sponsors)
    league("sign A Example-A 3")
    take(league, A=[1])
    (former,) = league.book.sponsors().data["former_sponsors"]
    assert (former["name"], former["deals"]) == ("Example-A", {"A": 6})
    assert league.book.verify().ok


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"name": "New"}, "Say whom it `replaces`"),
        ({"name": "New", "renames": "Nobody"}, "no sponsor named Nobody"),
        ({"name": "New", "replaces": "Nobody"}, "no sponsor named Nobody"),
        ({"name": "Example-B", "renames": "Example-A"}, "has or had the name"),
        ({"name": "Example-B", "replaces": "Example-A"}, "has or had the name"),
    ],
)
def test_a_change_that_is_not_clear_is_refused(league, keys, cause):
    with pytest.raises(PitbookError, match=cause):
        change(league, keys | TERMS)


def test_sponsors_do_not_change_during_a_race(league):
    league("race A")
    with pytest.raises(PitbookError, match="within a match"):
        change(league, {"name": "Example-A", **TERMS})


def test_it_works_under_the_first_rules_version(tmp_path):
    league = Campaign(thaw("formula-de-1", tmp_path / "league"))
    league.reseed("a test", seed="1" * 64)
    first = league.sponsors().data["sponsors"][0]["name"]
    league.announce({"sponsor": [{"name": "New", "renames": first, **TERMS}]}, reason="a misprint")
    assert "is now called New" in " ".join(league.act("join Zed").text.split())
    assert league.verify().ok
