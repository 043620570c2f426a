"""Completes lines that are not as the rules want them, and yet can mean only one thing.

An audit completes each logged line again, so what is completed here must stay so.
"""

import re
from collections.abc import Iterable
from functools import cached_property

from events.names import name_key, plain_key
from events.turbo2000.terms import KINDS
from ledger.turbo2000.rules.referee import DriverDirectory
from ledger.turbo2000.rules.teams import KIT_MAKER
from ledger.turbo2000.sheets.fields import STRAY, field_of
from ledger.turbo2000.sheets.strays import reads_well
from projections.turbo2000.state import State

# "Quali: 20"
_SHORT_QUALIFYING = re.compile(r"quali(?:f|fik)?\.? ?: ?([0-9]+)", re.IGNORECASE)
# A model such as "M 10" that no hyphen joins to a maker.
_BARE_MODEL = re.compile(
    r"(?:(?P<word_before>[^\W_][\w-]*) )?"
    r"(?<![\w-])(?<!- )(?P<model>[WMR] ?[0-9]+)\b"
    r"(?![.,][0-9])",  # It is not the start of an amount.
    re.IGNORECASE,
)
_GIVES_AWAY = re.compile(r"\b(?:biete|offer|verkaufe|sell)\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{2,}")
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


def _ascii_spellings(word: str) -> set[str]:
    """Returns the ways to type a word without accents: "Müller" gives "muller" and "mueller"."""
    return {plain_key(word), plain_key(name_key(word).translate(_SPELT_OUT))}


class _Vocabulary:
    """The words of some names, which it recognises when they are typed with other accents."""

    def __init__(self, names: Iterable[str]) -> None:
        self._words_by_key: dict[str, str] = {}
        for name in names:
            for word in _WORD.findall(name):
                self._words_by_key[name_key(word)] = word
        self._has_accents = not "".join(self._words_by_key).isascii()

    @cached_property
    def _words_by_ascii_spelling(self) -> dict[str, set[str]]:
        words: dict[str, set[str]] = {}
        for word in self._words_by_key.values():
            for spelling in _ascii_spellings(word):
                words.setdefault(spelling, set()).add(word)
        return words

    def respelt(self, text: str) -> str:
        """Returns the text with the accents of the known names: "Mueller" becomes "Müller".

        A word that could mean several known words stays as it is.
        """
        if text.isascii() and not self._has_accents:
            return text
        return _WORD.sub(self._respelt_word, text)

    def _respelt_word(self, match: re.Match[str]) -> str:
        typed = match[0]
        if name_key(typed) in self._words_by_key:
            return typed
        candidates: set[str] = set()
        for spelling in _ascii_spellings(typed):
            candidates.update(self._words_by_ascii_spelling.get(spelling, ()))
        return candidates.pop() if len(candidates) == 1 else typed


class Spellings:
    """The names and parts that a round's sheets can speak of."""

    def __init__(self, state: State) -> None:
        self.drivers = DriverDirectory(state.drivers)
        self._state = state
        self._driver_words = _Vocabulary(state.drivers)
        self._maker_words = _Vocabulary(state.makers.values())

    def team(self, typed: str) -> str:
        """Returns a team's name with the right accents."""
        return self._maker_words.respelt(typed)

    def completed(self, text: str, team: str, *, is_faulty: bool = True) -> str | None:
        """Returns a line of a team's sheet as it must have been meant, or None if it stays as is.

        A name may get its accents, and "Quali:" is spelt out. If the line `is_faulty`, a part may
        also get its maker.
        """
        field = field_of(text)
        if field.key == STRAY:
            qualifying = _SHORT_QUALIFYING.fullmatch(text)
            return f"QUALIFIKATION: {qualifying[1]}" if qualifying else None
        if field.key in ("F", "bid", "training"):
            value = self._driver_words.respelt(field.raw)
        elif field.key in (*KINDS, "scrap", "deal"):
            value = self._maker_words.respelt(field.raw)
            if is_faulty and not reads_well(field):
                value = self._with_makers(value, field.key, team)
        else:
            return None
        line = f"{field.label} {value}"
        return line if value != field.raw and reads_well(field_of(line)) else None

    def _with_makers(self, value: str, key: str, team: str) -> str:
        """Turns each model like "M10" in a value into "Ford-M10", if its maker is certain."""
        # A team's stock says nothing about a part that it wants to get.
        is_about_stock = key != "deal" or bool(_GIVES_AWAY.search(value))
        stock: Iterable[str] = ()
        if is_about_stock and team in self._state.teams:
            stock = self._state.teams[team].stock
        return _BARE_MODEL.sub(lambda match: self._with_maker(match, stock), value)

    def _with_maker(self, match: re.Match[str], stock: Iterable[str]) -> str:
        """Returns the matched model, such as "M10", with its maker, if that can be told.

        The maker is the word before it, if that is a maker's name. Otherwise it is the maker of the
        only such part in `stock`.
        """
        word_before = match["word_before"] or ""
        model = match["model"].replace(" ", "").upper()
        if name_key(word_before) in (*self._state.makers, name_key(KIT_MAKER)):
            return f"{word_before}-{model}"
        fitting_parts = [part for part in stock if part.endswith(f"-{model}")]
        if len(fitting_parts) != 1:
            return match[0]
        return f"{word_before} {fitting_parts[0]}".strip()
