"""T45: lines that were written for another history."""

from events.base import Term
from events.common import Derived
from events.turbo2000.remarks import Remark


class StoodLine(Term, frozen=True):
    """A line that was not rejected before an amendment.

    `order` counts the round's orders from 0. An entry has the figures that it raced with.
    """

    order: int
    performance: int = 0
    points: tuple[int, ...] = ()


class LinesStood(Derived, frozen=True, tag="refit.allowed"):
    """The lines that stood in the edition before, and so may be refitted."""

    lines: tuple[StoodLine, ...]


class LineRefitted(Remark, frozen=True, tag="line.refitted"):
    pass
