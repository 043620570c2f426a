"""What an amendment changed in a round's inputs."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import asdict

from events.base import Event, Input
from events.codec import plain
from events.common import Amended, Derived
from projections.core.sentences import in_words, setting
from projections.core.wording import Wording


def inputs_without_notes(events: Sequence[Event]) -> list[Event]:
    return [e for e in events if isinstance(e, Input) and not isinstance(e, Amended | Derived)]


def changed_inputs(old: Sequence[Event], new: Sequence[Event], say: Wording) -> list[str]:
    """What an amendment took out of a round's inputs, what it put in, and what it moved."""
    was, now = inputs_without_notes(old), inputs_without_notes(new)
    (removed, kept_before), (added, kept) = _parted(was, now), _parted(now, was)
    moved = [b for a, b in zip(kept_before, kept, strict=True) if _content(a) != _content(b)]
    return [
        *(say("amend.removed", text=_told_apart(event, added, say)) for event in removed),
        *(say("amend.added", text=_told_apart(event, removed, say)) for event in added),
        *(say("amend.moved", text=in_words(event, say)) for event in moved[:1]),
    ]


def _content(event: Event) -> str:
    """Without its place on a sheet, and without what follows from other inputs."""
    return repr({k: v for k, v in plain(event).items() if k not in ("line", "lines", "hash")})


def _parted(own: list[Event], others: list[Event]) -> tuple[list[Event], list[Event]]:
    """Those that the others lack, and those that they have. A repeated line counts twice."""
    left = Counter(map(_content, others))
    lacking: list[Event] = []
    shared: list[Event] = []
    for event in own:
        left[content := _content(event)] -= 1
        (lacking if left[content] < 0 else shared).append(event)
    return lacking, shared


def _told_apart(event: Event, others: list[Event], say: Wording) -> str:
    """With the fields that differ, where its words are those of its counterpart."""
    words, own = in_words(event, say), asdict(event)
    twin = next((e for e in others if type(e) is type(event) and in_words(e, say) == words), event)
    differing = [f"{k} = {setting(plain(own[k]))}" for k, v in asdict(twin).items() if v != own[k]]
    return f"{words} ({', '.join(differing)})" if differing else words
