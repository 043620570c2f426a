"""Finds out which choices of a verb are possible, by trying them on the rules."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, Generic, NamedTuple

from ledger.tabletop.controls.inputs import Input
from ledger.tabletop.trials import Trials
from ledger.tabletop.usage import Verb
from projections.tabletop.state import T

# Whatever has not been tried by then counts as possible. The rules can still refuse it.
_MOST_TRIALS_OF_A_VERB = 400

Values = dict[str, Any]


class Possibilities(NamedTuple):
    """What the rules allow of one verb."""

    # By field, the choices that some legal action has. A field that is not listed keeps all.
    choices: Mapping[str, Sequence[Any]]
    # The legal actions without optional fields, if they are few enough to be listed.
    completions: Sequence[Values] = ()


class PossibilityFinder(Generic[T]):
    def __init__(self, trials: Trials[T]) -> None:
        self._trials = trials
        self._trials_left = 0

    def possibilities(self, verb: Verb, inputs: Sequence[Input]) -> Possibilities | None:
        """Returns what the rules allow of a verb, or None if they allow nothing."""
        required = [asked for asked in inputs if not asked.optional]
        if not all(_is_listed(asked) or asked.hint.sample is not None for asked in required):
            return Possibilities({})
        self._trials_left = _MOST_TRIALS_OF_A_VERB
        additions = list(_additions(inputs))
        can_list = all(_is_listed(asked) for asked in required)
        legal: dict[str, set[Any]] = {asked.field: set() for asked in inputs if _is_listed(asked)}
        completions = []
        is_possible = False
        for values in _combinations(required):
            if can_list and self._allows(verb, values):
                completions.append(values)
                _note(values, legal)
                is_possible = True
            for addition in additions if can_list else [{}, *additions]:
                candidate = values | addition
                could_be_news = not is_possible or _has_news(candidate, legal)
                if could_be_news and self._allows(verb, candidate):
                    _note(candidate, legal)
                    is_possible = True
        if not is_possible:
            return None
        choices = {}
        for asked in inputs:
            if asked.field in legal:
                allowed = legal[asked.field]
                choices[asked.field] = [value for value in asked.choices or () if value in allowed]
        return Possibilities(choices, completions if self._trials_left else ())

    def _allows(self, verb: Verb, values: Values) -> bool:
        if not self._trials_left:
            return True
        self._trials_left -= 1
        return self._trials.allows(verb.action(**values))


def _is_listed(asked: Input) -> bool:
    """Tells whether a field takes just one of some values that can all be tried."""
    return asked.choices is not None and not asked.many


def _values_to_try(asked: Input) -> Sequence[Any]:
    if _is_listed(asked):
        return asked.choices or ()
    return [] if asked.hint.sample is None else [asked.hint.sample]


def _combinations(required: Sequence[Input]) -> Iterator[Values]:
    fields = [asked.field for asked in required]
    for values in product(*map(_values_to_try, required)):
        yield dict(zip(fields, values, strict=True))


def _additions(inputs: Sequence[Input]) -> Iterator[Values]:
    """Yields each value of each optional field, and then each pair of them from two fields.

    Some actions are legal only with an optional field, and some values only beside another.
    """
    optional = [asked for asked in inputs if asked.optional]
    for asked in optional:
        for value in _values_to_try(asked):
            yield {asked.field: value}
    for place, first in enumerate(optional):
        for second in optional[place + 1 :]:
            if first.kind == second.kind == "choice":
                yield from _combinations([first, second])


def _has_news(values: Values, legal: Mapping[str, set[Any]]) -> bool:
    return any(field in legal and value not in legal[field] for field, value in values.items())


def _note(values: Values, legal: Mapping[str, set[Any]]) -> None:
    for field, value in values.items():
        if field in legal:
            legal[field].add(value)
