"""The words of Stokk Kar."""

from pathlib import Path

from projections.tabletop.wording import TableWording


class StokkKarWording(TableWording):
    folders = (*TableWording.folders, Path(__file__).parent)
