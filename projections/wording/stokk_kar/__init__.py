"""The words of Stokk Kar."""

from projections.wording.tabletop import TableWording


class StokkKarWording(TableWording):
    shelves = (*TableWording.shelves, "stokk_kar")
