"""The results of comparing a player's sheets with the log."""

from collections.abc import Container, Mapping
from typing import Literal, NamedTuple

Sort = Literal["fine", "caution", "fault", "refused", "no_sheet"]


class Answers(NamedTuple):
    """What the player has said about his files."""

    # By file, the round of those of its sheets that name none.
    rounds: Mapping[str, str] = {}
    # The rounds for which he has given all that he sent. None stands for every round.
    complete: Container[str] | None = None

    def is_complete(self, label: str) -> bool:
        """Tells whether the player has given all the sheets that he sent for this round."""
        return self.complete is None or label in self.complete


class SheetFinding(NamedTuple):
    """What a player is told about one of his files.

    A file that is `refused` could not be compared, and one with `no_sheet` holds none.
    `asks` names what the player could tell us that would settle the matter.
    """

    sort: Sort
    text: str
    file: str
    round: str = ""
    asks: Literal["", "round", "complete"] = ""
