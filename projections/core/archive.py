"""What a campaign's gazettes are called, and where its site has them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Generic, NamedTuple

from projections.core.fold import S
from projections.core.wording import Wording


class SiteGazette(NamedTuple):
    """`path` is that of its page. Its text lies beside that."""

    path: str
    round: str
    edition: int

    @property
    def text_path(self) -> str:
        return self.path.removesuffix(".html") + ".txt"


class Archive(ABC, Generic[S]):
    def __init__(self, now: S, say: Wording) -> None:
        """`now` is the latest state."""
        self.now = now
        self.say = say

    @abstractmethod
    def title(self, label: str) -> str:
        """Names the gazette of a round."""

    def match_title(self, label: str) -> str:
        """Names the match or race of which a round is a part, in a game that has such."""
        return ""

    def is_interim(self, label: str) -> bool:
        """Whether that round's gazette is not the last word on its match."""
        return False

    @abstractmethod
    def first_path(self, label: str, after: S) -> str:
        """Gives the page that showed a round while it was the latest. `after` is its state."""

    @abstractmethod
    def on_site(self, editions: Mapping[str, int]) -> Iterator[SiteGazette]:
        """Lists the site's gazettes. `editions` has their number for each round in force."""
