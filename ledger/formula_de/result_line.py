"""Reads and writes the line `result`, whose lists of names have NPCs and numbers among them."""

import re
from collections.abc import Collection, Sequence
from itertools import groupby
from typing import Any

from events.formula_de.actions import EnterResult, LineUp
from events.formula_de.terms import NPC
from events.names import name_key, near_miss, registered
from ledger.files.faults import UnreadableError
from ledger.tabletop.fields import Names, read_fields
from ledger.tabletop.names import is_valid_name, tidy_name
from ledger.tabletop.usage import Verb

_KEYWORDS = ("dnf", "tied", "spent", "at")
# The grid calls the NPCs NPC1, NPC2 and so on.
_NPC_WORD = re.compile(r"npc[0-9]*", re.IGNORECASE)
_AMOUNT = re.compile(r"[0-9]{1,4}")
# This reads nothing but drivers' names, in all the ways in which they can be shortened.
_DRIVERS = Verb(LineUp, "race DRIVERS...", "", "")


def read_result(words: list[str], names: Names) -> dict[str, Any]:
    """Returns the fields of `EnterResult` from the words after the verb."""
    drivers = names["drivers"]
    _require_no_name_with_a_keyword(words, drivers)
    parts = _by_keyword(words)
    if parts.get("tied"):
        raise UnreadableError("surplus_word", word=parts["tied"][0])
    fields: dict[str, Any] = {"cars": _cars(parts[""], drivers), "tied": "tied" in parts}
    if "dnf" in parts:
        fields["out"] = _cars(_required(parts["dnf"], "OUT"), drivers)
    if "spent" in parts:
        spendings = _spendings(_required(parts["spent"], "DRIVER"), drivers)
        fields["driver"] = tuple(driver for driver, _ in spendings)
        fields["xp"] = tuple(xp for _, xp in spendings)
    if "at" in parts:
        fields["circuit"] = _circuit(_required(parts["at"], "CIRCUIT"))
    if not fields["cars"] and "out" not in fields:
        raise UnreadableError("missing_word", what="CARS")
    return fields


def _is_reserved(word: str) -> bool:
    return word.lower() in _KEYWORDS or bool(_NPC_WORD.fullmatch(word))


def _require_no_name_with_a_keyword(words: list[str], drivers: Collection[str]) -> None:
    """Refuses the name of a driver such as "Kari at Home", unless it is in quotes.

    A keyword alone and in small letters is always the keyword.
    """
    for name in drivers:
        name_words = name_key(name).split()
        if not any(map(_is_reserved, name_words)):
            continue
        for start in range(len(words)):
            typed = " ".join(words[start : start + len(name_words)])
            if name_key(typed) == name_key(name) and typed not in _KEYWORDS:
                raise UnreadableError("name_like_a_keyword", name=name)


def _by_keyword(words: list[str]) -> dict[str, list[str]]:
    """Returns the words after each keyword. Those before the first have the key ""."""
    parts: dict[str, list[str]] = {"": []}
    keyword = ""
    for word in words:
        if word.lower() not in _KEYWORDS:
            parts[keyword].append(word)
            continue
        keyword = word.lower()
        if keyword == "at" and keyword in parts:
            raise UnreadableError("surplus_word", word=word)
        parts.setdefault(keyword, [])
    return parts


def _required(words: list[str], label: str) -> list[str]:
    if not words:
        raise UnreadableError("missing_word", what=label)
    return words


def _cars(words: list[str], drivers: Collection[str]) -> tuple[str, ...]:
    cars: list[str] = []
    for are_npcs, run in groupby(words, lambda word: bool(_NPC_WORD.fullmatch(word))):
        if are_npcs:
            cars += [NPC for _ in run]
        else:
            cars += _drivers(list(run), drivers)
    return tuple(cars)


def _drivers(words: list[str], drivers: Collection[str]) -> tuple[str, ...]:
    """Returns the drivers whom the words name. For an unknown name, it suggests a known one."""
    try:
        return tuple(read_fields(_DRIVERS, words, {"drivers": drivers})["drivers"])
    except UnreadableError as error:
        if error.reason not in ("unknown_name", "no_names"):
            raise
        word = str(error.details["word"])
        meant = near_miss(word, [*drivers, *_KEYWORDS, NPC]) or ""
        raise UnreadableError("unknown_driver", word=word, meant=meant) from error


def _spendings(words: list[str], drivers: Collection[str]) -> list[tuple[str, int]]:
    """Reads pairs of a driver and the XP that he spent."""
    spendings = []
    while words:
        length = _length_of_first_name(words, drivers)
        driver, *others = _drivers(words[:length], drivers)
        if others or length == len(words):
            raise UnreadableError("xp_missing", driver=driver)
        spendings.append((driver, int(words[length])))
        words = words[length + 1 :]
    return spendings


def _length_of_first_name(words: list[str], drivers: Collection[str]) -> int:
    """Counts the words before the first amount. The number in a name like "Team 1" is none."""
    amounts = [index for index in range(1, len(words)) if _AMOUNT.fullmatch(words[index])]
    after_a_name = [index for index in amounts if registered(" ".join(words[:index]), drivers)]
    if after_a_name:
        return after_a_name[-1]
    return amounts[0] if amounts else len(words)


def _circuit(words: list[str]) -> str:
    typed = " ".join(words)
    circuit = tidy_name(typed.strip('"'))
    if not is_valid_name(circuit):
        raise UnreadableError("not_a_name", what="CIRCUIT", word=typed)
    return circuit


def write_result(result: EnterResult, drivers: Collection[str]) -> str:
    """Returns the line that is read as this result."""
    words = ["result", *as_words(result.cars, drivers)]
    if result.out:
        words += ["dnf", *as_words(result.out, drivers)]
    if result.tied:
        words.append("tied")
    if result.driver:
        words.append("spent")
        for driver, xp in zip(as_words(result.driver, drivers), result.xp, strict=True):
            words += [driver, str(xp)]
    if result.circuit:
        words += ["at", _quoted_if_need_be(result.circuit, ())]
    return " ".join(words)


def as_words(cars: Sequence[str], drivers: Collection[str]) -> list[str]:
    """Returns the cars' names as they are typed in a list."""
    return [car if car == NPC else _quoted_if_need_be(car, drivers) for car in cars]


def _quoted_if_need_be(name: str, names: Collection[str]) -> str:
    """Puts a name into quotes if it could be taken for a keyword, or for the start of another."""
    begins_another = any(name_key(other).startswith(f"{name_key(name)} ") for other in names)
    if begins_another or " " in name or name.endswith(";") or _is_reserved(name):
        return f'"{name}"'
    return name
