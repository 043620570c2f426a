"""A refused script of actions names its faults, each with its line, and in every language."""

import pytest

from ledger.files.faults import FaultyFileError


def refusal_of(table, script):
    with pytest.raises(FaultyFileError) as error:
        table.book.act_script(table.file("play.txt", script))
    assert table.book.open_round == "1"
    return error.value


def test_later_lines_are_checked_for_what_is_wrong_in_any_state(new_table):
    script = "start Ann\n\ngo\nundo\nodrer 1 1 1\ngo = x\nquit\nnonsense"
    refusal = refusal_of(new_table("autoscooter"), script)
    assert [fault.line for fault in refusal.faults] == [1, 5, 6]
    assert "Did you mean `order`?" in refusal.faults[1].cause
    assert "Ist `order` gemeint?" in refusal.faults[1].cause_in("de")
    assert "Mend those lines" in str(refusal)


def test_a_driver_whom_the_refused_line_would_have_added_is_no_fault(new_table):
    refusal = refusal_of(new_table("formula-de"), "jion Kari\nrace Kari\nKari 1")
    assert [fault.line for fault in refusal.faults] == [1]
    assert "Mend that line" in str(refusal)


@pytest.mark.parametrize("script", ["# nothing", "%PDF", "next"])
def test_a_leagues_refusal_has_its_cause_in_three_languages(new_table, script):
    (fault,) = refusal_of(new_table("formula-de"), script).faults
    assert len({fault.cause_in(lang) for lang in ("en", "de", "no")}) == 3
