"""Wide turns' own part of the screen "Table": a grid on which pieces are placed and turned.

What has been tapped so far stands in the page's address, so a tap stores nothing.
"""

from collections.abc import Mapping
from typing import Any

from flask import render_template, request, url_for

from cli.ui import current
from cli.ui.screens.table.panel import Panel
from cli.ui.screens.table.playing import FIELD_PREFIX

_ARROWS = {"north": "↑", "east": "→", "south": "↓", "west": "←"}
_OWN_VERBS = ("area", "turn", "overrun", "aside", "rush", "ram", "rest")
_NEW_PIECES = ("vehicle", "creature", "object")
# By verb, the field of its form that is filled in with the selected piece.
_FIELD_FOR_THE_PIECE = {"speed": "vehicle", "rider": "vehicle", "hp": "piece"}
_FOLDED_VERBS = (*_NEW_PIECES, *_FIELD_FOR_THE_PIECE, "put", "mark", "remove", "start")


def panel() -> Panel:
    grid = current.campaign().tapped_grid(request.args, lang=current.wording().lang).data
    selection = grid["selection"]
    piece = next((row for row in grid["pieces"] if row["name"] == selection["piece"]), None)
    context = {
        "grid": grid,
        "selection": selection,
        "nothing_selected": {key: selection[key] for key in ("round", "zoom")},
        "piece": piece,
        "open_form": _open_form(selection["form"], grid["empty_square"], piece),
        "field_prefix": FIELD_PREFIX,
        "arrows": _ARROWS,
        "address": _address,
        "figures": _figures,
    }
    return Panel(
        html=render_template("table/games/wide_turns.html", **context),
        picture=render_template("table/games/wide_turns_grid.html", **context),
        own_verbs=_OWN_VERBS,
        folded_verbs=_FOLDED_VERBS,
        static_files=["table_wide_turns.css", "table_wide_turns.js"],
    )


def _open_form(
    verb: str, square: dict[str, int] | None, piece: dict[str, Any] | None
) -> dict[str, Any] | None:
    """Returns the shared control of a verb, with the `tapped` values in place of their fields."""
    tapped: Mapping[str, object]
    if square and verb in _NEW_PIECES:
        tapped = square
    elif piece and verb in _FIELD_FOR_THE_PIECE:
        tapped = {_FIELD_FOR_THE_PIECE[verb]: piece["name"]}
    else:
        return None
    for control in current.campaign().controls(lang=current.wording().lang)["controls"]:
        if control["verb"] == verb:
            fields = [field for field in control["fields"] if field["name"] not in tapped]
            return {**control, "fields": fields, "tapped": tapped}
    return None


def _address(selection: Mapping[str, Any], **changes: Any) -> str:
    """Returns the address of the screen with a changed selection."""
    fields = {**selection, **changes}
    return url_for("table.show", **{name: value for name, value in fields.items() if value})


def _figures(piece: Mapping[str, Any]) -> str:
    """Returns where a piece stands and how it is doing, in a few words."""
    # As text, a 0 is shown too.
    numbers = {key: "" if piece[key] is None else str(piece[key]) for key in ("hp", "speed")}
    return current.say(
        "table_wide_turns.figures", x=piece["x"], y=piece["y"], note=piece["note"], **numbers
    )
