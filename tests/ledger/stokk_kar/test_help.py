"""`help` gives the effect of all that a team can choose."""

import pytest

from projections.stokk_kar.workshop import CODES
from tests.manual import TABLE_PAGES


def help_on(table, topic):
    return " ".join(table.book.act(f"help {topic}").text.split())


@pytest.mark.parametrize("lang", ["en", "de"])
def test_help_on_a_team_and_on_each_word_gives_the_same_effect(new_table, lang):
    table = new_table("stokk-kar", f'lang = "{lang}"')
    words = table.book.act("help team").data["words"]
    assert [word["code"] for word in words] == [code for codes in CODES.values() for code in codes]
    for word in words:
        assert word["effect"] in help_on(table, "team")
        assert word["effect"] in help_on(table, word["code"])
        assert word["effect"] in help_on(table, word["title"])


def test_the_manual_has_the_same_effects(new_table):
    table = new_table("stokk-kar", "[rules]\nunwelcome_round = 0")
    manual = TABLE_PAGES["stokk_kar"].read_text(encoding="utf-8")
    for code in (*CODES["advantages"], *CODES["drawbacks"]):
        [word] = table.book.act(f"help {code}").data["words"]
        assert f"| `{code}` | {word['effect']}" in manual


def test_an_effect_is_that_of_the_rules_in_force(new_table):
    assert "The car's weapons may" in help_on(new_table("stokk-kar", version=2), "explosive")
    table = new_table("stokk-kar", "[rules]\nunwelcome_round = 5")
    assert "Each of the team's shooters" in help_on(table, "explosive")
    assert "in round 5 at the latest" in help_on(table, "unwelcome")
    assert "turbo" in table.refuses("help trubo")
