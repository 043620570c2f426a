"""Autoscooter's own part of the screen "Table", which the players pass round to give orders.

Nothing here ever sends a waiting order to the browser, not even to the player who gave it.
"""

from typing import Any

from flask import Response, render_template, request

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome
from cli.ui.screens.table.blueprint import screen
from cli.ui.screens.table.panel import Panel
from cli.ui.screens.table.results import last_result
from cli.ui.sent_form import SentForm
from projections.replay import reveal

_WORDS_FOR_PLACING = ("which_car", "car", "which_hex", "which_way", "other_car")


def panel() -> Panel | None:
    campaign = current.campaign()
    say = current.wording()
    typed_lines = [line for story in last_result().actions for line in story["typed"]]
    html = render_template(
        "table/games/autoscooter.html",
        seats=campaign.seats(lang=say.lang),
        reveal=campaign.reveal(lang=say.lang),
        is_placing=any(line.startswith("place ") for line in typed_lines),
        words_for_placing={
            key: say.template(f"table_autoscooter.place.{key}") for key in _WORDS_FOR_PLACING
        },
    )
    return Panel(
        html=html,
        own_verbs=["order", "go", "place"],
        static_files=["order_pad.css", "table_autoscooter.css", "table_autoscooter.js"],
    )


@screen.get("/pad")
def covered_pad() -> dict[str, Any]:
    player = request.args.get("player", "")
    return current.campaign().order_pad(player, covered=True, lang=current.wording().lang)


@screen.get("/missing")
def missing_orders() -> dict[str, str]:
    """Says who is missing, and what undo takes back, unless all is as at the revision `seen`."""
    if request.args.get("seen") == current.revision():
        return {}
    lang = current.wording().lang
    seats = current.campaign().seats(lang=lang)
    return {
        "revision": current.revision(),
        "round": seats["round"],
        "html": render_template("table/games/autoscooter_seats.html", seats=seats),
        "undo": current.campaign().controls(lang=lang)["undo"],
    }


# Other players' orders may come in meanwhile, so only the log must be as it was.
@screen.post("/orders")
@action(expects=["log"])
def give_orders(form: SentForm) -> Outcome:
    """Takes what the pad sends: a player's orders, or the car whose order he takes back."""
    campaign = current.campaign()
    lang = current.wording().lang
    player = form.text("_player")
    round = form.text("_round")
    if car := form.text("_withdraw"):
        campaign.withdraw_order(player, car, round=round, lang=lang)
        return Done(current.say("table_autoscooter.withdrawn", car=car))
    campaign.give_orders(player, *form.fields.getlist("secret"), round=round, lang=lang)
    return Done("")


@screen.get("/reveal.js")
def reveal_script() -> Response:
    return Response(reveal.script(), mimetype="text/javascript")


@screen.get("/reveal.css")
def reveal_stylesheet() -> Response:
    return Response(reveal.stylesheet(), mimetype="text/css")
