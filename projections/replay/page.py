"""A replay's page on a site, and the script and the stylesheet that it loads."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from projections.core.wording import Wording
from projections.render.document import SiteFile, Span, Widget
from projections.render.hashed_files import joined_file
from projections.replay.model import Replay
from projections.replay.packing import packed
from projections.tools.pages import COMMON_SCRIPT, script_words

PLAYER_SCRIPT = Path(__file__).with_name("player.js")
PLAYER_STYLESHEET = Path(__file__).with_name("player.css")
_PAGE_SCRIPT = Path(__file__).with_name("page.js")
_FILE_STEM = "replay/player"


class Stage(NamedTuple):
    """The files that draw the frames of one kind of replay, such as a race on its track.

    `player.js` says what the script must define.
    """

    script: Path
    stylesheet: Path


def replay_path(name: str) -> str:
    """Returns where a site has the replay of a round or a match, like "replay/2-3.html"."""
    return f"replay/{name.replace('/', '-')}.html"


@cache
def script_file(stage: Stage) -> SiteFile:
    """Returns the one script that a replay's page loads."""
    return joined_file(_FILE_STEM, [COMMON_SCRIPT, PLAYER_SCRIPT, stage.script, _PAGE_SCRIPT])


@cache
def stylesheet_file(stage: Stage) -> SiteFile:
    """Returns the stylesheet for the player and its stage."""
    return joined_file(_FILE_STEM, [PLAYER_STYLESHEET, stage.stylesheet])


def player_words(say: Wording) -> dict[str, str]:
    """Returns the templates that the player's script fills in."""
    return script_words(say, "replay.live")


def replay_widget(
    replay: Replay, stage: Stage, report: Span, say: Wording, *, pack: bool = False
) -> Widget:
    """Returns the player for a replay's page. `report` leads to the result as text.

    With `pack`, a replay with many similar steps takes about a third of the room.
    """
    data: dict[str, Any] = {
        "replay": packed(replay) if pack else replay,
        "words": player_words(say),
        "report": report,
        "script": script_file(stage).path,
        "stylesheet": stylesheet_file(stage).path,
    }
    return Widget("replay/page.html", data)
