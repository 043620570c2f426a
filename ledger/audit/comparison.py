"""The result of comparing the log with a file that a player has kept."""

from collections.abc import Sequence
from typing import NamedTuple

from ledger.core.history import PlayRef
from projections.core.report import Report


class Comparison(NamedTuple):
    """Its report is not `ok` if the file and the log disagree."""

    report: Report
    cautions: Sequence[str] = ()
    # The file's name, if only its seal could be confirmed.
    only_seal: str = ""
    # The plays whose gazettes it is, or was found to be a changed copy of.
    gazettes: Sequence[PlayRef] = ()
    # The log lacks its seal, and it may be from after the log's end.
    may_be_newer: bool = False
    # The report's sentences, with those about the file before those about its seal.
    about_file_first: Sequence[str] = ()
    # The file's text without its gazettes. It may hold sheets.
    rest: str = ""
    # Those of the cautions that are about `rest`.
    cautions_on_rest: Sequence[str] = ()
    # It is not `ok` only because the player must first answer a question.
    is_undecided: bool = False
