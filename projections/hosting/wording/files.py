"""The words for the game master's TOML files: what their keys mean, and what is wrong in them.

A game keeps its share in the subfolder files/ of its wording, in English and German. The few
faults that a league's own screens can show are in Norwegian too.
"""

from functools import cache
from pathlib import Path

from events.languages import LANGUAGES
from projections.core.wording import Wording
from projections.hosting.wording import HostWording


def file_wording(game_wording: type[Wording], lang: str = "en") -> Wording:
    """Returns the words for a game's TOML files, in German or otherwise in English."""
    wording_class = _file_wording_class(game_wording.folders, game_wording.languages)
    return wording_class(lang if lang in LANGUAGES else "en")


@cache
def _file_wording_class(game_folders: tuple[Path, ...], spoken: tuple[str, ...]) -> type[Wording]:
    """Makes a wording class that also reads the subfolder files/ of each of a game's folders."""
    files_folders = [folder / "files" for folder in game_folders]

    class FileWording(HostWording):
        # The game's own folders come first, since they only lend their terms.
        folders = (*game_folders, *HostWording.folders, *files_folders)
        languages = spoken

    return FileWording
