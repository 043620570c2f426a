"""The words of the Formula Dé league."""

from projections.wording.tabletop import TableWording


class LeagueWording(TableWording):
    shelves = (*TableWording.shelves, "formula_de")
