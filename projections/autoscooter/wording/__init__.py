"""The words of Autoscooter."""

from pathlib import Path

from projections.tabletop.wording import TableWording


class AutoscooterWording(TableWording):
    folders = (*TableWording.folders, Path(__file__).parent)
