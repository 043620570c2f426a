"""The player for a round that was just revealed, as a module that any page can import."""

from functools import cache
from pathlib import Path

from projections.replay.board import BOARD_STAGE
from projections.replay.page import PLAYER_SCRIPT, PLAYER_STYLESHEET


@cache
def script() -> str:
    """Returns a JavaScript module that exports `showReveal`."""
    return _joined(PLAYER_SCRIPT, BOARD_STAGE.script, Path(__file__).with_name("reveal.js"))


@cache
def stylesheet() -> str:
    """Returns the styles for `showReveal`, which add to those of paper.css."""
    own_styles = Path(__file__).with_name("reveal.css")
    return _joined(PLAYER_STYLESHEET, BOARD_STAGE.stylesheet, own_styles)


def _joined(*sources: Path) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in sources)
