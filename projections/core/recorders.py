"""Finds the type of event that a function is for, so that no table has to repeat it."""

from collections.abc import Callable
from typing import Any, TypeVar, get_args

F = TypeVar("F", bound=Callable[[Any, Any], None])


def events_taken_by(function: Callable[[Any, Any], None]) -> tuple[Any, ...]:
    """Returns the types of event that a function handles.

    They are read from the annotation of its second parameter, which is one type or a union.
    """
    annotation = list(function.__annotations__.values())[1]
    union_members = get_args(annotation)
    return union_members if union_members else (annotation,)


class ByEvent(dict[Any, Any]):
    """A table of recorders by the type of event. It is also the decorator that adds one to it."""

    def __call__(self, recorder: F) -> F:
        """Registers the decorated function as the recorder of the events that it takes."""
        for event_type in events_taken_by(recorder):
            self[event_type] = recorder
        return recorder
