"""House rules and sponsors that change over the years."""

import re

import pytest

from ledger import PitbookError
from tests.league import SPONSORS, standings, take
from tests.table import play_example


def announce(table, text):
    return table.book.announce(table.file("notice.toml", text), reason="a vote")


def test_a_leagues_rules_change_between_seasons_and_earlier_reports_stay(new_table):
    league = new_table("formula-de")
    take(league, A=[1, 2])
    notice = "[rules]\nraces = 3\ndiscards = 1\n" + SPONSORS
    with pytest.raises(PitbookError, match="only between seasons"):
        announce(league, notice)
    league("close")
    reports = [league.book.gazette(race).text for race in ("1/1", "1/2")]
    announce(league, notice)
    league("join B; undo")
    take(league, A=[1, 4, 2])
    assert standings(league, "net", "gross") == [(3, 7)]
    assert (league.state.season.over, len(league.state.sponsor_table)) == (True, 20)
    assert [league.book.gazette(race).text for race in ("1/1", "1/2")] == reports
    assert league.book.verify().ok


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[rules]\nrace = 3", "line 2: rules.race"),
        ("[rules]\ndiscards = 12", "less than the season's 12 races"),
        (SPONSORS[: SPONSORS.index("[[sponsor]]", 1)], "list 20 or none, not 1"),
    ],
)
def test_a_faulty_notice_is_refused(new_table, text, cause):
    with pytest.raises(PitbookError, match=cause):
        announce(new_table("formula-de"), text)


@pytest.mark.parametrize(
    ("game", "key", "value"), [("stokk-kar", "fixed_sp", True), ("autoscooter", "cars_of_two", 3)]
)
def test_house_rules_change_between_matches(pitbook, game, key, value):
    play_example(pitbook, game)
    report = pitbook("gazette", "m1")
    rules = pitbook.json("rules")
    notice = pitbook.file("notice.toml", f"[rules]\n{key} = {str(value).lower()}")
    pitbook("act", "undo")
    assert "within a match" in pitbook.refuses("announce", notice, "--reason", "a vote")
    pitbook("act", "abandon")
    pitbook("announce", notice, "--reason", "a vote")
    assert pitbook.json("rules") == rules | {key: value}
    assert pitbook("gazette", re.search(r"action (\d+)", report)[1]) == report
    assert "a vote" in pitbook("verify")
