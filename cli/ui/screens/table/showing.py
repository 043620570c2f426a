"""Shows the state of play, and what the last action has done."""

from typing import Any

from flask import Blueprint, render_template

from cli.ui import current
from cli.ui.screens.table.results import Result, with_quotes

screen = Blueprint("table", __name__, url_prefix="/table")

_ACTIONS = ("table.play", "table.roll", "table.undo", "table.play_file", "table.import_results")


@screen.get("")
def show() -> str:
    campaign = current.campaign()
    lang = current.wording().lang
    result = current.result_of(*_ACTIONS)
    if result is None:
        result = Result()
    # Back can lead here after the action was played, and must not offer it again.
    is_roll_wanted = result.roll is not None and result.roll.revision == current.revision()
    possible_actions = campaign.act("help", lang=lang).data["actions"]
    all_actions = campaign.act("help all", lang=lang).data["actions"]
    return render_template(
        "table/show.html",
        status=campaign.status(lang=lang),
        result=result,
        roll=result.roll if is_roll_wanted else None,
        is_secret=campaign.prompt().is_secret,
        has_actions=bool(campaign.rounds),
        possible_actions=possible_actions,
        example=_example_among(possible_actions),
        other_actions=[action for action in all_actions if action not in possible_actions],
        with_quotes=with_quotes,
    )


def _example_among(actions: list[dict[str, Any]]) -> str:
    """Returns the shortest example of several words, if possible of an action that takes a list."""
    candidates = [action for action in actions if "..." in action["usage"]]
    if not candidates:
        candidates = [action for action in actions if " " in action["example"]]
    examples: list[str] = [action["example"] for action in candidates]
    return min(examples, key=len, default="")
