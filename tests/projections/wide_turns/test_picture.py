"""The picture of the grid stays small and legible, and its key fits it."""

import re
from xml.etree import ElementTree

import pytest

from projections.render.page_words import SavedPage

CART = "vehicle Cart 1 2 at 0 0 north hp 30 hardness 5 cmb 1 skill 30 speed 30 acceleration 30"


@pytest.fixture
def street(new_table):
    table = new_table("wide-turns")
    table(CART)
    return table


def drawing_on(page):
    return ElementTree.fromstring(re.search(r"<svg.*?</svg>", page)[0])


def pieces_on(page):
    return {group.get("data-key"): group for group in drawing_on(page)}


def key_on(page):
    return SavedPage(re.search(r'<footer class="key">.*?</footer>', page)[0]).signposts


def test_the_key_has_the_signs_that_are_used_and_the_text_keeps_its_notes(street):
    assert "Turning area" not in key_on(street.book.gazette_html())
    street("object Post small at 0 3 hp 60 hardness 8 immobile; start; turn Cart left = 10")
    page = street.book.gazette_html()
    for words in ("Vehicle", "Solid object", "Turning area", "Where the turn ends", "Target"):
        assert words in key_on(page)
    assert "Creature" not in key_on(page)
    assert {"area", "end", "target:Post"} <= pieces_on(page).keys()
    assert "Brackets mark" not in page
    assert "Brackets mark" in street.book.gazette().text


def test_pieces_on_one_square_are_all_seen_or_named(street):
    street(";".join(f"creature Rat{letter} tiny at 2 2 cmd 3" for letter in "abcde"))
    page = street.book.gazette_html()
    rats = [group for key, group in pieces_on(page).items() if key.startswith("piece:Rat")]
    assert len({rat.get("transform") for rat in rats}) == 4
    assert "Under another piece: F." in key_on(page)


def test_a_letter_moves_out_from_under_a_smaller_piece(street):
    street("creature Ogre huge at 3 3 cmd 9; creature Elf small at 4 4 cmd 9")
    letter = pieces_on(street.book.gazette_html())["piece:Ogre"].find(".//text")
    assert (letter.text, letter.get("x")) == ("B", "-40")


def test_many_pieces_far_apart_make_a_small_drawing_that_the_audit_accepts(street):
    lines = [
        f"creature Elf{step}x small at {19 * step} {-19 * step} cmd 3" for step in range(1, 52)
    ]
    street.book.act_script(street.file("elves.txt", "\n".join([*lines, "start"])))
    page = street.book.gazette_html(lang="de")
    assert len(ElementTree.tostring(drawing_on(page))) < 3000
    assert "Außerhalb der Zeichnung: B, C," in key_on(page)
    assert street.book.verify(against=[street.file("kept.html", page)]).ok


def test_a_name_stays_text(street):
    name = "<b>'&{x}var(--ink)"
    street(f"creature {name} small at 1 1 cmd 3")
    assert f"piece:{name}" in pieces_on(street.book.gazette_html())
    assert "<b>'" not in street.book.gazette_html()
    assert street.book.gazette_pdf().startswith(b"%PDF")
