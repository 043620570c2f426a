"""The words of the game master's page. Each screen has a file of its own here."""

from pathlib import Path

from projections.core.wording import Wording


class PageWording(Wording):
    folders = (Path(__file__).parent,)


class LeagueWording(PageWording):
    """The words of a league's screen "Table", which can be Norwegian too."""

    languages = (*PageWording.languages, "no")
