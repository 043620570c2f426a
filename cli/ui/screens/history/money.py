"""The cash of all teams, and the bank statement of one."""

from itertools import groupby
from operator import itemgetter

from flask import abort, render_template, request

from cli.ui import current
from cli.ui.screens.history.blueprint import ChosenRound, chosen_round, screen


@screen.get("/money", endpoint="money")
def show_money() -> str:
    if current.open_campaign().kind != "mail":
        abort(404)
    chosen = chosen_round()
    team = request.args.get("team")
    return _statement(team, chosen) if team else _overview(chosen)


def _overview(chosen: ChosenRound) -> str:
    campaign = current.campaign()
    teams = sorted(campaign.state(chosen.label)["teams"], key=itemgetter("cash"), reverse=True)
    cash_before = {}
    if chosen.earlier:
        cash_before = {
            team["name"]: team["cash"] for team in campaign.state(chosen.earlier)["teams"]
        }
    return render_template(
        "history/money.html",
        chosen=chosen,
        teams=teams,
        cash_before=cash_before,
        withdrawn=_withdrawn_teams(chosen.label),
    )


def _withdrawn_teams(label: str) -> list[str]:
    eternal_list = current.campaign().standings(label).data["eternal"]
    return [row["team"] for row in eternal_list if row["withdrawn"]]


def _statement(team: str, chosen: ChosenRound) -> str:
    """Shows a team's payments up to the chosen round, beginning with the latest."""
    # The team may have joined only after the chosen round, so its whole statement is read.
    statement = current.campaign().finances(team, lang=current.wording().lang).data
    titles = {gazette["round"]: gazette for gazette in chosen.gazettes[: chosen.place + 1]}
    postings = [posting for posting in statement["postings"] if posting["round"] in titles]
    rounds = [
        (titles[label], list(round_postings))
        for label, round_postings in groupby(reversed(postings), itemgetter("round"))
    ]
    return render_template(
        "history/statement.html",
        chosen=chosen,
        team=statement["team"],
        balance=postings[-1]["balance"] if postings else 0,
        rounds=rounds,
    )
