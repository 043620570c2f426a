"""What the parts of the screen "History" share."""

from typing import Any, NamedTuple

from flask import Blueprint, abort, request
from werkzeug.utils import secure_filename

from cli.ui import current

screen = Blueprint("history", __name__, url_prefix="/history")


class ChosenRound(NamedTuple):
    """The round that the address names, among all that have a gazette."""

    gazettes: list[dict[str, Any]]
    place: int

    @property
    def label(self) -> str:
        return str(self.gazettes[self.place]["round"])

    @property
    def editions(self) -> int:
        return int(self.gazettes[self.place]["editions"])

    @property
    def earlier(self) -> str | None:
        return self.gazettes[self.place - 1]["round"] if self.place > 0 else None

    @property
    def later(self) -> str | None:
        is_latest = self.place == len(self.gazettes) - 1
        return None if is_latest else self.gazettes[self.place + 1]["round"]


def chosen_round() -> ChosenRound:
    """Returns the round in the address, or else the latest."""
    gazettes = current.campaign().gazettes(lang=current.wording().lang)
    labels = [gazette["round"] for gazette in gazettes]
    label = request.args.get("round", labels[-1])
    if label not in labels:
        abort(404)
    return ChosenRound(gazettes, labels.index(label))


def file_name(ending: str) -> str:
    """Returns a name for a file to save, which begins with the campaign's."""
    stem = secure_filename(current.open_campaign().name)[:60]
    return f"{stem if stem else 'pitbook'}{ending}"
