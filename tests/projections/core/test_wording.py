"""Whatever a game can say, it can say in both languages."""

import re
import string

import pytest

from events.base import tag_of
from events.games import GAMES
from ledger.games import game_named
from projections.core.wording import catalogue
from tests.paths import ROOT


def fields_of(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


def test_both_languages_say_the_same_things():
    for path in ROOT.glob("projections/*/wording/*.toml"):
        for key, entry in catalogue((path.parent,), path.stem).items():
            if not key.endswith(".by"):
                english, german = entry
                assert fields_of(english) == fields_of(german), key


@pytest.mark.parametrize("game", [*map(game_named, GAMES)], ids=GAMES)
def test_every_type_of_event_and_every_house_rule_has_words(game):
    keys = catalogue(game.version(1).wording.folders, "event").keys()
    for tag in map(tag_of, game.codec.types):
        assert keys & {f"event.{tag}", f"event.{tag}.by", f"event.{tag.partition('.')[0]}"}, tag
    for name in game.fold.empty().rules.__struct_fields__:
        assert re.search(r"[A-Z]+\d+", game.version(1).wording("de")(f"rule.{name}"))


@pytest.mark.parametrize("name", GAMES[1:])
def test_every_refusal_of_a_table_game_has_words_and_all_its_words_are_used(name):
    folder = ROOT / "ledger" / name.replace("-", "_") / "rules"
    wording = game_named(name).version(1).wording.folders
    source = "".join(path.read_text(encoding="utf-8") for path in folder.glob("*.py"))
    known = {key.partition(".")[2] for key in catalogue(wording, "illegal")}
    # This finds the reason in `require(..., "A1", "reason")` and in `...Error(rule, "reason")`.
    call = r"""(?:require\((?:[^()]|\([^()]*\))*?,|Error\()\s*(?:"[A-Z]+\d+"|rule),\s*"(\w+)\""""
    assert set(re.findall(call, source)) <= known
    # A verb's own reader refuses lines too.
    source += "".join(path.read_text(encoding="utf-8") for path in folder.parent.glob("*.py"))
    reasons_of_game = {key.split(".")[1] for key in catalogue(wording[-1:], "illegal")}
    assert {reason for reason in reasons_of_game if f'"{reason}' not in source} == set()
