"""The ways to say what should have been played in a past round. Each leads to a preview."""

from typing import Any

from flask import abort, render_template, request

from cli.ui import current
from cli.ui.actions import action
from cli.ui.key_fields import only
from cli.ui.key_reading import read_keys
from cli.ui.outcomes import Outcome
from cli.ui.screens.disputes.blueprint import chosen_round, played_rounds, screen
from cli.ui.screens.disputes.previews import Correction, work_out
from cli.ui.sent_form import SentForm
from ledger import Campaign

# All keys of the game master's sheet, by the heading that they are folded under.
MASTER_GROUPS = {
    "gazette": ("editorial", "deadline", "beacon_source"),
    "race": ("race",),
    "rules": ("rules_reason", "rules"),
    "teams": ("credit", "conditions", "correction", "handover", "withdrawal"),
    "drivers": ("driver_correction", "contract", "dissolve", "new_driver", "remove_driver"),
}


def _played_inputs(label: str) -> dict[str, Any]:
    return current.campaign().played_inputs(label, lang=current.wording().lang)


def _mail_with_id(mail_id: str) -> dict[str, Any]:
    mail: dict[str, Any] = current.campaign().inbox(mail_id, lang=current.wording().lang).data
    return mail


def _master_keys() -> list[dict[str, Any]]:
    return Campaign.keys("master", lang=current.wording().lang)


def _finished_races(rounds: dict[str, str]) -> dict[str, str]:
    """Returns those of a league's reports that end with a race's result."""
    campaign = current.campaign()
    return {
        label: title
        for label, title in rounds.items()
        if any(campaign.events(label, type="race.classified"))
    }


@screen.get("/amend")
def amend() -> str:
    rounds = played_rounds()
    kind = current.campaign().kind
    if kind == "table":
        return render_template("disputes/no_amending.html")
    if kind == "league":
        rounds = _finished_races(rounds)
    if not rounds:
        return render_template("disputes/nothing_played.html")
    label = chosen_round(rounds)
    if kind == "league":
        return render_template("disputes/amend_result.html", rounds=rounds, label=label)
    inputs = _played_inputs(label)
    mails = inputs["mail"]
    likely_mails = []
    if wanted_id := request.args.get("mail"):
        wanted = _mail_with_id(wanted_id)
        likely_mails.append(wanted)
        mails = [mail for mail in mails if mail["id"] != wanted["id"]]
    likely_mails += [mail for mail in mails if mail["status"] != "taken"]
    return render_template(
        "disputes/amend.html",
        rounds=rounds,
        label=label,
        sheets=inputs["sheets"],
        likely_mails=likely_mails,
        taken_mails=[mail for mail in mails if mail["status"] == "taken"],
    )


@screen.get("/amend/sheet")
def edit_sheet() -> str:
    inputs = _played_inputs(request.args["round"])
    sheet = {sheet["team"]: sheet for sheet in inputs["sheets"]}.get(request.args["team"])
    if sheet is None:
        abort(404)
    mails = [mail for mail in inputs["mail"] if sheet["team"] in mail["teams"]]
    return render_template("disputes/sheet.html", label=inputs["round"], sheet=sheet, mails=mails)


@screen.get("/amend/master")
def edit_master_sheet() -> str:
    inputs = _played_inputs(request.args["round"])
    keys = _master_keys()
    return render_template(
        "disputes/master.html",
        label=inputs["round"],
        groups={group: only(keys, *names) for group, names in MASTER_GROUPS.items()},
        values=inputs["master"],
        teams=[sheet["team"] for sheet in inputs["sheets"]],
    )


def _redating(form: SentForm, label: str) -> dict[str, Any]:
    return {"as_round": label} if form.is_ticked("redate") else {}


@screen.post("/amend/mail")
@action()
def try_mail(form: SentForm) -> Outcome:
    label = request.args["round"]
    mail_id = form.text("mail")
    if not mail_id:
        form.fault("mail", current.say("disputes.amend.mail.none_chosen"))
    with form.blaming("mail"):
        played = current.campaign().rounds
        is_sealed = any(named not in played for named in _mail_with_id(mail_id)["rounds"])
        correction = Correction(label, [mail_id], _redating(form, label), is_sealed=is_sealed)
        return work_out(correction, form)


@screen.post("/amend/sheet")
@action()
def try_sheet(form: SentForm) -> Outcome:
    label = request.args["round"]
    team = request.args["team"]
    if form.is_ticked("leave_out"):
        return work_out(Correction(label, changes={"without": [team]}), form)
    text = form.text("text", required=True)
    with form.blaming("text"):
        return work_out(Correction(label, changes={"edited": {team: text}}), form)


@screen.post("/amend/files")
@action()
def try_files(form: SentForm) -> Outcome:
    label = request.args["round"]
    files = form.files("files", required=True)
    with form.blaming("files"):
        return work_out(Correction(label, [*files], _redating(form, label)), form)


@screen.post("/amend/dice")
@action()
def try_dice(form: SentForm) -> Outcome:
    files = form.files("dice", required=True)
    with form.blaming("dice"):
        return work_out(Correction(request.args["round"], changes={"dice": files[0]}), form)


@screen.post("/amend/master")
@action()
def try_master_sheet(form: SentForm) -> Outcome:
    keys = read_keys(form, _master_keys())
    form.require_sound()
    return work_out(Correction(request.args["round"], changes={"master": keys}), form)
