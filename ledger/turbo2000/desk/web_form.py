"""The players' order form, for the game master who enters a team's orders himself (T50)."""

from typing import cast

from ledger.journal.players import UNKNOWN_ADDRESS
from ledger.turbo2000.desk.desk import Desk
from projections.render.html import html_of_widget
from projections.turbo2000.pages.order_form import form_for_game_master, form_script
from projections.turbo2000.pages.order_form.market import market_script
from projections.turbo2000.reports.gazette import issue_of


def web_form(desk: Desk, team_name: str | None) -> dict[str, str]:
    """Returns the HTML and the script of a team's form or, without a team, of a newcomer's."""
    before, play, _ = desk.history.load(desk.history.last)
    issue = issue_of(before, play, desk.state, desk.say)
    team = None
    newcomer = {}
    if team_name in desk.state.teams:
        [team] = [listed for listed in issue.teams if listed.name == team_name]
    elif team_name is not None:
        player = desk.roster.player(team_name)
        address = "" if player.address == UNKNOWN_ADDRESS else player.address
        newcomer = {"team": team_name, "player": player.name, "address": address}
    widget = form_for_game_master(desk.state, issue, team, desk.say, newcomer)
    market = cast(bytes, market_script(desk.state, issue, desk.say).make())
    return {
        "html": html_of_widget(widget, desk.say),
        "script": (market + form_script()).decode(),
    }
