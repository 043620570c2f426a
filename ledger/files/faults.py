"""The ways in which reading a file fails."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from events.errors import FileFault, PitbookError, Remedy
from projections.core.wording import Wording

Key = tuple[str | int, ...]

# A message lists no more faults than this. The error itself keeps them all.
MOST_FAULTS_LISTED = 20
# What would help against a fault, by the key of its sentence.
_REMEDIES: dict[str, Remedy] = {
    "announce.rules_within_season": "close_season",
    "toml.post.password": "post_setup",
}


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
    fault = fault_worded_by(lambda wording: wording(reason, **details), place, say)
    return replace(fault, remedy=_REMEDIES[reason]) if reason in _REMEDIES else fault


def fault_worded_by(word_cause: Callable[[Wording], str], place: Place, say: Wording) -> FileFault:
    """Returns a fault at that place, whose cause `word_cause` words in each language of `say`."""
    translations = say.in_each_language(word_cause)
    cause = translations[say.lang]
    return FileFault(place.file, place.line, place.key, cause, place.sheet, translations)


def fault_in_words(fault: FileFault, say: Wording) -> str:
    """Returns the fault as one line of a message: its place, and then its cause."""
    place = Place(fault.file, fault.line, fault.key, fault.sheet)
    return f"{place.in_words(say)}: {fault.cause_in(say.lang)}"


class FaultyFileError(PitbookError):
    """A file is refused for all of these faults.

    `closing` is the key of a last line for the message, and `details` fill that line in.
    """

    def __init__(
        self, faults: Iterable[FileFault], say: Wording, closing: str = "", **details: object
    ) -> None:
        self._faults = tuple(faults)
        messages = say.in_each_language(lambda wording: self._message(wording, closing, details))
        super().__init__(messages[say.lang])
        self.translated(say.lang, messages)

    def _message(self, say: Wording, closing: str, details: dict[str, object]) -> str:
        lines: list[str] = []
        for fault in self._faults:
            line = self.in_words(fault, say)
            # Two bad entries of one list read alike: their keys differ only in an index.
            if line not in lines:
                lines.append(line)
            if len(lines) == MOST_FAULTS_LISTED:
                break
        if closing:
            lines.append(say(closing, **details))
        return "\n".join(lines)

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

    def message_in(self, lang: str) -> str:
        say = Wording(lang if lang in Wording.languages else "en")
        return fault_in_words(self.faults[0], say)

    def __str__(self) -> str:
        return self.message_in("en")
