"""A table game's rules in words: `rules.md` among its wording, which is in English only."""

from pathlib import Path

from projections.core.wording import Wording

LANGUAGE = "en"


def source(say: Wording) -> Path | None:
    paths = (folder / "rules.md" for folder in reversed(say.folders))
    return next(filter(Path.exists, paths), None)
