"""Finds the type of event that a function is for, so that no table has to repeat it."""

from collections.abc import Callable
from typing import Any, TypeVar, get_args

F = TypeVar("F", bound=Callable[[Any, Any], None])


def events_taken_by(function: Callable[[Any, Any], None]) -> tuple[Any, ...]:
    """The type of its second argument, or each type of a union."""
    annotation = list(function.__annotations__.values())[1]
    return get_args(annotation) or (annotation,)


class ByEvent(dict[Any, Any]):
    """A fold's recorders. Used as a decorator, it adds one."""

    def __call__(self, recorder: F) -> F:
        self.update(dict.fromkeys(events_taken_by(recorder), recorder))
        return recorder
