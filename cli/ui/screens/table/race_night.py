"""A league between races: who has come and the grid, the result, and the new table to share."""

from dataclasses import asdict
from typing import Any
from urllib.parse import parse_qsl, urlencode

from flask import render_template, request, url_for
from werkzeug.datastructures import MultiDict

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Download, Outcome, Shown
from cli.ui.screens.table.blueprint import screen
from cli.ui.screens.table.panel import Panel
from cli.ui.screens.table.race_night_draft import NPC, SPENT, STEPS, Draft
from cli.ui.sent_form import SentForm


def race_night_panel() -> Panel | None:
    """Returns the panel of race night, or None while a race is being refereed."""
    campaign = current.campaign()
    lang = current.wording().lang
    draft = Draft.from_address(request.args)
    night = campaign.race_night(asdict(draft), lang=lang)
    if night["playing"]:
        return None
    # The address of a race that has been stored since says nothing about the next one.
    if draft.race not in ("", night["race"]):
        draft = Draft(step="table" if draft.race == night["last_race"] else "")
        night = campaign.race_night(lang=lang)
    draft.race = night["race"]
    draft.came = [name for name in draft.came if name in night["came"]]
    draft.step = _step_to_show(draft, night)
    summary = campaign.race_summary(lang=lang) if draft.step == "table" else None
    html = render_template(
        "table/race_night.html",
        night=night,
        draft=draft,
        query=urlencode(draft.as_arguments()),
        steps={step: _is_ready(step, night) for step in STEPS},
        summary=summary,
        is_at_the_offers=bool(summary and night["offers"]) and _has_just_answered_an_offer(),
        file_name=_file_name(night["last_race"]),
        NPC=NPC,
        SPENT=SPENT,
    )
    return Panel(
        html=html,
        picture=render_template("table/race_night_drivers.html", night=night),
        own_verbs=["race", "result", "sign", "swap"],
        folded_verbs=["join"],
        static_files=["race_night.css", "race_night.js"],
    )


@screen.before_request
def _answer_a_tap() -> str | None:
    """Returns the panel alone if the script asks for no more, which is much quicker.

    It has no address of its own, since its forms must lead back to the whole screen.
    """
    if request.endpoint != "table.show" or request.headers.get("Pitbook-Part") != "night":
        return None
    panel = race_night_panel() if current.open_campaign().kind == "league" else None
    return panel.html if panel else ""


def _has_just_answered_an_offer() -> bool:
    job = current.ended_job()
    return job is not None and job.origin.typed.get("line", "").startswith(("sign ", "swap "))


def _step_to_show(draft: Draft, night: dict[str, Any]) -> str:
    if draft.step and _is_ready(draft.step, night):
        return draft.step
    has_just_acted = current.ended_job() is not None
    return "table" if has_just_acted and night["is_after_a_race"] else "grid"


def _is_ready(step: str, night: dict[str, Any]) -> bool:
    if step == "result":
        return bool(night["came"])
    if step == "table":
        return bool(night["last_race"])
    return True


def _file_name(race: str) -> str:
    """Returns the name under which a race's summary is saved, without its ending."""
    return current.say("race_night.file_name", race=race.replace("/", "-"))


@screen.post("/newcomer")
@action(expects=("log",))
def add_newcomer(form: SentForm) -> Outcome:
    """Lets a driver join unless he is a member, and ticks him."""
    campaign = current.campaign()
    lang = current.wording().lang
    name = form.text("name", required=True)
    with form.blaming("name"):
        newcomer = campaign.newcomer(name, lang=lang)
        if newcomer["line"]:
            campaign.act(newcomer["line"], lang=lang)
    draft = Draft.from_address(MultiDict(parse_qsl(form.text("night"))))
    if newcomer["driver"] not in draft.came:
        draft.tap(f"came:{newcomer['driver']}")
    return Done("", to=f"{url_for('table.show')}?{urlencode(draft.as_arguments())}")


@screen.post("/summary")
@action()
def make_summary_pdf(_: SentForm) -> Outcome:
    campaign = current.campaign()
    pdf = campaign.race_summary_pdf(lang=current.wording().lang)
    name = _file_name(campaign.race_night()["last_race"])
    return Shown(current.say("race_night.share.pdf_ready"), download=Download(f"{name}.pdf", pdf))
