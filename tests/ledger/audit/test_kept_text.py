from ledger.audit.kept_text import Printed


def test_a_text_may_be_wrapped_and_quoted_anew_but_its_numbers_not_regrouped():
    printed = Printed("Ford  1  23\nSeal")
    assert printed.start_in("Hello\n> Ford 1\n> 23 Seal") == len("Hello\n> ")
    assert printed.start_in("Ford  12  3\nSeal") is None
    assert printed.first_difference("Ford  12  3\nSeal") == ("Ford  1  23", "Ford 12 3")
