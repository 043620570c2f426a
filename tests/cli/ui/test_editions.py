"""The standings and the explanations offer each edition of a corrected round."""

from tests.league import imported
from tests.ledger.campaign.test_editions import RESULTS, amended_club

SUPERSEDED = "This is edition 1. A later one has replaced it."


def test_a_corrected_round_offers_its_first_edition(visit, pitbook):
    visitor = visit(amended_club(pitbook).folder)
    standings = visitor.open("/history?round=1/1")
    first = standings.follow("Read edition 1")
    assert standings.texts(".columns tbody tr")[0].startswith("1 Lotus")
    assert first.texts(".columns tbody tr")[0].startswith("1 Ford") and SUPERSEDED in first.text
    assert "edition" not in visitor.open("/history?round=start").text
    assert visitor.open("/history?round=1/1&edition=3").status == 404

    why = visitor.open("/disputes/why?round=1/1&about=team:Ford")
    first = why.follow("Read edition 1")
    assert "Ford has sent its sheets." not in why.text
    assert "Ford has sent its sheets." in first.text and SUPERSEDED in first.text
    assert first.follow("Read edition 2").texts("#answer-why") == why.texts("#answer-why")
    assert "has no edition 3" in visitor.open(f"{why.address}&edition=3").text


def test_a_corrected_race_of_a_league_offers_its_first_edition(visit, new_table):
    league = new_table("formula-de")
    imported(league, RESULTS.format(1, 2))
    imported(league, RESULTS.format(2, 1), replace=True, reason="misread")
    visitor = visit(league.folder)
    for address in ("/history", "/disputes/why?about=team:Kari"):
        assert SUPERSEDED in visitor.open(address).follow("Read edition 1").text
