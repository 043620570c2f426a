"""What came of each action, in words."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

from events.base import Event, Outcome
from events.common import Announcement, DieRolled, Retracted, RoundAnnounced
from events.tabletop import Action, Detail, MatchOpened
from projections.core.plays import Play
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.render import layout


class Told(NamedTuple):
    """`lines` has each sentence with its rule."""

    round: str
    typed: list[str]
    lines: list[tuple[str, str]]

    def data(self) -> dict[str, Any]:
        outcomes = [{"rule": rule, "words": words} for rule, words in self.lines]
        return {"round": self.round, "typed": self.typed, "outcomes": outcomes}


def told(label: str, events: Sequence[Event], say: Wording) -> Told:
    typed = [event.text for event in events if isinstance(event, Action) and event.text]
    lines = [
        (getattr(event, "rule", ""), in_words(event, say))
        for event in events
        if isinstance(event, Outcome | Retracted | Announcement)
        and not isinstance(event, Detail | DieRolled | RoundAnnounced)
    ]
    return Told(label, typed, lines)


def told_lines(story: Told, *, echo: bool) -> list[str]:
    typed = story.typed if echo else []
    return [
        *(line for text in typed for line in layout.wrap(text, f"{story.round}> ")),
        *(line for rule, words in story.lines for line in layout.wrap(words, f"  {rule:<5} ")),
    ]


def match_up_to(play: Play) -> list[Play]:
    """The plays from the opening of its match on."""
    plays = []
    for earlier in chain([play], play.earlier()):
        plays.append(earlier)
        if earlier.first(MatchOpened):
            break
    return plays[::-1]
