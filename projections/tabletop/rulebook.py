"""Finds a table game's rules in words: `rules.md` among its wording, in English or translated."""

from pathlib import Path

from projections.core.wording import Wording

LANGUAGE = "en"


def source(say: Wording) -> Path | None:
    """Returns the path of the game's `rules.md`, or None if the game has none.

    If there are several, a translation or a later rules version is preferred.
    """
    for folder in reversed((*say.folders, *say.language_folders)):
        path = folder / "rules.md"
        if path.exists():
            return path
    return None


def language_of(say: Wording) -> str:
    """Returns the language that the file of the rules is in."""
    path = source(say)
    is_translated = path is not None and path.parent in say.language_folders
    return say.lang if is_translated else LANGUAGE
