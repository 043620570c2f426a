"""Corrects a league's past result on a form, which is imported like a spreadsheet."""

import csv
import io
from typing import Any

from flask import abort, render_template, request, url_for

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome
from cli.ui.screens.table.blueprint import screen
from cli.ui.screens.table.results import Result
from cli.ui.sent_form import FieldFaultsError, SentForm
from ledger import PitbookError

# A race as `Campaign.past_results` gives it.
Race = dict[str, Any]

_COLUMNS = ("season", "race", "circuit", "npcs", "driver", "position", "status", "xp_spent")


@screen.get("/correct")
def show_past_result() -> str:
    if current.open_campaign().kind != "league":
        abort(404)
    races = current.campaign().past_results()
    return render_template("table/correcting.html", races=races, race=_chosen(races))


@screen.post("/correct")
@action(expects=("log",))
def correct_result(form: SentForm) -> Outcome:
    campaign = current.campaign()
    lang = current.wording().lang
    race = _chosen(campaign.past_results())
    if race is None:
        raise current.wording().refusal("table_correct.no_race")
    file = (f"{race['season']}-{race['number']}.csv", _as_csv(_rows(form, race)))
    reason = form.text("reason", required=True)
    form.require_sound()
    try:
        report = campaign.import_results(file, replace=True, reason=reason, lang=lang)
    except PitbookError as error:
        if not error.faults:
            raise
        # Nobody has seen the file, so its name and its lines are left out.
        causes = dict.fromkeys(fault.cause_in(lang) for fault in error.faults)
        raise FieldFaultsError({"order": list(causes)}) from error
    if not report.data["replaced"]:
        raise current.wording().refusal("table_correct.same")
    done = current.say("table_correct.done", race=race["race"])
    return Done(done, to=url_for("table.show"), result=Result(html=report.html()))


def _chosen(races: list[Race]) -> Race | None:
    """Returns the race that the address names or, if it names none, the latest."""
    label = request.args.get("race")
    return next((race for race in races if label in (None, race["race"])), None)


def _rows(form: SentForm, race: Race) -> list[dict[str, Any]]:
    """Returns a spreadsheet's row for each driver who starts on the record or on the form."""
    xp_spent = {row["driver"]: row["xp_spent"] for row in race["order"]}
    rows: list[dict[str, Any]] = []
    places = []
    for driver in [*xp_spent, *race["absent"]]:
        if place := form.whole_number(f"place:{driver}"):
            status = "DNF" if form.is_ticked(f"dnf:{driver}") else "FIN"
            xp = xp_spent.get(driver, 0)
            rows.append({"driver": driver, "position": place, "status": status, "xp_spent": xp})
            places.append(place)
        elif form.is_ticked(f"dnf:{driver}"):
            form.fault(f"place:{driver}", current.say("table_correct.dnf_needs_a_place"))
        elif driver in xp_spent:
            rows.append({"driver": driver, "status": "DNS"})
    places_without_a_driver = max(places, default=0) - len(places)
    of_the_race = {
        "season": race["season"],
        "race": race["number"],
        "circuit": form.text("circuit"),
        "npcs": max(form.whole_number("npcs") or 0, places_without_a_driver),
    }
    return [of_the_race | row for row in rows]


def _as_csv(rows: list[dict[str, Any]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode(errors="replace")
