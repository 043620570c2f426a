"""The words that can be typed in place of a game's English ones, in any of its languages.

A value can be typed as any rules version prints it. The wording's `typed.toml` has the rest: verbs,
keywords, the names of fields, and more words for values. There, " | " stands between the words for
one thing, and help shows the first.

Logged lines are read again, so a word that is released must keep its meaning for ever.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from events.languages import ALL_LANGUAGES, LANGUAGES
from events.names import plain_key
from projections.core.wording import catalogue

_PUNCTUATION = re.compile("[,.!?\N{HORIZONTAL ELLIPSIS}]")
# How ä, ö, ü, æ, ø and å are written on a keyboard that lacks them.
_SPELT_OUT_LETTER = re.compile("(?<=[aou])e|(?<=a)a")


def term_key(words: str) -> str:
    """Returns the key by which terms are compared. It has no case, accents or punctuation."""
    return " ".join(re.findall(r"[^\W_]+", _SPELT_OUT_LETTER.sub("", plain_key(words))))


def set_off(term: str) -> str:
    """Returns a term as it stands in a list: in quotes, if it has punctuation of its own."""
    return f"\u201e{term}\u201c" if _PUNCTUATION.search(term) else term


class Vocabulary:
    """The words of one game, from its wording's `folders`, with the newest rules version last.

    `tables` names the wording's table that prints each field's values.
    """

    def __init__(self, folders: Sequence[Path], tables: Mapping[str, Sequence[str]]) -> None:
        self._folders = folders
        self.tables = tables
        self._words_by_key: dict[tuple[str, str], list[str]] = {}

    def words(self, kind: str, english: str, lang: str | None = None) -> list[str]:
        """Returns the words for a "verb", "command", "keyword" or "field", by default all."""
        return self._words(f"typed.{kind}.{english}", lang)

    def value_words(self, field: str, code: str, lang: str | None = None) -> list[str]:
        """Returns the words for a field's value. A number stays: `spy2` is `Spion 2`."""
        if field not in self.tables:
            return []
        stem = code.rstrip("0123456789")
        number = code.removeprefix(stem)
        words = []
        for table in (*self.tables[field], "typed.value"):
            words += self._words(f"{table}.{stem}", lang)
        return [f"{word} {number}".strip() for word in words]

    def shown(self, kind: str, english: str, lang: str) -> str:
        """Returns the word that help shows for a verb, a command, a keyword or a field."""
        words = self.words(kind, english, lang)
        return words[0] if words and lang != "en" else english

    def shown_value(self, field: str, code: str, lang: str) -> str:
        """Returns the word that help shows for a field's value."""
        words = self.value_words(field, code, lang)
        return words[0] if words and lang != "en" else code

    def _words(self, key: str, lang: str | None) -> list[str]:
        if lang is None:
            return [word for each in ALL_LANGUAGES for word in self._words(key, each)]
        if (key, lang) not in self._words_by_key:
            entries = [_entry(folder, key, lang) for folder in reversed(self._folders)]
            words = [word for entry in entries if entry for word in entry.split(" | ")]
            self._words_by_key[key, lang] = words
        return self._words_by_key[key, lang]


def _entry(folder: Path, key: str, lang: str) -> str:
    """Returns what just this folder has for a key in a language, which may be nothing."""
    area, _, _ = key.partition(".")
    if lang not in LANGUAGES:
        return str(catalogue((folder / lang,), area).get(key, ""))
    pair = catalogue((folder,), area).get(key)
    return str(pair[LANGUAGES.index(lang)]) if pair else ""
