"""What an amendment changed in a round's inputs."""

from collections.abc import Sequence

from events.base import Event, Input
from events.codec import plain
from events.common import Amended
from projections.core.sentences import in_words
from projections.core.wording import Wording


def inputs_without_notes(events: Sequence[Event]) -> list[Event]:
    return [event for event in events if isinstance(event, Input) and type(event) is not Amended]


def changed_inputs(old: Sequence[Event], new: Sequence[Event], say: Wording) -> list[str]:
    """What an amendment took out of a round's inputs, and what it put in."""

    def by_content(events: Sequence[Event]) -> dict[str, Event]:
        return {
            repr(
                {k: v for k, v in plain(event).items() if k not in ("line", "lines", "hash")}
            ): event
            for event in inputs_without_notes(events)
        }

    was, now = by_content(old), by_content(new)
    return [
        say(key, text=in_words(event, say))
        for key, own, other in (("amend.removed", was, now), ("amend.added", now, was))
        for content, event in own.items()
        if content not in other
    ]
