"""What an action at the table leaves for the screen to show."""

import re
from dataclasses import dataclass, field
from typing import Any

from cli.ui import current
from cli.ui.mishaps import sentences_for
from ledger import PitbookError, Report

_MARKED_AS_TYPED = re.compile(r"`([^`]*)`")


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


def last_result() -> Result:
    """Returns what the action that has led to this screen has left, which may be nothing."""
    job = current.ended_job()
    if job and job.outcome and isinstance(job.outcome.result, Result):
        return job.outcome.result
    return Result()


def result_of_line(report: Report, *, is_secret: bool) -> Result:
    """Returns what to show of the report that `Campaign.act` gave for a line."""
    is_help = "state" not in report.data
    if is_help:
        return Result(help=report)
    actions = report.data["actions"]
    return _without_the_order(actions) if is_secret else Result(actions=actions)


def _without_the_order(actions: list[dict[str, Any]]) -> Result:
    """Returns the result of a secret order, with the rules' remarks on that order sealed.

    The first story says that the order is in. If it was the last, the round's story follows.
    """
    receipt, *rounds = actions
    confirmation, *remarks = receipt["outcomes"]
    if rounds:
        return Result(actions=[story | {"typed": []} for story in rounds])
    return Result(
        actions=[receipt | {"outcomes": [confirmation]}],
        sealed=[remark["words"] for remark in remarks],
    )


def reasons_for(error: PitbookError) -> list[str]:
    return [with_quotes(sentence) for sentence in sentences_for(error, current.wording())]


def with_quotes(sentence: str) -> str:
    """Puts into quotation marks what a sentence marks for a terminal as something to type."""
    return _MARKED_AS_TYPED.sub(lambda typed: current.say("form.quoted", text=typed[1]), sentence)
