"""Every key of the game master's files is described, and `Campaign.keys` returns that as data."""

import json
import re
import string

import pytest

from events.games import GAMES
from events.languages import LANGUAGES
from ledger import Campaign, PitbookError
from ledger.games import game_named
from projections.core.wording import Wording, catalogue
from tests import keys_page
from tests.paths import ROOT

FILES = [(game, file) for game in GAMES for file in game_named(game).toml_files()]
FILES.append(("turbo2000", "post"))


def all_keys(keys):
    for key in keys:
        yield key
        yield from all_keys(key["keys"] or [])


def key_at(path, file="setup", **options):
    key = {"keys": Campaign.keys(file, **options)}
    for name in path.split("."):
        [key] = [inner for inner in key["keys"] if inner["name"] == name]
    return key


@pytest.mark.parametrize(("game", "file"), FILES)
def test_every_key_has_a_title_and_full_sentences_in_both_languages(game, file):
    english, german = (Campaign.keys(file, game=game, lang=lang) for lang in LANGUAGES)
    assert json.loads(json.dumps(english)) == english
    for in_english, in_german in zip(all_keys(english), all_keys(german), strict=True):
        assert in_english["description"] != in_german["description"]
        for key in (in_english, in_german):
            assert re.fullmatch(r"[^.]+", key["title"])
            assert re.fullmatch(r'[A-ZÄÖÜ"].+\.', key["description"])


def test_every_description_belongs_to_a_key(monkeypatch):
    used = set()
    template_of = Wording.template

    def note_and_look_up(say, key):
        used.add((key, tuple(say.templates(key))))
        return template_of(say, key)

    monkeypatch.setattr(Wording, "template", note_and_look_up)
    for game, file in FILES:
        Campaign.keys(file, game=game)
    for path in ROOT.glob("projections/**/keys.toml"):
        written = {(key, tuple(pair)) for key, pair in catalogue((path.parent,), "keys").items()}
        assert written - used == set(), path


def test_both_languages_of_a_games_files_have_the_same_fields():
    def fields_of(template):
        return {name for _, name, _, _ in string.Formatter().parse(template) if name}

    for path in ROOT.glob("projections/*/wording/files/*.toml"):
        for key, (english, german) in catalogue((path.parent,), path.stem).items():
            assert fields_of(english) == fields_of(german), key


def test_a_key_is_described_in_full():
    assert key_at("race.overtaking", lang="de") | {"description": ""} == {
        "name": "overtaking",
        "title": "Überholkosten",
        "description": "",
        "type": "integer",
        "required": False,
        "default": [2, 4, 8],
        "repeats": True,
        "by_name": False,
        "choices": None,
        "choice_titles": None,
        "minimum": 0,
        "maximum": 999,
        "min_length": None,
        "max_length": None,
        "min_items": None,
        "max_items": None,
        "keys": None,
    }


@pytest.mark.parametrize(
    ("game", "file", "path", "expected"),
    [
        ("turbo2000", "setup", "team", {"type": "table", "repeats": True}),
        ("turbo2000", "setup", "team.name", {"required": True, "min_length": 1, "max_length": 40}),
        ("turbo2000", "setup", "team.development.M.level", {"required": True, "minimum": 1}),
        ("turbo2000", "setup", "race.bonus.kind", {"choices": ["PQ", "PZ", "PR"]}),
        ("turbo2000", "setup", "deadline", {"type": "moment", "default": None}),
        ("turbo2000", "setup", "rules.sponsor_money", {"default": 100_000}),
        ("turbo2000", "master", "rules.sponsor_money", {"default": None}),
        ("turbo2000", "master", "editorial", {"type": "paragraphs"}),
        ("turbo2000", "master", "race", {"type": "table", "repeats": False}),
        ("turbo2000", "master", "race.grid", {"default": 12}),
        ("turbo2000", "notice", "race.grid", {"default": None}),
        ("turbo2000", "post", "schedule.round_days", {"type": "number", "minimum": 0.01}),
        ("turbo2000", "post", "schedule.resolve", {"type": "boolean", "default": False}),
        ("formula-de", "setup", "lang", {"choices": ["en", "de", "no"]}),
        ("formula-de", "setup", "driver.deals", {"type": "integer", "by_name": True}),
        ("formula-de", "setup", "rules.stock_car", {"min_items": 6, "max_items": 6}),
        ("formula-de", "notice", "rules.laps", {"default": None}),
        ("stokk-kar", "setup", "lang", {"choices": ["en", "de"]}),
        ("wide-turns", "setup", "object.across", {"minimum": 1, "maximum": 20}),
    ],
)
def test_what_a_form_needs_to_know(game, file, path, expected):
    assert expected.items() <= key_at(path, file, game=game).items()


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize(("game", "file"), FILES)
def test_every_choice_has_a_label_of_its_own(game, file, lang):
    for key in all_keys(Campaign.keys(file, game=game, lang=lang)):
        if key["choices"] is None:
            assert key["choice_titles"] is None
        else:
            assert list(key["choice_titles"]) == key["choices"]
            assert len(set(key["choice_titles"].values())) == len(key["choices"])


@pytest.mark.parametrize(
    ("game", "path", "choice", "labels"),
    [
        ("turbo2000", "race.bonus.kind", "PQ", ["Grid position (PQ)", "Startplatz (PQ)"]),
        ("formula-de", "rules.pit_die", "gear4", ["Die of gear 4", "Würfel des 4. Gangs"]),
        ("stokk-kar", "team.weapon", "heavy-bolter", ["Heavy bolter", "Schwerer Bolter"]),
        ("wide-turns", "vehicle.heading", "north", ["North", "Norden"]),
        ("autoscooter", "car.heading", "ne", ["North-east", "Nordosten"]),
    ],
)
def test_a_choice_is_labelled_in_the_games_terms(game, path, choice, labels):
    keys = [key_at(path, game=game, lang=lang) for lang in LANGUAGES]
    assert [key["choice_titles"][choice] for key in keys] == labels


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize(("game", "file"), FILES)
def test_no_description_names_a_command_or_the_syntax_of_a_file(game, file, lang):
    for key in all_keys(Campaign.keys(file, game=game, lang=lang)):
        assert not re.search(r"`pitbook |--[a-z]|\btrue\b|this table", key["description"])


def test_a_league_in_norwegian_gets_its_keys_in_english():
    assert key_at("season", game="formula-de", lang="no")["title"] == "First season"


@pytest.mark.parametrize(
    ("file", "options", "message"),
    [
        ("master", {"game": "stokk-kar"}, "It has: setup, notice"),
        ("setup", {"game": "chess"}, "no game 'chess'"),
        ("setup", {"lang": "no"}, "speaks en and de"),
    ],
)
def test_an_unknown_file_game_or_language_is_refused(file, options, message):
    with pytest.raises(PitbookError, match=message):
        Campaign.keys(file, **options)


def test_the_page_of_keys_is_up_to_date():
    written = keys_page.PAGE.read_text(encoding="utf-8")
    assert written == keys_page.page(), "Run `python -m tests.keys_page`."
