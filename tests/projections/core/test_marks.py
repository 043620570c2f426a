"""Marking the difference of two texts loses no word, and marks no more than it must."""

from hypothesis import given
from hypothesis import strategies as st

from projections.core.changes.marks import Sides, marked_lines, side_by_side
from projections.core.wording import Wording
from projections.render.document import Span, spans_in, text

SAY = Wording("en")
SIDES = Sides("old", "new")
some_lines = st.lists(st.text("ab1.,< \tø", min_size=1, max_size=8), min_size=1, max_size=6)


def words_in(card, *styles):
    return "".join(span.text for span in spans_in(card.blocks) if span.style in styles)


@given(some_lines, some_lines)
def test_each_side_has_its_own_lines_and_both_share_what_is_not_marked(old, new):
    block = marked_lines(old, new, SIDES, SAY)
    if old == new:
        assert block is None
        return
    old_card, new_card = block.blocks
    assert words_in(old_card, "code", "removed").splitlines() == old
    assert words_in(new_card, "code", "inserted").splitlines() == new
    assert words_in(old_card, "code") == words_in(new_card, "code")


def test_only_the_changed_amount_is_marked():
    block = marked_lines(["BAU: W 60.000", "F: Alt"], ["BAU: W 600.000", "F: Alt"], SIDES, SAY)
    assert words_in(block, "removed") == "60.000"
    assert words_in(block, "inserted") == "600.000"


def test_only_the_rows_that_differ_are_marked_and_equal_lists_are_folded():
    old = [text("1. Alt"), text("2. Berg")]
    shorter = side_by_side("Result", old, old[:1], SIDES, SAY)
    assert not shorter.folded
    assert shorter.blocks[0].rows == [
        [old[0], old[0]],
        [[Span("2. Berg", style="differs")], [Span("\N{EN DASH}", style="differs")]],
    ]
    assert side_by_side("Result", old, old, SIDES, SAY).folded
