"""What a campaign's gazettes are called, and where its site has them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from typing import Generic, NamedTuple

from projections.core.fold import S
from projections.core.wording import Wording


class SiteGazette(NamedTuple):
    """One gazette on a site. `path` is the path of its page, and its text lies beside that."""

    path: str
    round: str
    edition: int

    @property
    def text_path(self) -> str:
        return self.path.removesuffix(".html") + ".txt"


class Archive(ABC, Generic[S]):
    """Names a campaign's gazettes, and says where its site has them. `now` is the latest state."""

    def __init__(self, now: S, say: Wording) -> None:
        self.now = now
        self.say = say

    @abstractmethod
    def title(self, label: str) -> str:
        """Returns the title of the gazette of the round with this label."""

    def full_title(self, label: str) -> str:
        """Returns the title as a list of gazettes has it, where no sentence explains it."""
        return self.title(label)

    def race_name(self, label: str, state_before: Callable[[], S]) -> str:
        """Returns the name of the race that a gazette reports, or "" if it has none."""
        return ""

    def match_title(self, label: str) -> str:
        """Returns the title of the match or race that a round is part of, or "" if it has none."""
        return ""

    def is_interim(self, label: str) -> bool:
        """Tells whether this round's match went on, so that a later gazette says more about it."""
        return False

    @abstractmethod
    def first_path(self, label: str, after: S) -> str:
        """Returns the path that a round's gazette had on the site while that round was the latest.

        `after` is the state after that round.
        """

    def former_paths(self, label: str, edition: int, after: S) -> list[str]:
        """Returns each path at which this edition may have stood, before another took its place."""
        return [self.first_path(label, after)]

    @abstractmethod
    def on_site(self, editions: Mapping[str, int]) -> Iterator[SiteGazette]:
        """Yields every gazette that the site must have.

        `editions` has, for each round in force, how many editions it has had.
        """
