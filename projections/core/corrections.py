"""Says what an amendment changed in a round's inputs."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import asdict

from events.base import Event, Input
from events.codec import plain
from events.common import Amended, Derived
from projections.core.sentences import as_toml, in_words
from projections.core.wording import Wording

# These fields give an input's place on a sheet, or follow from other inputs.
_INCIDENTAL_FIELDS = ("line", "lines", "hash")


class _Comparison(NamedTuple):
    """One play's inputs, split by whether the other play has them too."""

    only_here: list[Event]
    in_both: list[Event]


class InputChange(NamedTuple):
    """An input that an amendment has "removed", "added" or "moved", and the sentence for that."""

    change: str
    event: Event
    sentence: str


def inputs_without_notes(events: Sequence[Event]) -> list[Event]:
    """Returns the inputs among the events, but not those that an amendment adds by itself.

    Those are its `Amended` note, and what it has `Derived` from the play that it replaces.
    """
    inputs = [event for event in events if isinstance(event, Input)]
    return [event for event in inputs if not isinstance(event, Amended | Derived)]


def changed_inputs(old: Sequence[Event], new: Sequence[Event], say: Wording) -> list[str]:
    """Returns a sentence for each of the `input_changes`."""
    return [change.sentence for change in input_changes(old, new, say)]


def input_changes(old: Sequence[Event], new: Sequence[Event], say: Wording) -> list[InputChange]:
    """Returns each input that an amendment took out of a round, or put in.

    If the inputs that were kept are in another order, the first that has moved comes last.
    """
    old_inputs = inputs_without_notes(old)
    new_inputs = inputs_without_notes(new)
    removed, kept_in_old_order = _compare(old_inputs, new_inputs)
    added, kept_in_new_order = _compare(new_inputs, old_inputs)

    changes = []
    for event in removed:
        sentence = say("amend.removed", text=in_distinct_words(event, added, say))
        changes.append(InputChange("removed", event, sentence))
    for event in added:
        sentence = say("amend.added", text=in_distinct_words(event, removed, say))
        changes.append(InputChange("added", event, sentence))
    for old_event, new_event in zip(kept_in_old_order, kept_in_new_order, strict=True):
        if _content(old_event) != _content(new_event):
            sentence = say("amend.moved", text=in_words(new_event, say))
            changes.append(InputChange("moved", new_event, sentence))
            break
    return changes


def _content(event: Event) -> str:
    """Returns a key by which to compare inputs. It ignores where on a sheet an input stood."""
    fields = plain(event).items()
    return repr({name: value for name, value in fields if name not in _INCIDENTAL_FIELDS})


def _compare(inputs: list[Event], other_inputs: list[Event]) -> _Comparison:
    """Splits `inputs` into those that `other_inputs` lacks, and those that it has too.

    Each of the other inputs can match only once, so an input that is repeated needs two matches.
    """
    unmatched = Counter(map(_content, other_inputs))
    comparison = _Comparison(only_here=[], in_both=[])
    for event in inputs:
        content = _content(event)
        if unmatched[content] > 0:
            unmatched[content] -= 1
            comparison.in_both.append(event)
        else:
            comparison.only_here.append(event)
    return comparison


def in_distinct_words(event: Event, counterparts: list[Event], say: Wording) -> str:
    """Words an event so that it can be told apart from its counterparts in the other play.

    If one of them would get the same sentence, the fields that differ are added in brackets.
    """
    words = in_words(event, say)
    for counterpart in counterparts:
        if type(counterpart) is type(event) and in_words(counterpart, say) == words:
            differences = [
                f"{name} = {as_toml(plain(value))}"
                for name, value in asdict(event).items()
                if value != getattr(counterpart, name)
            ]
            return f"{words} ({', '.join(differences)})" if differences else words
    return words
