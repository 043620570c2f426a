"""What a campaign's gazettes are called, and where its site has them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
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
        """Returns the title of a round's gazette."""

    def match_title(self, label: str) -> str:
        """Returns the title of a round's match or race, or "" in a game that has no such."""
        return ""

    def is_interim(self, label: str) -> bool:
        """Tells whether a later gazette says more about the match of this round."""
        return False

    @abstractmethod
    def first_path(self, label: str, after: S) -> str:
        """Returns the path of the page that showed a round while it was the latest.

        `after` is the state after that round.
        """

    @abstractmethod
    def on_site(self, editions: Mapping[str, int]) -> Iterator[SiteGazette]:
        """Yields the site's gazettes. `editions` says how many each round in force has had."""
