"""The words of wide turns."""

from pathlib import Path

from projections.tabletop.wording import TableWording


class WideTurnsWording(TableWording):
    folders = (*TableWording.folders, Path(__file__).parent)
