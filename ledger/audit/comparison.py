"""The result of comparing the log with a file that a player has kept."""

from collections.abc import Sequence
from typing import NamedTuple

from ledger.core.play_ref import PlayRef
from projections.core.report import Report


class Comparison(NamedTuple):
    """How one kept file compares with the log. `report` is not `ok` if the two disagree."""

    report: Report
    cautions: Sequence[str] = ()
    # The file's name, if only its seal could be confirmed.
    only_seal: str = ""
    # The plays whose gazettes the file has, whether true or changed.
    gazettes: Sequence[PlayRef] = ()
    # The log lacks the file's seal, but the file may simply be newer than the log.
    may_be_newer: bool = False
    # The report's sentences, with those about the file before those about its seal.
    about_file_first: Sequence[str] = ()
    # The file's text without its gazettes. It may hold sheets.
    rest: str = ""
    # Those of the cautions that are about `rest`.
    cautions_on_rest: Sequence[str] = ()
    # The report is not `ok`, but only because the player must first answer a question.
    is_undecided: bool = False
