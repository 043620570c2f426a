"""The standings after any round."""

from flask import render_template

from cli.ui import current
from cli.ui.screens.history.blueprint import chosen_round, screen


@screen.get("")
def show() -> str:
    chosen = chosen_round()
    standings = current.campaign().standings(chosen.label, lang=current.wording().lang)
    if current.open_campaign().kind == "mail":
        return render_template("history/standings.html", chosen=chosen, standings=standings.data)
    return render_template("history/table_standings.html", chosen=chosen, tables=standings.html())
