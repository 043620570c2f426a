"""The ways in which reading a file fails."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from events.errors import FileFault, PitbookError
from projections.core.wording import Wording

Key = tuple[str | int, ...]

# A message lists no more faults than this. The error itself keeps them all.
MOST_FAULTS_LISTED = 20


class Place(NamedTuple):
    """Where something stands in a file. `FileFault` explains the fields."""

    file: str
    line: int | None = None
    key: Key = ()
    sheet: str = ""

    def in_words(self, say: Wording) -> str:
        """Returns the place as a message starts with it: `master.toml, line 3: credit.team`."""
        if self.sheet:
            where = say("refusal.cell", file=self.file, sheet=self.sheet, row=self.line)
        else:
            where = say("refusal.place", file=self.file, line=self.line)
        dotted_key = ".".join(part for part in self.key if isinstance(part, str))
        return f"{where}: {dotted_key}" if dotted_key else where


def fault_at(place: Place, say: Wording, reason: str, /, **details: object) -> FileFault:
    """Returns a fault at that place, with its cause worded in each language that `say` has.

    `reason` is the full key of a sentence in that wording, and `details` fill it in.
    """
    return fault_worded_by(lambda wording: wording(reason, **details), place, say)


def fault_worded_by(word_cause: Callable[[Wording], str], place: Place, say: Wording) -> FileFault:
    """Returns a fault at that place, whose cause `word_cause` words in each language of `say`."""
    translations = {lang: word_cause(type(say)(lang)) for lang in say.languages}
    cause = translations[say.lang]
    return FileFault(place.file, place.line, place.key, cause, place.sheet, translations)


def fault_in_words(fault: FileFault, say: Wording) -> str:
    """Returns the fault as one line of a message: its place, and then its cause."""
    place = Place(fault.file, fault.line, fault.key, fault.sheet)
    return f"{place.in_words(say)}: {fault.cause_in(say.lang)}"


class FaultyFileError(PitbookError):
    """A file is refused for all of these faults. `closing` is a last line for the message."""

    def __init__(self, faults: Iterable[FileFault], say: Wording, closing: str = "") -> None:
        self._faults = tuple(faults)
        # Two bad entries of one list read alike: their keys differ only in an index.
        distinct_lines = dict.fromkeys(self.in_words(fault, say) for fault in self._faults)
        lines = list(distinct_lines)[:MOST_FAULTS_LISTED]
        if closing:
            lines.append(closing)
        super().__init__("\n".join(lines))

    @property
    def faults(self) -> tuple[FileFault, ...]:
        return self._faults

    def in_words(self, fault: FileFault, say: Wording) -> str:
        """Returns the line that the message has for one fault."""
        return fault_in_words(fault, say)


class UnreadableError(Exception):
    """A line or a value is not understood. `reason` is a key of the `fault` wording."""

    def __init__(self, reason: str, /, **details: int | str) -> None:
        super().__init__(reason)
        self.reason = reason
        self.details = details


class RefusalError(PitbookError):
    """A whole file cannot be taken. `reason` is a key of the `refusal` wording."""

    def __init__(self, source: object, reason: str, line: int = 0, /, **details: int | str) -> None:
        super().__init__()
        self.source = str(source)
        self.reason = reason
        self.line = line
        self.details = details

    def cause(self, say: Wording) -> str:
        return say(f"refusal.{self.reason}", **self.details)

    def message(self, say: Wording) -> str:
        return fault_in_words(self.fault(say), say)

    def fault(self, say: Wording) -> FileFault:
        place = Place(self.source, self.line or None)
        return fault_at(place, say, f"refusal.{self.reason}", **self.details)

    @property
    def faults(self) -> tuple[FileFault, ...]:
        say = Wording("en")
        if say.templates(f"refusal.{self.reason}"):
            return (self.fault(say),)
        # A game's own reasons are worded by its desk, in the campaign's language.
        return (FileFault(self.source, self.line or None, (), self.reason),)

    def __str__(self) -> str:
        return fault_in_words(self.faults[0], Wording("en"))
