"""Each game's own part of the screen "Table", which is called its panel.

Each game has a module here, such as `stokk_kar.py` for "stokk-kar". That has
a function which is called each time the screen is shown:

    def panel() -> Panel | None:
        return Panel(
            html=render_template("table/games/stokk_kar.html", ...),
            own_verbs=["team"],
            static_files=["table_stokk_kar.css"],
        )

It reads the state from `current.campaign()`, and what has just been played from
`results.last_result()`. It returns None while the shared controls are enough. The module may add
routes of its own to `blueprint.screen`.

Every control posts one typed line, as the field `line`, to the route `table.play`. The macro
`button` of `table/parts.html` is a large button that does so. Or it posts `verb` and
its fields, each named "value:FIELD", and `Campaign.line_for` writes the line. Put such a form into
`parts.play_form`, with `parts.fault`. Which shared controls come first is up to the game's
`outlook.py` in `ledger`, and `ledger/tabletop/controls` says where their labels are.

Dice and undo need no code. A link to
`url_for("table.show", open=VERB)` opens the shared form of that verb.

A panel's words are in `wording/table_GAME.toml`. A league's Table screen can be in Norwegian, for
which the same keys have single texts in `wording/no/`. Pass `current.wording().lang` to `Campaign`.
"""

from cli.ui.screens.table.games import autoscooter, formula_de, stokk_kar, wide_turns
from cli.ui.screens.table.panel import Panel

_PANELS = {
    "autoscooter": autoscooter.panel,
    "formula-de": formula_de.panel,
    "stokk-kar": stokk_kar.panel,
    "wide-turns": wide_turns.panel,
}


def panel_of(game: str) -> Panel:
    """Returns what a game adds to the screen just now, which may be nothing."""
    panel = _PANELS[game]()
    return panel if panel else Panel()
