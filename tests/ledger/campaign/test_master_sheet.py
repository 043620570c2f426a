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


def write_by_hand(pitbook, data, name="1-1.toml"):
    folder = pitbook.folder / "private" / "master"
    folder.mkdir()
    (folder / name).write_bytes(data)
    return folder / "1-1.toml"


@pytest.mark.parametrize("name", ["1-1.toml", "1-1.toml.txt"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_dict_goes_into_the_file_from_notepad(campaign, pitbook, encoding, name):
    text = '# Grüße für später\r\ndeadline = 2999-01-15 # fest\r\neditorial = "alt" # kürzen\r\n'
    path = write_by_hand(pitbook, text.encode(encoding), name)
    keys = campaign.master_sheet().data["keys"]
    campaign.store_master_sheet("1/1", keys)
    assert path.read_bytes() == text.encode(encoding)
    keys["editorial"] = "Łódź\n\n🏁"
    assert campaign.store_master_sheet("1/1", keys).data["keys"] == keys
    expected = text.replace('"alt"', '"""\r\nŁódź\r\n\r\n🏁"""')
    assert path.read_bytes().decode("utf-8-sig") == expected


def test_the_printed_form_keeps_every_line_and_its_examples_can_still_be_used(campaign, pitbook):
    form = campaign.master_form()
    path = write_by_hand(pitbook, form.encode())
    keys = {"editorial": "Hello", "credit": [{"team": "Ford", "limit": 5, "reason": "asked"}]}
    text = campaign.store_master_sheet("1/1", keys).text
    comments = [line for line in text.split("\n") if line.startswith("#")]
    assert comments == [line for line in form.split("\n") if line]
    path.write_text(text.replace("# [rules]", "[rules]"), encoding="utf-8")
    assert campaign.master_sheet().data["keys"] == keys | {"rules": {}}


def test_a_file_that_is_not_toml_is_kept_as_comments(campaign, pitbook):
    write_by_hand(pitbook, b'editorial = "An hour\n\nof work"')
    stored = campaign.store_master_sheet("1/1", {"editorial": "new"})
    assert stored.data["keys"] == {"editorial": "new"}
    assert stored.text.endswith('# editorial = "An hour\n#\n# of work"\n')
    assert "was not valid TOML" in stored.warnings[0]


def test_a_file_that_is_no_text_is_not_replaced_by_a_dict(campaign, pitbook):
    path = write_by_hand(pitbook, b"{\\rtf1 Hello}")
    with pytest.raises(PitbookError, match="RTF"):
        campaign.store_master_sheet("1/1", {"editorial": "new"})
    assert path.read_bytes() == b"{\\rtf1 Hello}"


def test_a_fault_of_a_merged_dict_has_its_key_and_no_line(campaign, pitbook):
    path = write_by_hand(pitbook, b'# mine\ndeadline = "soon"\n')
    with pytest.raises(PitbookError) as refusal:
        campaign.store_master_sheet("1/1", {"deadline": "soon", "editorial": "x"})
    assert [(fault.key, fault.line) for fault in refusal.value.faults] == [(("deadline",), None)]
    assert path.read_bytes() == b'# mine\ndeadline = "soon"\n'


def test_an_editorial_from_a_browser_comes_back_exactly_and_is_played(campaign):
    editorial = 'He said """no""".\r\n\r\nC:\\new\\\r\n[[credit]]\r\n"Bye"'
    for text in ("first", editorial):
        campaign.store_master_sheet("1/1", {"editorial": text})
    assert campaign.master_sheet().data["keys"] == {"editorial": editorial}
    assert campaign.resolve("1/1").data["editorial"] == editorial.replace("\r", "")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('editorial = "Hello,\n\nand bye."', 1, "ends before its text does"),
        ("editorial = 'Hello,\n\nand bye.'", 1, "ends before its text does"),
        ('editorial = "Ford = 1.500.000\n\nand bye."', 1, "ends before its text does"),
        ('editorial = "He said „no“\n\nand bye."', 1, "ends before its text does"),
        ('editorial = "He said "no"\n\nand bye."', 1, "ends before its text does"),
        ('editorial = "Hello,"\n\n"and bye."', 3, "outside any quotes"),
        ('editorial = """\nHello,\n"""\n\nand „bye“.', 5, "outside any quotes"),
        ('# editorial = """\nHello,\n\nand bye.\n# """', 2, "outside any quotes"),
        ('\neditorial = """Hello,\n\nand bye."\ndeadline = 2999-01-15\n', 2, "never ends"),
    ],
)
def test_a_paragraph_break_in_a_typed_editorial_is_explained(campaign, pitbook, text, line, cause):
    write_by_hand(pitbook, text.encode())
    with pytest.raises(PitbookError) as refusal:
        campaign.resolve("1/1")
    [fault] = refusal.value.faults
    assert fault.line == line
    assert cause in fault.cause
    assert "three quotes" in fault.cause
    assert "drei Anführungszeichen" in fault.cause_in("de")
