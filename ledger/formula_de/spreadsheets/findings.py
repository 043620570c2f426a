"""Faults of a spreadsheet and notes on it. They are kept as data, and worded last."""

from collections.abc import Sequence
from dataclasses import replace

from events.errors import FileFault, IllegalActionError, Remedy
from ledger.files.faults import MOST_FAULTS_LISTED, FaultyFileError, Place, fault_worded_by
from projections.core.sentences import refusal
from projections.core.wording import Wording

_LONGEST_QUOTATION = 40


class Finding:
    """A fault or a note about a place in the file. `reason` is a key of the `import` wording.

    Two details narrow the place down, and can come with any reason. `column` is the heading of a
    race in a wide table. `kept_driver` is a driver whose result was taken from the log, since the
    file does not name him.
    """

    def __init__(self, where: Place, reason: str, /, **details: object) -> None:
        self.where = where
        self.reason = reason
        self.details = details

    def cause(self, say: Wording) -> str:
        """Words what was found, without the file and the row."""
        return say("import.narrowed_place", **self.details) + self._sentence(say)

    def in_words(self, say: Wording) -> str:
        return f"{self.where.in_words(say)}: {self.cause(say)}"

    def as_fault(self, say: Wording) -> FileFault:
        fault = fault_worded_by(self.cause, self.where, say)
        details = {name: str(value) for name, value in self.details.items()}
        return replace(fault, remedy=self._remedy(), remedy_details=details)

    def _remedy(self) -> Remedy | None:
        if self.reason == "misspelt_name":
            return "join_or_rename" if self.details.get("member") else "new_driver"
        if self.reason == "place_of_an_unnamed_driver":
            return "rename"
        if self.reason == "race_missing":
            return "cancel_race"
        return None

    def _sentence(self, say: Wording) -> str:
        return say(f"import.{self.reason}", **self.details)


class IllegalRace(Finding):
    """A race that could be read, but that the league's rules refuse."""

    def __init__(self, where: Place, column: str, error: IllegalActionError) -> None:
        super().__init__(where, error.reason, **error.details | {"column": column})
        self._error = error

    def _sentence(self, say: Wording) -> str:
        return refusal(self._error, say)


def refusal_for(faults: Sequence[Finding], say: Wording) -> FaultyFileError:
    """Returns the error that refuses a file for all of these faults."""
    # Two cells of a row can have the very same fault, which is then told once.
    file_faults = dict.fromkeys(fault.as_fault(say) for fault in faults)
    unlisted = max(0, len(file_faults) - MOST_FAULTS_LISTED)
    return FaultyFileError(file_faults, say, "import.nothing_stored", unlisted=unlisted)


def shortened(cell: str) -> str:
    """Returns as much of a cell as a message quotes."""
    return cell[:_LONGEST_QUOTATION]
