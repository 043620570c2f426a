"""A table game's campaign moves to the newest rules without a terminal."""

import pytest

from cli.ui.wording import PageWording
from events.games import GAMES
from ledger.games import game_named
from tests.table import GameTable


def test_the_newest_rules_are_offered_between_matches(visit, tmp_path):
    table = GameTable(tmp_path, "autoscooter", 'lang = "de"', version=1)
    table("start Ann Ben")
    visitor = visit(table.folder)
    assert not visitor.open("/settings").has("[name=reason]")
    table("abandon")
    screen = visitor.open("/settings").press("Ab jetzt nach Version 2 spielen")
    assert not screen.has("[name=reason]")
    assert table.book.rules_versions()["current"] == 2
    assert "Punktechips" in table("start Ann Ben")
    assert table.book.verify().data["faults"] == []


@pytest.mark.parametrize("game", GAMES[1:])
def test_the_page_can_say_what_each_version_changes(game):
    _first, *later = game_named(game).versions
    for number in later:
        assert f"version {number}" in PageWording("en")(f"rules_version.news.{game}.{number}")
