"""The words of `post`, of the mail servers' faults, and of the game master's own files."""

from pathlib import Path

from events.languages import LANGUAGES
from projections.core.wording import Wording


class HostWording(Wording):
    folders = (*Wording.folders, Path(__file__).parent)


ENGLISH = HostWording("en")


def host_wording(lang: str) -> HostWording:
    """Returns the game master's wording in English or German. Other languages get English."""
    return HostWording(lang) if lang in LANGUAGES else ENGLISH
