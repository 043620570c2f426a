"""The sorts of event."""

from types import ModuleType

from msgspec import Struct

# The largest integer that every JSON reader holds exactly.
MAX_INTEGER = 2**53


class Event(
    Struct,
    frozen=True,
    gc=False,
    omit_defaults=True,
    forbid_unknown_fields=True,
    tag_field="type",
):
    """One line of the log."""


class Input(Event, frozen=True):
    """Something that a round is given. An audit hands these to the rules again."""


class Outcome(Event, frozen=True, kw_only=True):
    """Something that the rules decided.

    `cause` is the index, within the round, of the order line or event that led to it. What dice
    decided points at its last die, and the die at whatever called for the roll.
    """

    rule: str
    cause: int | None = None


class Term(Struct, frozen=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    """A value inside an event."""


def tag_of(event: Event | type[Event]) -> str:
    return str(event.__struct_config__.tag)


def events_in(*modules: ModuleType) -> tuple[type[Event], ...]:
    """Returns the events that these modules define. Events have dotted tags; base classes don't."""
    return tuple(
        member
        for module in modules
        for member in vars(module).values()
        if isinstance(member, type)
        and issubclass(member, Event)
        and member.__module__ == module.__name__
        and "." in tag_of(member)
    )
