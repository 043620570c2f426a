"""Moves the campaign of a table game to the newest version of its rules."""

from typing import NamedTuple

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome
from cli.ui.screens.settings.blueprint import screen
from cli.ui.sent_form import SentForm


class NewerRules(NamedTuple):
    current: int
    newest: int
    can_change: bool
    # What each later version changes.
    changes: list[str]


def newer_rules() -> NewerRules | None:
    """Returns what a table game's newest rules offer, or None if the campaign plays by them."""
    campaign = current.campaign()
    versions = campaign.rules_versions()
    later_versions = range(versions["current"] + 1, versions["newest"] + 1)
    if not later_versions:
        return None
    changes = [current.say(f"rules_version.news.{campaign.game}.{n}") for n in later_versions]
    return NewerRules(**versions, changes=changes)


@screen.post("/rules")
@action(expects=("log",))
def take_newest_rules(form: SentForm) -> Outcome:
    reason = form.text("reason", required=True)
    form.require_sound()
    campaign = current.campaign()
    newest = campaign.rules_versions()["newest"]
    with form.blaming("reason"):
        campaign.announce({"rules_version": newest}, reason=reason)
    return Done(current.say("rules_version.done", version=newest))
