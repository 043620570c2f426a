"""What a game says about its controls, beyond its grammar and its rules. It holds no rule."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple


class Hint(NamedTuple):
    """How to ask for one field."""

    # The values worth trying, in place of any number, any text, or all the grammar's names.
    choices: Sequence[int | str] | None = None
    # The words for its choices, and a small note on each, by value.
    labels: Mapping[Any, str] = {}
    notes: Mapping[Any, str] = {}
    # For a field without choices: a value that the rules take if they take any.
    sample: Any = None
    # For a new name: those that were used before.
    suggestions: Sequence[str] = ()
    # What a form has in the field at first.
    preset: Any = None
    # The bounds of a number that makes sense. The rules do the refusing.
    least: int | None = None
    most: int | None = None
    # Whether its numbers are the two ends of a span, which is written like "1-4".
    is_span: bool = False


class Outlook(NamedTuple):
    """How a game stands, as far as its controls care. Verbs are named by their first word."""

    # A sentence that says whose turn it is, or what comes next. It names no typed word.
    prompt: str = ""
    on_turn: Sequence[str] = ()
    # The verbs whose buttons or form lie open, and those that are one tap away. Others are rare.
    main: Sequence[str] = ()
    usual: Sequence[str] = ()
    # A heading for the usual verbs, such as the name of the car that they are about.
    usual_title: str = ""
    # By "verb.field", or by "field" for any verb.
    hints: Mapping[str, Hint] = {}
    # The verbs that are offered without a trial, since the hints cannot lead to a legal action.
    untried: Collection[str] = ()
    # The verbs that ask for a confirmation, as `abandon` does.
    grave: Collection[str] = ()
    # The verbs that must come with the faces of dice, which are then one of their fields.
    with_dice: Collection[str] = ()
    # A small note on a verb's button, such as its price.
    notes: Mapping[str, str] = {}
