"""Asking why a round went as it did."""

from itertools import groupby
from typing import Any

from flask import render_template, request

from cli.ui import current
from cli.ui.screens.disputes.blueprint import chosen_round, played_rounds, screen
from ledger import PitbookError


@screen.get("/why")
def why() -> str:
    rounds = played_rounds()
    if not rounds:
        return render_template("disputes/nothing_played.html")
    label = chosen_round(rounds)
    campaign = current.campaign()
    answer = None
    refusal = ""
    try:
        answer = _answer(label)
    except PitbookError as error:
        refusal = error.message_in(current.wording().lang)
    return render_template(
        "disputes/why.html",
        rounds=rounds,
        label=label,
        teams=campaign.participants(),
        drivers=_drivers_around(label) if campaign.kind == "mail" else [],
        answer=answer,
        refusal=refusal,
    )


def _answer(label: str) -> dict[str, Any] | None:
    """Returns the explanation that the address asks for, with its steps in chapters, or None."""
    campaign = current.campaign()
    lang = current.wording().lang
    edition = request.args.get("edition", type=int)
    role, _, name = request.args.get("about", "").partition(":")
    if action_number := request.args.get("action", "").strip():
        report = campaign.explain(action_number, lang=lang, edition=edition)
    elif role == "driver":
        report = campaign.explain(label, driver=name, lang=lang, edition=edition)
    elif role == "team":
        report = campaign.explain(label, team=name, lang=lang, edition=edition)
    else:
        return None
    answered_round = report.data["round"]
    if campaign.kind == "mail":
        _leave_out_hashes(report.data["steps"], answered_round, edition)
    latest_edition = campaign.gazette(answered_round).data["edition"]
    chapters = groupby(report.data["steps"], lambda step: step["chapter"])
    return {
        **report.data,
        "chapters": [(title, list(steps)) for title, steps in chapters],
        "edition": edition if edition else latest_edition,
        "latest_edition": latest_edition,
    }


def _leave_out_hashes(steps: list[dict[str, Any]], label: str, edition: int | None) -> None:
    """Words anew each step that tells of a sheet's arrival, since that has the sheet's hash."""
    sheets = current.campaign().events(label, type="sheet.received", edition=edition)
    teams_by_seq = {sheet["seq"]: sheet["team"] for sheet in sheets}
    for step in steps:
        if step["seq"] in teams_by_seq:
            step["lines"] = [current.say("disputes.why.sheet_came", team=teams_by_seq[step["seq"]])]


def _drivers_around(label: str) -> list[str]:
    """Returns the drivers who were in the game when that round began, or when it ended."""
    campaign = current.campaign()
    labels = ["start", *campaign.rounds]
    names: set[str] = set()
    for state in (campaign.state(labels[labels.index(label) - 1]), campaign.state(label)):
        for team in state["teams"]:
            names.update(driver["driver"] for driver in team["drivers"])
        for free_drivers in state["free_drivers"].values():
            names.update(driver["driver"] for driver in free_drivers)
    return sorted(names, key=str.casefold)
