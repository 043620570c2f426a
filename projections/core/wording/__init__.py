"""All that players read.

A key `area.name` is looked up in `<area>.toml`, in the last of a `Wording`'s folders that has it.
Each key has a pair of templates, in English and German. A language that only some games speak has
single templates, in a subfolder that is named for it. Beyond `{field}`, a template can have:

    {field:n}  {field:+n}                a grouped number, or one with its sign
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
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from events.base import Event
from events.common import DieRolled
from events.errors import PitbookError
from events.languages import LANGUAGES
from projections.render.commands import shell_word

_OPTIONAL = re.compile(r"\[\[(.*?)\]\]", re.DOTALL)
_SEPARATORS = {
    lang: str.maketrans(",.", own) for lang, own in {"en": ",.", "de": ".,", "no": "\xa0,"}.items()
}

Piece = tuple[str, str | None, str | None, str | None]


def _flatten(prefix: str, table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(f"{prefix}.{name}", value)
        else:
            yield f"{prefix}.{name}", value


@cache
def catalogue(folders: tuple[Path, ...], area: str) -> dict[str, Any]:
    by_key: dict[str, Any] = {}
    for folder in folders:
        if (path := folder / f"{area}.toml").exists():
            by_key.update(_flatten(area, tomllib.loads(path.read_text(encoding="utf-8"))))
    return by_key


@cache
def _segments(template: str) -> list[tuple[list[str], list[Piece]]]:
    """Each with the fields that it cannot do without. Every second one is optional."""
    segments = (list(string.Formatter().parse(own)) for own in _OPTIONAL.split(template))
    return [
        ([name for _, name, _, _ in pieces if name and n % 2], pieces)
        for n, pieces in enumerate(segments)
    ]


class Wording:
    """The words of every game. A game adds its own in a subclass."""

    folders: ClassVar[tuple[Path, ...]] = (Path(__file__).parent,)
    languages: ClassVar[tuple[str, ...]] = LANGUAGES
    # By its name in a template, the key that words an `amount` of it.
    units: ClassVar[Mapping[str, str]] = {}

    def __init__(self, lang: str) -> None:
        if lang not in self.languages:
            raise PitbookError(f"This game speaks {' and '.join(self.languages)}, not {lang!r}.")
        self.lang = lang
        self._column = LANGUAGES.index(lang) if lang in LANGUAGES else 0
        self.own_folders = () if lang in LANGUAGES else tuple(own / lang for own in self.folders)

    def templates(self, key: str) -> Any:
        return self._area(key.partition(".")[0]).get(key)

    @classmethod
    @cache
    def _area(cls, area: str) -> dict[str, Any]:
        """A class is quicker to look up than its folders."""
        return catalogue(cls.folders, area)

    def template(self, key: str) -> str:
        pair = self.templates(key)
        if pair is None:
            raise PitbookError(f"This Pitbook has no words for {key!r}. A newer one may.")
        if self.own_folders:
            return str(catalogue(self.own_folders, key.partition(".")[0]).get(key, pair[0]))
        return str(pair[self._column])

    def __call__(self, key: str, /, **fields: Any) -> str:
        words = []
        for needed, pieces in _segments(self.template(key)):
            if needed and not all(map(fields.get, needed)):
                continue
            for literal, name, spec, _ in pieces:
                words.append(literal)
                if name:
                    words.append(self._format(fields.get(name, "?"), spec or ""))
        return "".join(words)

    def number(self, value: int, *, signed: bool = False) -> str:
        grouped = f"{value:+,}" if signed and value else f"{value:,}"
        return grouped.translate(_SEPARATORS[self.lang])

    def decimal(self, value: float, places: int, *, signed: bool = False) -> str:
        grouped = f"{value:{'+' * signed}z,.{places}f}"
        return grouped.translate(_SEPARATORS[self.lang])

    def moment(self, iso: str) -> str:
        """A deadline, from its ISO form."""
        day, _, time = iso.partition("T")
        if self.lang != "en":
            day = ".".join(reversed(day.split("-")))
        zone = re.search(r"[+-]\d\d:\d\d$", time)
        return " ".join(filter(None, (day, time[:5], zone and f"(UTC{zone[0]})")))

    def fields_in_words(self, event: Event) -> dict[str, object]:
        """What an event's template needs beyond its logged fields, or in their place."""
        if isinstance(event, DieRolled):
            return {"face": event.number, "stream": self.stream(event.stream)}
        return {}

    def stream(self, name: str) -> str:
        """A stream of dice, as a report calls it."""
        return name

    def _format(self, value: Any, spec: str) -> str:
        if spec == "word":
            return shell_word(str(value))
        if not spec and type(value) in (str, int):
            return str(value)
        if isinstance(value, list | tuple):
            return ", ".join(self._format(item, spec) for item in value)
        if spec.startswith("@"):
            return self(f"{spec[1:]}.{value}")
        if "|" in spec:
            return spec.split("|")[bool(value != 1)]
        if spec == "moment":
            return self.moment(value)
        if spec and isinstance(value, int):
            unit = self.units.get(spec)
            return self(unit, amount=value) if unit else self.number(value, signed=spec == "+n")
        return f"{value:g}" if isinstance(value, float) else str(value)
