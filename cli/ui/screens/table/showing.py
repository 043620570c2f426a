"""Shows the state of play, and what the last action has done."""

from typing import Any

from flask import render_template

from cli.ui import current
from cli.ui.screens.table.blueprint import screen
from cli.ui.screens.table.dice import wanted_roll
from cli.ui.screens.table.games import panel_of
from cli.ui.screens.table.results import last_result, with_quotes


@screen.get("")
def show() -> str:
    campaign = current.campaign()
    lang = current.wording().lang
    possible_actions = campaign.act("help", lang=lang).data["actions"]
    all_actions = campaign.act("help all", lang=lang).data["actions"]
    return render_template(
        "table/show.html",
        status=campaign.status(lang=lang),
        result=last_result(),
        panel=panel_of(campaign.game),
        roll=wanted_roll(),
        dice_at_hand=campaign.dice(lang=lang).data,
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
