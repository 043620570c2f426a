"""The game master's sheet can wait for its round, and be read again."""

import pytest

from ledger import Campaign, PitbookError
from tests.club import racer


@pytest.fixture
def campaign(pitbook):
    return Campaign(pitbook.init(racer("Ford")).folder)


def test_a_stored_sheet_is_read_back_and_played_in_its_round_only(campaign):
    assert campaign.master_sheet().data == {"round": "1/1", "is_waiting": False, "keys": {}}
    keys = {"editorial": "Grüße!\n\nA second paragraph.", "deadline": "2999-01-15"}
    campaign.store_master_sheet("1/1", keys)
    assert campaign.master_sheet().data == {"round": "1/1", "is_waiting": True, "keys": keys}
    assert campaign.resolve("1/1").data["editorial"] == keys["editorial"]
    assert not campaign.master_sheet().data["is_waiting"]
    assert not campaign.resolve("1/2").data["editorial"]


def test_a_sheet_that_is_given_wins_over_the_waiting_one(campaign):
    campaign.store_master_sheet("1/1", {"editorial": "waiting"})
    assert campaign.resolve("1/1", master={"editorial": "given"}).data["editorial"] == "given"


def test_a_stored_file_keeps_its_comments_and_its_dates_come_back_as_text(campaign):
    text = "# mine\ndeadline = 2999-01-15\n"
    campaign.store_master_sheet("1/1", ("m.toml", text.encode("utf-16")))
    sheet = campaign.master_sheet()
    assert (sheet.text, sheet.data["keys"]) == (text, {"deadline": "2999-01-15"})
    assert campaign.store_master_sheet("1/1", sheet.data["keys"]).ok


@pytest.mark.parametrize(
    ("round", "sheet", "words"),
    [
        ("1/1", {"editoral": "x"}, "Did you mean editorial"),
        ("1/1", {"correction": [{"team": "Frod", "money": 1, "reason": "x"}]}, "no team Frod"),
        ("1/2", {"editorial": "x"}, "The open round is 1/1"),
        ("../x", None, "The open round is 1/1"),
    ],
)
def test_a_refused_sheet_leaves_the_waiting_one(campaign, round, sheet, words):
    campaign.store_master_sheet("1/1", {"editorial": "kept"})
    with pytest.raises(PitbookError, match=words) as refusal:
        campaign.store_master_sheet(round, sheet)
    assert "not played" not in str(refusal.value)
    assert campaign.master_sheet().data["keys"] == {"editorial": "kept"}


def test_a_likely_mistake_is_stored_with_a_warning(campaign):
    [warning] = campaign.store_master_sheet("1/1", {"deadline": "2001-01-15"}).warnings
    assert "is past" in warning


def test_a_broken_file_from_notepad_can_be_read_replaced_and_discarded(campaign, pitbook):
    folder = pitbook.folder / "private" / "master"
    folder.mkdir()
    (folder / "1-1.toml.txt").write_text("editorial = hello", encoding="utf-8")
    sheet = campaign.master_sheet()
    assert (sheet.ok, sheet.text, sheet.data["keys"]) == (False, "editorial = hello", None)
    campaign.store_master_sheet("1/1", {"editorial": "hello"})
    assert [path.name for path in folder.iterdir()] == ["1-1.toml"]
    assert not campaign.store_master_sheet("1/1", None).data["is_waiting"]
    assert list(folder.iterdir()) == []
