"""The standings after any round."""

from flask import abort, render_template, request

from cli.ui import current
from cli.ui.screens.history.blueprint import chosen_round, screen


@screen.get("")
def show() -> str:
    chosen = chosen_round()
    edition = request.args.get("edition", chosen.editions, type=int)
    if not 1 <= edition <= chosen.editions:
        abort(404)
    lang = current.wording().lang
    standings = current.campaign().standings(chosen.label, lang=lang, edition=edition)
    if current.open_campaign().kind == "mail":
        return render_template(
            "history/standings.html", chosen=chosen, edition=edition, standings=standings.data
        )
    return render_template(
        "history/table_standings.html", chosen=chosen, edition=edition, tables=standings.html()
    )
