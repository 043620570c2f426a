"""The words that all table games share."""

from pathlib import Path
from typing import ClassVar

from projections.core.wording import Wording


class TableWording(Wording):
    folders: ClassVar[tuple[Path, ...]] = (*Wording.folders, Path(__file__).parent)
