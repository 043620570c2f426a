"""A preview is never told as a turn, and a piece keeps its letter, whatever the rules version."""

import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger import PitbookError
from tests.needs import scaled
from tests.projections.wide_turns.test_picture import CART, key_on, pieces_on
from tests.replays import frames_of, replay_on
from tests.table import GameTable

STREET = f"{CART}; creature Elf small at -1 2 cmd 9; creature Orc medium at 3 3 cmd 9; start"
AS_A_TURN = "Turning left, Cart sweeps"
AS_A_PREVIEW = "Preview only: if Cart turned left, it would sweep"


@pytest.fixture(params=[1, 2, 3])
def version(request):
    return request.param


@pytest.fixture
def street(tmp_path, version):
    table = GameTable(tmp_path, "wide-turns", version=version)
    table(STREET)
    return table


def on_one_line(text):
    return " ".join(text.split())


def letters_in(scene):
    return {piece["name"]: piece["letter"] for piece in scene["pieces"]}


def replay_of(table):
    return replay_on(table.book.publish(table.folder.parent / "site").parent / "replay/m1.html")


def test_all_but_the_old_reports_tell_a_preview_as_one(street, version):
    book = street.book
    answer = book.act("area Cart left")
    logged = " ".join(event["words"] for event in book.events())
    for told in (answer.text, logged, book.explain("m1").text):
        assert AS_A_PREVIEW in on_one_line(told)
        assert "The DC for Cart would be 5" in on_one_line(told)
        assert AS_A_TURN not in on_one_line(told)
    assert "would have to ram" in on_one_line(book.explain("m1").text)
    assert "Cart has not turned" in on_one_line(book.status().text)
    assert answer.data["state"]["preview"]
    assert "Preview of the turning area" in key_on(book.gazette_html())
    for report in (book.gazette().text, book.gazette_html()):
        assert (AS_A_PREVIEW in on_one_line(report)) == (version == 3)
        assert (AS_A_TURN in on_one_line(report)) == (version < 3)
    assert ("preview" in book.gazette().data["state"]) == (version == 3)


def test_the_turn_after_a_preview_is_told_as_a_turn(street):
    street("area Cart left")
    answer = street.book.act("turn Cart left = 10")
    assert AS_A_TURN in answer.text
    assert "review" not in answer.text
    assert not answer.data["state"]["preview"]


def test_a_preview_that_is_not_stored_is_told_as_one_too(street):
    street("area Cart left")
    assert AS_A_PREVIEW in street("area Cart left")


def test_a_replay_counts_no_preview_as_a_turn_and_draws_it_otherwise(street):
    street("area Cart right; area Cart left; turn Cart left = 10")
    replay = replay_of(street)
    titles = [section.title for section in replay.sections[1:]]
    assert titles[:2] == ["Preview: Cart", "Preview: Cart"]
    assert [re.sub(r"^\w+ ", "", title) for title in titles[2:]] == ["1: Cart"]
    areas = {}
    for step, frame in zip(replay.steps, frames_of(replay), strict=True):
        for words in (AS_A_PREVIEW, AS_A_TURN):
            if step.words.startswith(words):
                areas[words] = frame["area"]
    assert areas[AS_A_PREVIEW]["at"] == areas[AS_A_TURN]["at"]
    assert areas[AS_A_PREVIEW] != areas[AS_A_TURN]


def test_a_piece_keeps_its_letter_everywhere_but_in_the_old_reports(street, version):
    book = street.book
    street("remove Elf; creature Imp tiny at 2 0 cmd 9")
    kept = {"Cart": "A", "Orc": "C", "Imp": "D"}
    shown = book.act("show")
    assert letters_in(shown.data["state"]) == kept
    assert re.search(r"^ +3 .* C ", shown.text, re.MULTILINE)
    assert pieces_on(shown.html())["piece:Orc"].find(".//text").text == "C"
    in_report = kept if version == 3 else {"Cart": "A", "Orc": "B", "Imp": "C"}
    assert letters_in(book.gazette().data["state"]) == in_report
    assert pieces_on(book.gazette_html())["piece:Orc"].find(".//text").text == in_report["Orc"]


def test_a_replay_has_the_letters_from_before_its_encounter(street):
    street("end; undo; remove Elf")
    street("abandon; start")
    replay = replay_on(street.book.publish(street.folder.parent / "site").parent / "replay/m2.html")
    assert frames_of(replay)[-1]["card:Orc"]["sign"] == "C"


def test_letters_are_used_again_only_when_there_are_no_others(tmp_path):
    table = GameTable(tmp_path, "wide-turns")
    rats = [f"creature Rat{number}x tiny at {number} 0 cmd 3" for number in range(52)]
    lines = [*rats, "remove Rat1x", "creature Cat tiny at 0 1 cmd 3"]
    letters = letters_in(table.book.act_script(table.file("rats", "\n".join(lines))).data["state"])
    assert letters["Cat"] == "B"
    assert len(set(letters.values())) == 52


NAMES = st.sampled_from(["Ant", "Bee", "Cat", "Dog"])
LINES = st.one_of(
    NAMES.map("creature {} tiny at 0 0 cmd 3".format),
    NAMES.map("remove {}".format),
    st.just("undo"),
)


@settings(max_examples=scaled(8, 100), deadline=None, derandomize=True)
@given(lines=st.lists(LINES, min_size=6, max_size=14))
def test_no_action_changes_the_letter_of_a_piece_that_stays(tmp_path_factory, lines):
    book = GameTable(tmp_path_factory.mktemp("letters"), "wide-turns").book
    before = {}
    for line in lines:
        with suppress(PitbookError):
            book.act(line)
        after = letters_in(book.act("show").data["state"])
        assert len(set(after.values())) == len(after)
        assert all(after[name] == before[name] for name in before.keys() & after.keys())
        before = after
