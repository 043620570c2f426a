"""Announcing a change of the open round: more time, its race, the calendar, addresses or rules."""

from typing import Any

from flask import render_template, url_for

from cli.ui import current
from cli.ui.actions import action
from cli.ui.key_fields import Description, only
from cli.ui.key_reading import read_keys
from cli.ui.outcomes import Done, Outcome, Refused
from cli.ui.screens.gazette.race_fields import as_form_values, race_keys, whole_race
from cli.ui.screens.round.blueprint import screen
from cli.ui.screens.round.deadlines import doubt_about_new, doubt_about_order
from cli.ui.screens.round.open_round import open_round
from cli.ui.sent_form import SentForm
from cli.ui.standing import players_wording
from ledger import Campaign

_ADDRESSES = ("contact", "site")


def _table(name: str) -> Description:
    [table] = only(Campaign.keys("notice", lang=current.wording().lang), name)
    return table


def _calendar_keys() -> list[Description]:
    calendar = _table("calendar")
    form_words = {
        "title": current.say("round.announce.calendar_row"),
        "description": current.say("round.announce.calendar_hint"),
        "keys": race_keys(calendar),
    }
    return [calendar | form_words]


@screen.get("/deadline")
def deadline() -> str:
    this_round = open_round()
    return render_template(
        "round/deadline.html",
        this_round=this_round,
        backwards=doubt_about_order(this_round.status["deadline"], this_round),
        first_reason=players_wording()("round.deadline.first_reason"),
    )


@screen.get("/announce")
def announce() -> str:
    announced = current.campaign().announced()
    return render_template(
        "round/announce.html",
        this_round=open_round(),
        announced=announced,
        race_keys=race_keys(_table("race")),
        race=as_form_values(announced["race"]),
        calendar_keys=_calendar_keys(),
        calendar=[as_form_values(race) for race in announced["calendar"]],
    )


@screen.post("/deadline")
@action(expects=("log",))
def move_deadline(form: SentForm) -> Outcome:
    form.field_of_key[("deadline",)] = "deadline"
    new_deadline = form.moment("deadline", required=True)
    if new_deadline and new_deadline == current.campaign().announced()["deadline"]:
        form.fault("deadline", current.say("round.deadline.same"))
    if question := _question_about(new_deadline, form, "deadline"):
        return question
    return _announce(form, {"deadline": new_deadline})


def _question_about(deadline: str | None, form: SentForm, field: str) -> Refused | None:
    """Asks about a deadline that looks mistyped, unless he has ticked that he means this one."""
    form.text("reason", required=True)
    form.require_sound()
    if not deadline or form.text("meant") == deadline:
        return None
    doubt = doubt_about_new(deadline, open_round())
    if not doubt:
        return None
    return Refused([current.say("round.deadline.ask")], {field: [doubt]}, result=deadline)


@screen.post("/extension")
@action(expects=("log",))
def extend(form: SentForm) -> Outcome:
    form.field_of_key["extension", 0, "team"] = "team"
    form.field_of_key["extension", 0, "deadline"] = "until"
    extension = {
        "team": form.text("team", required=True),
        "deadline": form.moment("until", required=True),
    }
    if question := _question_about(extension["deadline"], form, "until"):
        return question
    return _announce(form, {"extension": [extension]})


@screen.post("/announce/race")
@action(expects=("log",))
def change_race(form: SentForm) -> Outcome:
    values = read_keys(form, race_keys(_table("race")), at=("race",))
    race = whole_race(form, values, ("race",))
    former = current.campaign().announced()["race"]
    if former.get("training_places"):
        race.setdefault("training_places", 0)
    return _announce_changes(form, {"race": former | race})


@screen.post("/announce/calendar")
@action(expects=("log",))
def change_calendar(form: SentForm) -> Outcome:
    races = read_keys(form, _calendar_keys()).get("calendar", [])
    if not races:
        form.fault("calendar", current.say("round.announce.no_race"))
    calendar = [whole_race(form, race, ("calendar", index)) for index, race in enumerate(races)]
    return _announce_changes(form, {"calendar": calendar})


@screen.post("/announce/addresses")
@action(expects=("log",))
def change_addresses(form: SentForm) -> Outcome:
    form.field_of_key.update({(name,): name for name in _ADDRESSES})
    return _announce_changes(form, {name: form.text(name) for name in _ADDRESSES})


@screen.post("/announce/rules")
@action(expects=("log",))
def change_rules_version(form: SentForm) -> Outcome:
    form.field_of_key[("rules_version",)] = "rules_version"
    version = form.whole_number("rules_version", required=True)
    return _announce_changes(form, {"rules_version": version})


def _announce_changes(form: SentForm, wanted: dict[str, Any]) -> Outcome:
    """Announces those keys that he has changed, so that players hear of nothing else."""
    announced = current.campaign().announced()
    changes = {name: value for name, value in wanted.items() if value != announced[name]}
    if not changes:
        raise current.wording().refusal("round.announce.unchanged")
    return _announce(form, changes)


def _announce(form: SentForm, notice: dict[str, Any]) -> Outcome:
    """Announces a notice with the form's reason, and leads to its text for the players."""
    reason = form.text("reason", required=True)
    form.require_sound()
    report = current.campaign().announce(notice, reason=reason)
    return Done(
        current.say("round.announce.done"),
        result={"notice": report.text},
        warnings=report.warnings,
        to=url_for(".show"),
    )
