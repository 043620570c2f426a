"""What the parts of the screen share: the blueprint, and the menu of rounds."""

from flask import Blueprint, request

from cli.ui import current

screen = Blueprint("disputes", __name__, url_prefix="/disputes")


def played_rounds() -> dict[str, str]:
    """Returns the title of each played round, or of each match, with the latest first."""
    titles = {}
    _opening, *gazettes = current.campaign().gazettes(lang=current.wording().lang)
    for gazette in reversed(gazettes):
        titles[gazette["round"]] = current.say("disputes.round_title", **gazette)
    return titles


def chosen_round(rounds: dict[str, str]) -> str:
    """Returns the round that the address names, if it is one of these, or else the latest."""
    label = request.args.get("round", "")
    return label if label in rounds else next(iter(rounds))
