"""Words all that players read, from templates in TOML files.

A key `area.name` is looked up in `<area>.toml`, in the last of a `Wording`'s folders that has it.
Each key has a pair of templates, in English and German. A language that only some games speak has
single templates, in a subfolder that is named for it. Beyond `{field}`, a template can have:

    {field:n}  {field:+n}                a grouped number, or one with its sign
    {field:measure}                      a number like 3.5, with the language's decimal sign
    {field:unit}                         an amount in one of the game's `units`
    {field:moment}                       an ISO date or time, as the language writes it
    {field:word}                         one argument of a command, quoted if need be
    {field:@area.table}                  the template that the value names
    {field:one|many}                     a word, by whether the value is 1
    [[ ... ]]                            text that is left out if a field in it is empty

An event's key is `event.<tag>`. With `<tag>.by = "field"`, it is `<tag>.<value>` if there is one,
and otherwise `<tag>.other` or, for an empty value, `<tag>.none`. `<key>_more` adds to its text.
"""

import re
import string
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from msgspec import Struct

from events.base import Event, tag_of
from events.common import DieRolled
from events.errors import PitbookError
from events.languages import LANGUAGES
from projections.render.commands import shell_word

_OPTIONAL_TEXT = re.compile(r"\[\[(.*?)\]\]", re.DOTALL)
_UTC_OFFSET = re.compile(r"[+-]\d\d:\d\d$")
# These turn a number like 1,234.5 into the way in which each language writes it.
_NUMBER_SIGNS = {
    "en": str.maketrans(",.", ",."),
    "de": str.maketrans(",.", ".,"),
    "no": str.maketrans(",.", "\N{NO-BREAK SPACE},"),
}


class _Piece(Struct):
    """Some literal text of a template, and the field after it, if any, with that field's format."""

    literal: str
    field: str | None
    spec: str


class _Segment(Struct):
    """A stretch of a template. It is left out if any of its `needed_fields` is empty."""

    needed_fields: list[str]
    pieces: list[_Piece]


def _flatten(prefix: str, table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yields every value of a table and its subtables, with its whole dotted key."""
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(f"{prefix}.{name}", value)
        else:
            yield f"{prefix}.{name}", value


@cache
def catalogue(folders: tuple[Path, ...], area: str) -> dict[str, Any]:
    """Returns the entries of `<area>.toml` by their whole keys. A later folder's entry wins."""
    by_key: dict[str, Any] = {}
    for folder in folders:
        path = folder / f"{area}.toml"
        if path.exists():
            by_key.update(_flatten(area, tomllib.loads(path.read_text(encoding="utf-8"))))
    return by_key


@cache
def _segments(template: str) -> list[_Segment]:
    """Splits a template into the stretches that stand inside and outside of [[ ... ]]."""
    segments = []
    for number, stretch in enumerate(_OPTIONAL_TEXT.split(template)):
        pieces = [
            _Piece(literal, field, spec if spec else "")
            for literal, field, spec, _ in string.Formatter().parse(stretch)
        ]
        # `split` alternates between text outside the brackets and text inside them.
        is_optional = number % 2 == 1
        fields = [piece.field for piece in pieces if piece.field]
        segments.append(_Segment(fields if is_optional else [], pieces))
    return segments


class Wording:
    """Words sentences in one language. It is called with a key, and the fields to fill in.

    This class has the words that all games share. A game adds its own in a subclass.
    """

    folders: ClassVar[tuple[Path, ...]] = (Path(__file__).parent,)
    languages: ClassVar[tuple[str, ...]] = LANGUAGES
    # For each unit that a template can name, the key that words an `amount` of it.
    units: ClassVar[Mapping[str, str]] = {}

    def __init__(self, lang: str) -> None:
        if lang not in self.languages:
            raise PitbookError(f"This game speaks {' and '.join(self.languages)}, not {lang!r}.")
        self.lang = lang
        # The templates that were filled in before, by key. A replay needs the same few many times.
        self._segments_by_key: dict[str, list[_Segment]] = {}
        # Templates come in pairs, English and German. Any other language has its templates in
        # subfolders, and falls back on the English one of the pair.
        self.language_folders: tuple[Path, ...] = ()
        if lang in LANGUAGES:
            self._place_in_pair = LANGUAGES.index(lang)
        else:
            self._place_in_pair = LANGUAGES.index("en")
            self.language_folders = tuple(folder / lang for folder in self.folders)

    def templates(self, key: str) -> Any:
        """Returns a key's entry in the wording files, or None if it has none.

        Most entries are a pair of templates: the English and the German one.
        """
        area = key.partition(".")[0]
        return self._catalogue(area).get(key)

    @classmethod
    @cache
    def _catalogue(cls, area: str) -> dict[str, Any]:
        """Returns the entries of `<area>.toml` in this class's folders.

        `catalogue` has a cache too, but a class is quicker to look up than a tuple of paths.
        """
        return catalogue(cls.folders, area)

    def template(self, key: str) -> str:
        """Returns the template for a key in this language, or in English if this one lacks it."""
        pair = self.templates(key)
        if pair is None:
            raise PitbookError(f"This Pitbook has no words for {key!r}. A newer one may.")
        template = pair[self._place_in_pair]
        if self.language_folders:
            area = key.partition(".")[0]
            template = catalogue(self.language_folders, area).get(key, template)
        return str(template)

    def __call__(self, key: str, /, **fields: Any) -> str:
        """Returns the template for a key, filled in. A field that is not given shows as "?"."""
        if key not in self._segments_by_key:
            self._segments_by_key[key] = _segments(self.template(key))
        words = []
        for segment in self._segments_by_key[key]:
            # Text in [[ ... ]] is left out if one of its fields is empty.
            if segment.needed_fields and not all(map(fields.get, segment.needed_fields)):
                continue
            for piece in segment.pieces:
                words.append(piece.literal)
                if piece.field:
                    words.append(self._format(fields.get(piece.field, "?"), piece.spec))
        return "".join(words)

    def refusal(
        self, key: str, error_type: type[PitbookError] = PitbookError, /, **fields: Any
    ) -> PitbookError:
        """Returns an error with that sentence, which can also give it in the other languages."""
        return self.refusal_worded_by(lambda say: say(key, **fields), error_type)

    def refusal_worded_by(
        self, word: "Callable[[Wording], str]", error_type: type[PitbookError] = PitbookError
    ) -> PitbookError:
        """Returns an error whose message `word` makes, from the wording of each language."""
        messages = self.in_each_language(word)
        return error_type(messages[self.lang]).translated(self.lang, messages)

    def in_each_language(self, word: "Callable[[Wording], str]") -> dict[str, str]:
        """Returns the text that `word` makes from each language's wording, by language."""
        return {lang: word(type(self)(lang)) for lang in self.languages}

    def number(self, value: int, *, signed: bool = False) -> str:
        """Returns a number with its thousands grouped. If `signed`, one above zero gets a plus."""
        grouped = f"{value:+,}" if signed and value else f"{value:,}"
        return grouped.translate(_NUMBER_SIGNS[self.lang])

    def decimal(self, value: float, places: int, *, signed: bool = False) -> str:
        """Returns a number with so many decimal places. One that rounds to zero has no minus."""
        sign = "+" if signed else ""
        grouped = f"{value:{sign}z,.{places}f}"
        return grouped.translate(_NUMBER_SIGNS[self.lang])

    def measure(self, value: float) -> str:
        """Returns a number with only the decimal places that it needs."""
        return f"{value:g}".translate(_NUMBER_SIGNS[self.lang])

    def moment(self, iso: str) -> str:
        """Returns an ISO date or time as this language writes it, to the minute."""
        day, _, time = iso.partition("T")
        if self.lang != "en":
            day = ".".join(reversed(day.split("-")))
        parts = [day, time[: len("hh:mm")]]
        if offset := _UTC_OFFSET.search(time):
            parts.append(f"(UTC{offset[0]})")
        return " ".join(part for part in parts if part)

    def key_of(self, event: Event, its_round: Sequence[Event]) -> str:
        """Returns the key of an event's template. A game may choose it by the round's events."""
        return f"event.{tag_of(event)}"

    def fields_in_words(self, event: Event) -> dict[str, object]:
        """Returns extra fields for the template of an event. A game's subclass adds more.

        They are added to the event's logged fields, and replace any that have the same name.
        """
        if isinstance(event, DieRolled):
            return {"face": event.number, "stream": self.stream(event.stream)}
        return {}

    def details_in_words(self, details: Mapping[str, Any]) -> Mapping[str, Any]:
        """Returns the details of a refused action. A game's subclass may translate its codes."""
        return details

    def stream(self, name: str) -> str:
        """Returns the name to show for a stream of dice. A game's subclass may reword it."""
        return name

    def _format(self, value: Any, spec: str) -> str:
        """Returns a field's value as text. `spec` is what follows the colon in `{field:spec}`.

        This module's docstring lists the specs.
        """
        if spec == "word":
            return shell_word(str(value))
        if not spec and type(value) in (str, int):
            return str(value)
        if isinstance(value, list | tuple):
            return ", ".join(self._format(element, spec) for element in value)
        if isinstance(value, PitbookError):
            return value.message_in(self.lang)
        if spec.startswith("@"):
            return self(f"{spec.removeprefix('@')}.{value}")
        if "|" in spec:
            singular, plural = spec.split("|")
            return singular if value == 1 else plural
        if spec == "moment":
            return self.moment(value)
        if spec == "measure" and isinstance(value, int | float):
            return self.measure(value)
        if spec and isinstance(value, int):
            if spec in self.units:
                return self(self.units[spec], amount=value)
            return self.number(value, signed=spec == "+n")
        return f"{value:g}" if isinstance(value, float) else str(value)
