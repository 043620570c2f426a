"""Stokk Kar's own part of the screen "Table": the teams' cards, and the sheet for a team."""

from typing import Any

from flask import abort, render_template, request, url_for
from werkzeug.datastructures import MultiDict

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome
from cli.ui.screens.table.blueprint import TOPICS, screen
from cli.ui.screens.table.panel import Panel
from cli.ui.screens.table.results import result_of_line
from cli.ui.sent_form import SentForm


def panel() -> Panel | None:
    arena = current.campaign().arena(lang=current.wording().lang)
    return Panel(
        html=render_template("table/games/stokk_kar.html", **arena),
        picture=render_template("table/games/stokk_kar_cards.html", **arena),
        own_verbs=["team", "next"],
        static_files=["table_stokk_kar.css", "table_stokk_kar.js"],
    )


def _team_sheet(chosen: dict[str, Any]) -> dict[str, Any]:
    if current.campaign().game != "stokk-kar":
        abort(404)
    return current.campaign().team_sheet(chosen, lang=current.wording().lang)


def _chosen_in(fields: MultiDict[str, str]) -> dict[str, Any]:
    """Returns what is filled in on the sheet. Each role has a field with the number of people."""
    sheet = _team_sheet({})

    def ticked(field: str, choices_of: str) -> list[str]:
        codes = [choice["code"] for choice in sheet["choices"][choices_of]]
        return [code for code in fields.getlist(field) if code in codes]

    crew = []
    for role, most in sheet["most_of_role"].items():
        count = fields.get(f"crew.{role}", 0, type=int)
        crew += [role] * min(max(0, count), most)
    advantages = ticked("advantages", "advantages")
    # The field of the second weapon is hidden without that advantage.
    second = ticked("second", "weapon") if "second-weapon" in advantages else []
    return {
        "name": fields.get("name", ""),
        "weight": next(iter(ticked("weight", "weight")), None),
        "weapon": next(iter(ticked("weapon", "weapon")), None),
        "crew": crew,
        "advantages": advantages,
        "drawbacks": ticked("drawbacks", "drawbacks"),
        "second": next(iter(second), None),
    }


@screen.get("/team")
def team() -> str:
    """Shows the sheet: empty, or filled in for the team that is named in the address."""
    sheet = _team_sheet({})
    arena = current.campaign().arena(lang=current.wording().lang)
    name = request.args.get("name", "")
    stored = {"name": name, **arena["teams"][name]["build"]} if name in arena["teams"] else {}
    return render_template(
        "table/games/stokk_kar_team.html",
        sheet=sheet,
        stored=stored,
        is_playing=arena["match"] is not None,
        sheet_for=lambda typed: _team_sheet(stored if typed is None else _chosen_in(typed)),
    )


@screen.get("/team/summary")
def team_summary() -> str:
    """Shows what the choices so far give. The sheet's script asks for it after each change."""
    summary = _team_sheet(_chosen_in(request.args))
    return render_template("table/games/stokk_kar_summary.html", summary=summary)


@screen.post("/team")
@action(expects=TOPICS)
def build_team(form: SentForm) -> Outcome:
    sheet = current.campaign().team_sheet(_chosen_in(form.fields), lang=current.wording().lang)
    for field, causes in sheet["faults"].items():
        for cause in causes:
            form.fault(field, cause)
    form.require_sound()
    report = current.campaign().act(sheet["line"], lang=current.wording().lang)
    return Done("", to=url_for("table.show"), result=result_of_line(report, is_secret=False))
