"""Finds a table game's rules in words: `rules.md` among its wording, in English or translated."""

import re
from pathlib import Path

from projections.core.wording import Wording

LANGUAGE = "en"
_KEY_OF_A_SENTENCE = re.compile(r"\{\{([\w.-]+)\}\}")


def source(say: Wording) -> Path | None:
    """Returns the path of the game's `rules.md`, or None if the game has none.

    If there are several, a translation or a later rules version is preferred.
    """
    for folder in reversed((*say.folders, *say.language_folders)):
        path = folder / "rules.md"
        if path.exists():
            return path
    return None


def markdown(say: Wording) -> str:
    """Returns the game's rules, or an empty text if it has none.

    `{{key}}` in the file stands for that sentence of the wording. So a rules version can change
    single sentences, and `help` can use the same ones.
    """
    path = source(say)
    if path is None:
        return ""
    say_as_the_file = type(say)(language_of(say))
    rules = path.read_text(encoding="utf-8")
    return _KEY_OF_A_SENTENCE.sub(lambda found: say_as_the_file(found[1]), rules)


def language_of(say: Wording) -> str:
    """Returns the language that the file of the rules is in."""
    path = source(say)
    is_translated = path is not None and path.parent in say.language_folders
    return say.lang if is_translated else LANGUAGE
