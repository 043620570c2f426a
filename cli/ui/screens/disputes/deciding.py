"""Shows who would gain and lose by a correction, and then amends or compensates."""

from dataclasses import replace
from typing import Any

from flask import abort, redirect, render_template, url_for
from werkzeug.wrappers import Response

from cli.ui import current, master_sheet
from cli.ui.actions import action, address_of_form
from cli.ui.outcomes import Done, Outcome
from cli.ui.screens.disputes.blueprint import screen
from cli.ui.screens.disputes.previews import TOPICS, Preview, work_out
from cli.ui.sent_form import SentForm
from ledger import CampaignChangedError, PitbookError


def _kept_preview(job_id: str) -> Preview | None:
    """Returns the preview that a job has worked out, or None if the page has forgotten it."""
    job = current.page().jobs.get(job_id)
    if not (job and job.outcome and isinstance(job.outcome.result, Preview)):
        return None
    preview = job.outcome.result
    return preview if preview.form_address else replace(preview, form_address=address_of_form(job))


def _required_preview(job_id: str) -> Preview:
    preview = _kept_preview(job_id)
    if preview is None:
        raise current.wording().refusal("disputes.preview.forgotten")
    return preview


@screen.get("/preview")
def open_preview() -> Response:
    """Gives the preview an address of its own, which still names it after a refused form."""
    job = current.ended_job()
    if job is None:
        abort(404)
    return redirect(url_for(".preview", job_id=job.id))


@screen.get("/preview/<job_id>")
def preview(job_id: str) -> str:
    shown = _kept_preview(job_id)
    if shown is None:
        return render_template("disputes/preview_over.html", changes=[], preview=None)
    try:
        with current.campaign().expecting(shown.revision, *TOPICS):
            return render_template(
                "disputes/preview.html",
                job_id=job_id,
                preview=shown,
                is_on_sheet=_is_on_master_sheet(shown.data.get("keys", {})),
            )
    except CampaignChangedError as error:
        changes = error.changes_in(current.wording().lang)
        return render_template("disputes/preview_over.html", changes=changes, preview=shown)


def _is_on_master_sheet(compensation: dict[str, list[dict[str, Any]]]) -> bool:
    """Tells whether the waiting sheet has all these corrections, with whatever reasons."""
    if not compensation:
        return False
    try:
        stored = master_sheet.stored_keys()
    except PitbookError:
        # A preview needs only the log. If he compensates, he is told what is wrong with his sheet.
        return False
    for name, tables in compensation.items():
        stored_tables = [_without_reason(table) for table in _tables_in(stored, name)]
        if any(_without_reason(table) not in stored_tables for table in tables):
            return False
    return True


def _tables_in(keys: dict[str, Any], name: str) -> list[dict[str, Any]]:
    """Returns the tables of that name. A sheet that was edited by hand can have anything there."""
    tables = keys.get(name, [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise current.wording().refusal("page.master_sheet_unreadable")
    return tables


def _without_reason(table: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if key != "reason"}


@screen.post("/preview/<job_id>/refit")
@action()
def switch_refit(form: SentForm, job_id: str) -> Outcome:
    shown = _required_preview(job_id)
    correction = replace(shown.correction, refit=not shown.correction.refit)
    return work_out(correction, form, shown.form_address)


@screen.post("/preview/<job_id>/decide")
@action(expects=TOPICS)
def decide(form: SentForm, job_id: str) -> Outcome:
    shown = _required_preview(job_id)
    reason = form.text("reason", required=True)
    form.require_sound()
    # The form names the state in which it was last fetched. What counts is that of the preview.
    with current.campaign().expecting(shown.revision, *TOPICS):
        if form.text("way") == "compensate":
            return _compensate(shown, reason, form)
        return _amend(shown, reason, form)


def _amend(shown: Preview, reason: str, form: SentForm) -> Outcome:
    correction = shown.correction
    report = correction.play("commit", reason, form.progress, current.wording().lang)
    if current.campaign().kind == "league":
        address = url_for("gazette.read", round=correction.round)
        return Done(current.say("disputes.decide.amended_result"), to=address)
    message = current.say("disputes.decide.amended", round=correction.round)
    return Done(message, to=url_for("players.letters"), warnings=report.warnings)


def _compensate(shown: Preview, reason: str, form: SentForm) -> Outcome:
    keys = master_sheet.stored_keys()
    # The gazette prints the reasons, so they are in the campaign's language.
    report = shown.correction.play("compensate", reason, form.progress, lang=None)
    for name, tables in report.data["keys"].items():
        keys[name] = [*_tables_in(keys, name), *tables]
    warnings = master_sheet.store(keys)
    message = current.say("disputes.decide.compensated", round=current.campaign().open_round)
    return Done(message, to=url_for("gazette.show"), warnings=warnings)
