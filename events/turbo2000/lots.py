"""T5: ties."""

from events.base import Outcome


class LotDrawn(Outcome, frozen=True, tag="lot.drawn"):
    """A tie was broken: the candidates, winner first, each with the rolls of its ticket."""

    lot: str
    candidates: tuple[str, ...]
    tickets: tuple[str, ...]
