"""The game master watches a race from his own page."""

from tests.cli.ui.test_round_playing import start
from tests.cli.ui.test_settings import fetched, preview_address
from tests.club import entry

PREPARE = "Prepare the replay"


def test_a_played_round_and_its_gazette_lead_to_the_replay(visit, pitbook):
    campaign = start(pitbook)
    screen = visit(pitbook.folder).open("/round/play").press("Play round 1/1").press(PREPARE)
    assert screen.texts("a[target]") == ["Watch the race"]
    address = preview_address(screen)
    assert "Race 1/1" in fetched(address)
    gazette = screen.visitor.open("/gazette/read")
    assert preview_address(gazette) == address

    sheet = pitbook.file("right.txt", entry("Ford", [40, 60]))
    pitbook("amend", "1/1", sheet, "--reason", "misread", "--yes")
    assert "after a correction" in fetched(preview_address(gazette.reload().press(PREPARE)))
    assert not screen.visitor.open("/gazette/read?edition=1").has("a[target]")
    assert campaign.rounds == ["1/1"]


def test_nothing_is_offered_without_a_race(visit, pitbook):
    visitor = visit(pitbook.init().folder)
    assert PREPARE not in visitor.open("/gazette/read").text
    assert PREPARE not in visitor.open("/round/play").press("Play round 1/1").text
    assert PREPARE not in visitor.open("/gazette/read").text
