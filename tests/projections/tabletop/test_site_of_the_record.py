"""A table game's site says what the record says, and keeps every address that it has had."""

import re
from html import unescape

import pytest

from ledger.games import game_named
from projections.core.wording import catalogue
from tests.histories import history_of
from tests.league import SPONSORS, driver, imported, take
from tests.table import play_example

GAMES = ["formula-de", "stokk-kar", "autoscooter", "wide-turns"]
TWO_CARS = "[rules]\nraces = 3\nleast_cars = 2\n" + driver("A") + driver("B")
WET_RACE = "race A B; weather rain 1-19 sun 20 = 1; A 1 = 9 1; B 1 = 9 1; A 2 = 4; B 2 = 4; A 3 = 6"


def published(table):
    """Publishes the site, and returns the words of each of its pages by path."""
    site = table.folder.with_name("site")
    table.book.publish(site)
    return {
        path.relative_to(site).as_posix(): words_of(path.read_text(encoding="utf-8"))
        for path in site.rglob("*.html")
    }


def words_of(markup):
    return " ".join(unescape(re.sub("<[^>]*>", " ", markup)).split())


def addresses(site):
    return {path for path in site.rglob("*") if path.suffix in (".html", ".txt")}


@pytest.mark.parametrize("game", GAMES)
def test_an_abandoned_match_keeps_its_report_and_its_replay(pitbook, game, tmp_path):
    site = tmp_path / "site"
    play_example(pitbook, game)
    while not history_of(pitbook.folder).state().playing:
        pitbook("act", "undo")
    pitbook("publish", site)
    before = addresses(site)
    pitbook("act", "abandon")
    pitbook("publish", site)
    assert addresses(site) == before
    (report,) = (site / "gazettes").glob("*.html")
    assert "was abandoned, and has no result" in report.read_text(encoding="utf-8")
    assert "abandoned" in (site / "gazettes.html").read_text(encoding="utf-8")
    assert "VERIFIED" in pitbook("verify", "--against", report)


def test_no_address_is_lost_whatever_happens(new_table):
    league = new_table("formula-de", TWO_CARS)
    site = league.folder.with_name("site")
    seen = set()
    steps = [WET_RACE, "late A brake 1", "B 3 = 6", "abandon", "cancel", "join C", "undo"]
    steps += ["join Dag; rename Dag Dagny", "undo; undo", "race A B", "undo"]
    for step in steps:
        league(step)
        published(league)
        assert seen <= addresses(site), step
        seen = addresses(site)
    take(league, A=[1, 1])
    take(league, E=[1])
    published(league)
    seen = addresses(site)
    league("undo")
    pages = published(league)
    assert seen <= addresses(site)
    assert "was taken back" in pages["gazettes/2-1.html"]


def test_each_xp_figure_says_when_it_held_and_a_correction_says_why(new_table):
    league = new_table("formula-de", driver("A", xp=10))
    take(league, A=[1])
    league("xp A +5 a reroll was <paid> twice")
    pages = published(league)
    assert "Gross XP after R1 1 A 1 1 1 12" in pages["index.html"]
    assert "Status XP today 1 A finished 17" in pages["index.html"]
    correction = "After race 1/1: +5 XP for A. Reason: a reroll was <paid> twice"
    assert correction in pages["index.html"]
    take(league, A=[1])
    pages = published(league)
    assert correction in pages["drivers/driver-a.html"]
    assert correction not in pages["index.html"]


def test_a_driver_who_has_left_is_no_member(new_table):
    league = new_table("formula-de", driver("Ann") + driver("Bo") + driver("Cy"))
    take(league, Ann=[1], Bo=[2])
    league("close; leave Bo; leave Cy")
    take(league, Ann=[1])
    pages = published(league)
    members, former = pages["drivers.html"].split("No longer in the league")
    assert ("Bo" in members, "Bo Cy" in former) == (False, True)
    assert "Bo has left the league" in pages["drivers/driver-bo.html"]
    assert "Cy" not in pages["seasons/1.html"]


def test_the_sponsors_have_a_page_with_each_change(new_table):
    league = new_table("formula-de")
    imported(league, "Driver,Place\nA,1\n")
    assert "sponsors.html" not in published(league)
    league.book.announce(league.file("sponsors.toml", SPONSORS), reason="we forgot them")
    league("join B")
    page = published(league)["sponsors.html"]
    assert "1. Example-A (Tyres): 3 races for 2 XP" in page
    assert "After race 1/1: The table of sponsors changes." in page
    assert "Reason: we forgot them" in page


def test_a_page_has_no_hint_and_one_of_an_earlier_release_still_passes(new_table):
    league = new_table("formula-de", TWO_CARS)
    league(WET_RACE)
    assert "`skid`" in league.book.gazette("1/1").text
    pages = published(league)
    assert [path for path, words in pages.items() if "`" in words] == []
    todays = (league.folder.with_name("site") / "gazettes/1-1.html").read_text(encoding="utf-8")
    earlier = todays.replace("a skid", "`skid`")
    assert earlier != todays
    for page in (todays, earlier):
        assert league.book.verify(against=[("1-1.html", page.encode())]).ok
    forged = todays.replace("a skid adds", "a skid takes")
    assert not league.book.verify(against=[("1-1.html", forged.encode())]).ok


@pytest.mark.parametrize("game", GAMES)
def test_every_sentence_that_says_what_to_type_has_other_words_for_a_page(game):
    for version in game_named(game).versions.values():
        for lang in version.wording.languages:
            say = version.wording(lang)
            for key in catalogue(say.folders, "event"):
                # The house rules are set before any match, and no report tells of that.
                if key != "event.rules.set" and "`" in say.template(key):
                    assert "`" not in say.template(f"on_page.{key}")
