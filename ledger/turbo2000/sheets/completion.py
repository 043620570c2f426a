"""Lines that are not as the rules want them, and yet can mean only one thing.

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

_QUALIFYING = re.compile(r"quali(?:f|fik)?\.? ?: ?([0-9]+)", re.IGNORECASE)
_MODEL = re.compile(
    r"(?:(?P<before>[^\W_][\w-]*) )?(?<![\w-])(?<!- )(?P<model>[WMR] ?[0-9]+)\b(?![.,][0-9])",
    re.IGNORECASE,
)
_HANDS_OVER = re.compile(r"\b(?:biete|offer|verkaufe|sell)\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{2,}")
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


def _loose_keys(word: str) -> set[str]:
    return {plain_key(word), plain_key(name_key(word).translate(_SPELT_OUT))}


class _Vocabulary:
    """The words of some names, as typed on a keyboard without their accents."""

    def __init__(self, names: Iterable[str]) -> None:
        self._words = {name_key(word): word for name in names for word in _WORD.findall(name)}
        self._has_accents = not "".join(self._words).isascii()

    @cached_property
    def _by_loose_key(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for word in self._words.values():
            for key in _loose_keys(word):
                found.setdefault(key, set()).add(word)
        return found

    def respelt(self, text: str) -> str:
        return _WORD.sub(self._meant, text) if self._has_accents or not text.isascii() else text

    def _meant(self, word: re.Match[str]) -> str:
        if name_key(word[0]) in self._words:
            return word[0]
        meant = {own for key in _loose_keys(word[0]) for own in self._by_loose_key.get(key, ())}
        return meant.pop() if len(meant) == 1 else word[0]


class Spellings:
    """The names and parts that a round's sheets can speak of."""

    def __init__(self, state: State) -> None:
        self._state, self.drivers = state, DriverDirectory(state.drivers)
        self._of_drivers = _Vocabulary(state.drivers)
        self._of_makers = _Vocabulary(state.makers.values())

    def team(self, typed: str) -> str:
        return self._of_makers.respelt(typed)

    def completed(self, text: str, team: str, *, is_faulty: bool = True) -> str | None:
        """None if there is nothing to complete. Without a fault, only a name can be."""
        item = field_of(text)
        if item.key == STRAY:
            found = _QUALIFYING.fullmatch(text)
            return found and f"QUALIFIKATION: {found[1]}"
        if item.key in ("F", "bid", "training"):
            meant = self._of_drivers.respelt(item.raw)
        elif item.key in (*KINDS, "scrap", "deal"):
            meant = self._of_makers.respelt(item.raw)
            if is_faulty and not reads_well(item):
                is_own = item.key != "deal" or bool(_HANDS_OVER.search(meant))
                meant = _MODEL.sub(lambda model: self._part(model, team, is_own), meant)
        else:
            return None
        whole = f"{item.label} {meant}"
        return whole if meant != item.raw and reads_well(field_of(whole)) else None

    def _part(self, found: re.Match[str], team: str, is_own: bool) -> str:
        before, model = found["before"] or "", found["model"].replace(" ", "").upper()
        if name_key(before) in (*self._state.makers, name_key(KIT_MAKER)):
            return f"{before}-{model}"
        stock = self._state.teams[team].stock if is_own and team in self._state.teams else ()
        fitting = [part for part in stock if part.endswith(f"-{model}")]
        return f"{before} {fitting[0]}".strip() if len(fitting) == 1 else found[0]
