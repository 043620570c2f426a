"""A table game's rules in words: `rules.md` among its wording, in English unless translated."""

from pathlib import Path

from projections.core.wording import Wording

LANGUAGE = "en"


def source(say: Wording) -> Path | None:
    paths = (folder / "rules.md" for folder in reversed((*say.folders, *say.own_folders)))
    return next(filter(Path.exists, paths), None)


def language_of(say: Wording) -> str:
    path = source(say)
    return say.lang if path and path.parent in say.own_folders else LANGUAGE
