import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.core.beacon import as_logged, leaves_no_choice

GAPS = st.sampled_from([" ", ", ", ",", "-", " - ", "/", ";", ".", "\xa0", "\n", " \u200b", " | "])


@given(st.lists(st.integers(0, 99), min_size=3, max_size=7), st.data())
def test_a_draw_is_logged_the_same_however_it_is_written(numbers, data):
    written = [
        data.draw(st.sampled_from([str(n), f"{n:02}"])) for n in data.draw(st.permutations(numbers))
    ]
    logged = as_logged("".join(number + data.draw(GAPS) for number in written))
    assert logged == " ".join(map(str, sorted(numbers)))
    assert leaves_no_choice(logged)


@pytest.mark.parametrize(
    ("logged", "spellings"),
    [
        ("18432.17", ["18,432.17", "18.432,170", "18432,17", "18'432.17"]),
        ("1230", ["1.230", "1,230", "01230", "1230.00", "\u0661\u0662\u0663\u0660"]),
    ],
)
def test_so_is_one_figure(logged, spellings):
    assert {as_logged(own) for own in spellings} == {logged}
    assert leaves_no_choice(logged)


@pytest.mark.parametrize("typed", ["heads", "4 8 15 and 16", "1 234 567", "?"])
def test_anything_else_stays_as_typed_and_leaves_a_choice(typed):
    assert as_logged(typed) == typed
    assert not leaves_no_choice(typed)
