"""Entering a player's orders in the form that the players use themselves (T50)."""

from flask import Response, redirect, render_template, request, url_for
from markupsafe import Markup
from werkzeug.wrappers import Response as BaseResponse

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome
from cli.ui.screens.inbox.blueprint import screen
from cli.ui.screens.inbox.common import Row
from cli.ui.sent_form import SentForm


@screen.get("/orders")
def orders() -> str | BaseResponse:
    """Asks whose orders they are. The form keeps a draft for each path, so a team needs its own."""
    if team := request.args.get("team"):
        return redirect(url_for(".order_form", team=team))
    teams = [team["name"] for team in current.campaign().state()["teams"]]
    status = current.campaign().status().data
    joining = [team for team in _teams_with_sheets(status) if team not in teams]
    return render_template("inbox/whose_orders.html", teams=teams, joining=joining)


def _teams_with_sheets(status: Row) -> list[str]:
    """Returns the teams that have sheets waiting, for the open round or a later one."""
    teams = [sheet["team"] for sheet in status["sheets"] or ()]
    for early_teams in (status["held"] or {}).values():
        teams += early_teams
    return list(dict.fromkeys(teams))


@screen.get("/orders-of-newcomer", defaults={"team": None})
@screen.get("/orders/<path:team>")
def order_form(team: str | None) -> str:
    campaign = current.campaign()
    web_form = campaign.web_form(team, lang=current.wording().lang)
    status = campaign.status().data
    return render_template(
        "inbox/order_form.html",
        team=team,
        # Pitbook's own template has made this, and has escaped all names in it.
        order_form=Markup(web_form["html"]),
        status=status,
        waiting=next((sheet for sheet in status["sheets"] or () if sheet["team"] == team), None),
    )


@screen.get("/order-form.js")
def order_form_script() -> Response:
    script = current.campaign().web_form(lang=current.wording().lang)["script"]
    return Response(script, mimetype="text/javascript")


@screen.post("/orders-of-newcomer", defaults={"team": None})
@screen.post("/orders/<path:team>")
@action(expects=("log", "sheets"))
def enter_orders(form: SentForm, team: str | None) -> Outcome:
    sheet = form.text("_sheet")
    reason = form.text("reason", required=True)
    if not sheet:
        raise current.wording().refusal("entering.not_ready")
    form.require_sound()
    file = (current.say("entering.file"), sheet.encode())
    report = current.campaign().submit(file, entered=True, reason=reason)
    if not report.data["receipts"]:
        causes = [refused["cause"] for refused in report.data["refused"]]
        key = "entering.refused" if causes else "entering.repeated"
        raise current.wording().refusal(key, causes=causes)
    team = report.data["receipts"][0]["team"]
    return Done(current.say("entering.done", team=team), to=url_for(".team", team=team))
