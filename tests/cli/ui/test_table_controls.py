"""The buttons and forms that all games share on the screen "Table"."""

import re

import pytest

from cli.ui.wording import PageWording
from projections.core.wording import catalogue
from tests.cli.ui.test_wording import AREAS
from tests.site.pages import NAME

START = "join Kari; join Ola; race Kari Ola; weather rain 1-4 sun 9-20 = 20"


@pytest.fixture
def race(new_table):
    table = new_table("formula-de")
    table(START)
    return table


def test_a_tap_plays_its_line_and_undo_says_what_it_takes_back(visit, race):
    screen = visit(race.folder).open().press("1 1\N{EN DASH}2", line="Kari 1")
    assert race.last("act.gear")[0].text == "Kari 1"
    assert screen.texts("#undo") == ["Undo Gear: Kari, 1"]
    assert screen.visitor.open().texts("#last-action li") == screen.texts("#last-action li")
    assert screen.press("Undo").texts("#undo") == [
        "Undo Roll the weather: 1\N{EN DASH}4, 9\N{EN DASH}20"
    ]


def test_a_refusal_stands_at_its_form_which_keeps_what_was_entered(visit, new_table):
    table = new_table("formula-de")
    table("join Kari; join Ola; race Kari Ola")
    screen = visit(table.folder).open()
    for tyres, reason in (("9", "23"), ("many", "not a whole number")):
        screen = screen.press("Build a car", {"value:car": "Ola", "value:tyres": tyres})
        [fault] = screen.texts("[data-verb=build] .refused-here")
        assert reason in fault
        kept = screen.form("Build a car").fields
        assert (kept["value:car"], kept["value:tyres"]) == ("Ola", tyres)
    screen.press("Build a car", {"value:tyres": "7", "value:brakes": "2"})
    assert table.last("act.build")[0].text == "build Ola 7 2 3 3 3 2"


def test_abandoning_is_folded_away_and_asks_first(visit, race):
    screen = visit(race.folder).open()
    assert not screen.has("button[value=abandon]")
    assert screen.texts("#rare [data-verb=abandon] summary") == ["Abandon the race"]
    screen.press("Yes: Abandon the race")
    assert not race.state.playing


def test_a_forgotten_report_is_chosen_from_a_list(visit, race):
    race("Kari 1 = 9 2; Ola 1 = 9 2")
    screen = visit(race.folder).open()
    screen.press("Add what was forgotten", {"value:car": "Kari", "value:report": "brake 1"})
    assert race.state.race.cars["Kari"].wear["brakes"] == 2


def test_each_car_has_a_card_on_which_its_name_stays_text(visit, new_table):
    table = new_table("formula-de")
    table(f'join {NAME}; race "{NAME}"; weather rain 1-4 sun 9-20')
    screen = visit(table.folder).open()
    assert screen.texts(".car-cards h2") == [NAME, "NPC1", "NPC2", "NPC3", "NPC4"]
    assert screen.texts("[data-verb=gear] .row-name") == [NAME]


def test_a_norwegian_league_is_refereed_in_norwegian(visit, new_table):
    table = new_table("formula-de", 'lang = "no"')
    table(f"{START}; Kari 1 = 9 2")
    visitor = visit(table.folder)
    screen = visitor.open()
    assert screen.has("html[lang=no]")
    assert screen.texts("[data-verb=brake] summary") == ["Brems"]
    assert "Girkasse" in screen.texts(".car-cards dt")
    assert visitor.open("/settings").has("html[lang=en]")
    english = screen.press("English")
    assert english.texts("[data-verb=brake] summary") == ["Brake"]
    assert english.press("Norsk").has("html[lang=no]")


def test_the_norwegian_words_have_the_keys_and_fields_of_the_english():
    field = re.compile(r"\{(\w+)(?::[^|}]*)?\}")
    norwegian_folders = tuple(folder / "no" for folder in PageWording.folders)
    for area in AREAS:
        pairs = catalogue(PageWording.folders, area)
        for key, words in catalogue(norwegian_folders, area).items():
            assert set(field.findall(words)) == set(field.findall(pairs[key][0])), key
    untranslated = catalogue(PageWording.folders, "table").keys() - catalogue(
        norwegian_folders, "table"
    )
    # A league has no secret orders.
    assert [key for key in untranslated if not key.startswith("table.secret.")] == []


def test_a_match_can_be_read_and_watched_from_the_table(visit, race):
    screen = visit(race.folder).open()
    assert screen.follow("Read the report").has("iframe.gazette")
    link = screen.press("Prepare the replay").tree.css_first(".watch a[target]")
    assert link.attributes["href"].endswith(f"/replay/{race.state.match.replace('/', '-')}.html")
