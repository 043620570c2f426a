"""How the lines of a text report are broken."""

from hypothesis import example, given
from hypothesis import strategies as st

from projections.render.layout import WIDTH, wrap


@given(text=st.text("aDM1 \t", max_size=WIDTH + 10), first=st.sampled_from(["", "  AS1   "]))
@example(text="a" * (WIDTH - 2) + " a", first="")
@example(text="a" * (WIDTH - 1) + " a", first="")
@example(text=" a  a ", first="  AS1   ")
def test_a_text_that_fits_is_set_like_any_other(text, first):
    # With a `rest`, a text is always set word by word.
    assert wrap(text, first) == wrap(text, first, " " * len(first))
