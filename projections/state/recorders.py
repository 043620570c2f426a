"""Finds the type of event that a function is for, so that no table has to repeat it."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[[Any, Any], None])


def event_taken_by(function: Callable[[Any, Any], None]) -> Any:
    return list(function.__annotations__.values())[1]


class ByEvent(dict[Any, Any]):
    """A fold's recorders. Used as a decorator, it adds one."""

    def __call__(self, recorder: F) -> F:
        self[event_taken_by(recorder)] = recorder
        return recorder
