import pytest

from ledger.audit.kept_text import GazetteText

TRUE = """Title
=====
Ford pays -1,700 to \u010capek
Lotus is not fined
March retires
Write to gm@example.org
Seal"""
GAZETTE = GazetteText(TRUE, heading="=====")


def test_a_text_may_be_wrapped_and_quoted_anew_but_its_numbers_not_regrouped():
    gazette = GazetteText("Ford  1  23\nSeal")
    assert gazette.start_in("Hello\n> Ford 1\n> 23 Seal") == len("Hello\n> ")
    assert gazette.start_in("Ford  12  3\nSeal") is None
    assert gazette.first_difference("Ford  12  3\nSeal") == ("Ford  1  23", "Ford 12 3")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("-1,700", "1,700"),
        ("-1,700", "-17,00"),
        ("-1,700", "-1,700,000"),
        ("not ", ""),
        ("Lotus", "Ford wins\nLotus"),
        ("Ford pays -1,700 to \u010capek\nLotus is not fined", "Lotus is not fined\nFord pays"),
    ],
)
def test_other_words_or_figures_are_a_change(old, new):
    copy = TRUE.replace(old, new)
    assert GAZETTE.start_in(copy) is None
    assert GAZETTE.is_changed_in(copy)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\u010c", "?"),
        ("\u010c", "C"),
        ("pays -1,700", "[...]"),
        ("Lotus is not fined", "(the rest is of no interest)"),
        ("gm@example.org", "gm at example dot org"),
        ("=====\nFord", "Lotus"),
    ],
)
def test_what_saving_or_shortening_can_do_is_neither_a_change_nor_the_gazette(old, new):
    copy = TRUE.replace(old, new)
    assert GAZETTE.start_in(copy) is None
    assert not GAZETTE.is_changed_in(copy)


def test_a_line_that_is_dropped_is_a_change_unless_the_copy_shows_that_it_is_shortened():
    dropped = TRUE.replace("Lotus is not fined\n", "")
    assert GAZETTE.has_lines_dropped_in(dropped)
    for honest in (
        TRUE.replace("Lotus is not fined", "[...]"),
        TRUE.replace("\u010c", "C"),
        TRUE.replace("\u010c", "?"),
        TRUE.replace("gm@example.org", ""),
        "> " + dropped.replace("\n", "\n> "),
        "Title\n=====\nSeal",
    ):
        assert not GAZETTE.has_lines_dropped_in(honest), honest
