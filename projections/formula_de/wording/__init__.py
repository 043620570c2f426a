"""The words of the Formula Dé league."""

from pathlib import Path

from projections.tabletop.wording import TableWording


class LeagueWording(TableWording):
    folders = (*TableWording.folders, Path(__file__).parent)
