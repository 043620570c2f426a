"""The words that all table games share."""

from typing import ClassVar

from projections.wording import Wording


class TableWording(Wording):
    shelves: ClassVar[tuple[str, ...]] = ("tabletop",)
