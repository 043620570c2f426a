"""Rules that a later rules version can replace, while all that calls them stays as it is."""

from collections.abc import Callable, Mapping
from functools import update_wrapper
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar

# By step, the rule that a version plays in its place.
Replacements = Mapping[object, Callable[..., Any]]


class HasReplacements(Protocol):
    @property
    def replacements(self) -> Replacements: ...


Ref = TypeVar("Ref", bound=HasReplacements)
P = ParamSpec("P")
R = TypeVar("R")


class Step(Generic[Ref, P, R]):
    """Marks a rule that a later version can replace, as in `@Step`.

    The mark changes no round, so add it only once a version needs it.
    """

    def __init__(self, rule: Callable[Concatenate[Ref, P], R]) -> None:
        self.as_in_version_1 = rule
        update_wrapper(self, rule)

    def __call__(self, referee: Ref, /, *args: P.args, **kwargs: P.kwargs) -> R:
        """Runs the rule that the referee's rules version has for this step."""
        result: R = referee.replacements.get(self, self.as_in_version_1)(referee, *args, **kwargs)
        return result

    def replaced_by(self, rule: Callable[Concatenate[Ref, P], R]) -> Replacements:
        """Returns the entry for a version's `replacements` that plays `rule` for this step."""
        return {self: rule}
