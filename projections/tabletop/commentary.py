"""Tells in words what came of each action."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from events.base import Event, Outcome
from events.common import Announcement, DieRolled, Retracted, RoundAnnounced
from events.tabletop import Action, Detail, MatchOpened
from projections.core.plays import Play
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.render import layout

# A site tells each event three times: in its report's page, in its text, and in the replay.
_MOST_SENTENCES_KEPT = 20_000
_sentences: dict[tuple[type[Wording], str, str, str], str] = {}


class Sentence(NamedTuple):
    """One outcome in words, with the rule that decided it, if any did."""

    rule: str
    words: str


class RoundStory(NamedTuple):
    """The story of one round: the lines that were typed, and what came of them."""

    round: str
    typed: list[str]
    sentences: list[Sentence]

    def data(self) -> dict[str, Any]:
        outcomes = [{"rule": rule, "words": words} for rule, words in self.sentences]
        return {"round": self.round, "typed": self.typed, "outcomes": outcomes}

    def lines(self, *, with_typed: bool) -> list[str]:
        """Returns the story as lines of text, with each sentence's rule in the margin."""
        lines = []
        if with_typed:
            for typed in self.typed:
                lines += layout.wrap(typed, f"{self.round}> ")
        for rule, words in self.sentences:
            lines += layout.wrap(words, f"  {rule:<5} ")
        return lines


def tell(label: str, events: Sequence[Event], say: Wording, *, on_page: bool = False) -> RoundStory:
    """Returns the story of a round. The dice and the details are left to `explain`."""
    typed = [event.text for event in events if isinstance(event, Action) and event.text]
    sentences = [
        Sentence(getattr(event, "rule", ""), sentence_for(event, say, events, on_page=on_page))
        for event in events
        if is_told(event)
    ]
    return RoundStory(label, typed, sentences)


def sentence_for(
    event: Event, say: Wording, its_round: Sequence[Event] = (), *, on_page: bool = False
) -> str:
    """Returns the sentence that tells an event, and keeps it for the next time."""
    # The event itself will not do as a key, since it may hold a dict.
    key = (type(say), say.lang, say.key_of(event, its_round), repr(event))
    sentence = _sentences.get(key)
    if sentence is None:
        if len(_sentences) >= _MOST_SENTENCES_KEPT:
            _sentences.clear()
        sentence = in_words(event, say, its_round)
        _sentences[key] = sentence
    if on_page and "`" in sentence:
        return in_words(event, say, its_round, on_page=True)
    return sentence


def is_told(event: Event) -> bool:
    """Tells whether the story of a round has a sentence for this event."""
    return _is_told_type(type(event))


@cache
def _is_told_type(event_type: type[Event]) -> bool:
    is_news = issubclass(event_type, Outcome | Retracted | Announcement)
    return is_news and not issubclass(event_type, Detail | DieRolled | RoundAnnounced)


def match_up_to(play: Play) -> list[Play]:
    """Returns the plays of a match in their order, from its opening up to this play."""
    plays = []
    for earlier in chain([play], play.earlier()):
        plays.append(earlier)
        if MatchOpened in map(type, earlier.events):
            break
    return plays[::-1]
