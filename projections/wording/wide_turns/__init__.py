"""The words of wide turns."""

from projections.wording.tabletop import TableWording


class WideTurnsWording(TableWording):
    shelves = (*TableWording.shelves, "wide_turns")
