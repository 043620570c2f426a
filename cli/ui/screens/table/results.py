"""What an action at the table leaves for the screen to show."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cli.ui import current
from ledger import Report

_MARKED_AS_TYPED = re.compile(r"`([^`]*)`")


class WantedRoll(NamedTuple):
    """An action that waits for another die from the table. Nothing of it is stored yet."""

    line: str
    faces: list[str]
    question: str
    # The state of the campaign that the action was typed for.
    revision: str


@dataclass(kw_only=True)
class Result:
    # The stories of what was played, as in the data of `Campaign.act`.
    actions: list[dict[str, Any]] = field(default_factory=list)
    # Sentences that would give a secret order away.
    sealed: list[str] = field(default_factory=list)
    # A whole report, as a piece of a page.
    html: str = ""
    # The answer to a typed call for help.
    help: Report | None = None
    roll: WantedRoll | None = None


def with_quotes(sentence: str) -> str:
    """Puts into quotation marks what a sentence marks for a terminal as something to type."""
    return _MARKED_AS_TYPED.sub(lambda typed: current.say("form.quoted", text=typed[1]), sentence)
