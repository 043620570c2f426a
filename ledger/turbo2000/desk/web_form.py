"""The players' order form, for the game master who enters a team's orders himself (T50)."""

from typing import cast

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
    if team_name is not None:
        [team] = [listed for listed in issue.teams if listed.name == team_name]
    market = cast(bytes, market_script(desk.state, issue, desk.say).make())
    return {
        "html": html_of_widget(form_for_game_master(desk.state, issue, team, desk.say), desk.say),
        "script": (market + form_script()).decode(),
    }
