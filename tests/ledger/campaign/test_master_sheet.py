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


def credit(team, limit=5000):
    return {"team": team, "limit": limit, "reason": "a guarantee"}


def edit_by_hand(campaign, text):
    path = campaign._folder.private / "master" / "1-1.toml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")


TWO_FAULTS = """
[[credit]]
team = "Nobody"
limit = 5000
reason = "a guarantee"

[[credit]]
team = "Ford"
limit = -1
reason = "a guarantee"
"""


def test_a_sheet_with_faults_is_mended_part_by_part_and_takes_no_new_fault(campaign):
    assert campaign.master_sheet_faults() == ()
    edit_by_hand(campaign, TWO_FAULTS)
    assert [(fault.line, fault.key) for fault in campaign.master_sheet_faults()] == [
        (9, ("credit", 1, "limit"))
    ]
    keys = campaign.master_sheet().data["keys"] | {"editorial": "Hello"}
    with pytest.raises(PitbookError):
        campaign.store_master_sheet("1/1", keys)
    campaign.store_master_sheet("1/1", keys, keep_faults=True)
    with pytest.raises(PitbookError) as refusal:
        campaign.store_master_sheet("1/1", keys | {"deadline": "soon"}, keep_faults=True)
    assert [fault.key for fault in refusal.value.faults] == [("deadline",)]

    # The first fault has hidden the second.
    campaign.store_master_sheet("1/1", keys | {"credit": [credit("Nobody")]}, keep_faults=True)
    assert [fault.key for fault in campaign.master_sheet_faults()] == [("credit", 0)]
    campaign.store_master_sheet("1/1", keys | {"credit": [credit("Ford")]}, keep_faults=True)
    assert campaign.master_sheet_faults() == ()


def test_a_sound_sheet_gets_no_fault_even_in_a_part_that_stays(campaign):
    contract = {"driver": "Nova", "year": 1, "team": "Ford", "salary": 50_000, "reason": "a gift"}
    newcomer = {"name": "Nova", "rating": 9}
    campaign.store_master_sheet("1/1", {"new_driver": [newcomer], "contract": [contract]})
    with pytest.raises(PitbookError, match="Nova"):
        campaign.store_master_sheet("1/1", {"contract": [contract]}, keep_faults=True)


def test_a_warning_about_a_dict_names_no_key_and_is_in_the_language_asked_for(campaign):
    report = campaign.store_master_sheet("1/1", {"race": {"name": "Spa"}}, lang="de")
    assert report.warnings == (
        "Dieses Rennen zahlt kein Preisgeld, denn es hat keine Platzgelder.",
    )


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"first_digit": 7}, "must start below"),
        ({"new_driver_min_rating": 99}, "above the highest"),
        ({"max_sections": 1}, "more sections"),
    ],
)
def test_house_rules_that_clash_are_refused_in_words(tmp_path, rules, words):
    with pytest.raises(PitbookError, match=words):
        Campaign.create(tmp_path / "club").store_master_sheet("1/1", {"rules": rules})


def test_the_next_round_is_told_as_it_will_be_announced(tmp_path):
    races = [{"name": "Monza"}, {"name": "Spa", "bonus": [{"kind": "PQ", "money": [1000]}]}]
    setup = {"race": races, "rules": {"rounds_per_year": 2}}
    campaign = Campaign.create(tmp_path / "club", setup=setup)
    coming = campaign.next_round()
    assert (coming["round"], coming["deadline"], coming["beacon_source"]) == ("1/2", "", "")
    usual_race = campaign.resolve("1/1", dry_run=True).data["next"]
    assert campaign.resolve("1/1", master={"race": coming["race"]}).data["next"] == usual_race
    coming = campaign.next_round()
    assert (coming["round"], coming["race"]["name"]) == ("2/1", "Monza")
