"""The words of Autoscooter."""

from projections.wording.tabletop import TableWording


class AutoscooterWording(TableWording):
    shelves = (*TableWording.shelves, "autoscooter")
