"""Shows how a league's spreadsheet is read, and then stores just what was shown."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from flask import abort, render_template, url_for

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome, Shown
from cli.ui.screens.table.blueprint import screen
from cli.ui.screens.table.results import Result, with_quotes
from cli.ui.sent_form import NamedBytes, SentForm
from ledger import FileFault, PitbookError, Report

# A refusal lists no more faults than this.
_MOST_FAULTS_ADVISED = 20


class Upload(NamedTuple):
    """A spreadsheet, and how it is to be imported."""

    file: NamedBytes
    replace: bool = False
    takeover: bool = False


@dataclass(kw_only=True)
class Preview:
    """What a dry run has made of an upload: a report, or else the reasons for refusing it."""

    upload: Upload
    campaign_id: str
    revision: str
    report: Report | None = None
    refusal: str = ""
    # The label of each action that may let the file in, by its line.
    remedies: dict[str, str] = field(default_factory=dict)


@screen.get("/import")
def show_spreadsheet() -> str:
    if current.open_campaign().kind != "league":
        abort(404)
    job = current.ended_job()
    job_id = job.id if job else ""
    if job and _preview_of(job_id) is None:
        # One of the preview's forms was refused, and that form names the preview.
        job_id = job.origin.typed.get("preview", "")
    preview = _preview_of(job_id)
    if preview and preview.revision != current.revision():
        preview = None
    return render_template("table/spreadsheet.html", preview=preview, job_id=job_id)


@screen.post("/import/try")
@action()
def try_spreadsheet(form: SentForm) -> Outcome:
    files = form.files("results", required=True)
    form.require_sound()
    return _shown(Upload(files[0]))


@screen.post("/import/again")
@action()
def try_spreadsheet_again(form: SentForm) -> Outcome:
    file = _named_preview(form).upload.file
    return _shown(Upload(file, form.is_ticked("replace"), form.is_ticked("takeover")))


@screen.post("/import/remedy")
@action(expects=("log",))
def remedy_spreadsheet(form: SentForm) -> Outcome:
    preview = _named_preview(form)
    line = form.text("line")
    if line not in preview.remedies:
        raise current.wording().refusal("table_import.gone")
    current.campaign().act(line, lang=current.wording().lang)
    return _shown(preview.upload)


@screen.post("/import")
@action(expects=("log",))
def import_results(form: SentForm) -> Outcome:
    preview = _named_preview(form)
    upload = preview.upload
    is_correction = preview.report is not None and bool(preview.report.data["replaced"])
    reason = form.text("reason", required=is_correction)
    form.require_sound()
    campaign = current.campaign()
    with campaign.expecting(preview.revision, "log"):
        report = campaign.import_results(
            upload.file,
            replace=is_correction,
            reason=reason,
            takeover=upload.takeover,
            lang=current.wording().lang,
        )
    done = current.say("table_import.done")
    return Done(done, to=url_for("table.show"), result=Result(html=report.html()))


def _preview_of(job_id: str) -> Preview | None:
    """Returns the preview that a job has made for the open campaign, if it is still kept."""
    job = current.page().jobs.get(job_id)
    result = job.outcome.result if job and job.outcome else None
    if isinstance(result, Preview) and result.campaign_id == current.open_campaign().id:
        return result
    return None


def _named_preview(form: SentForm) -> Preview:
    preview = _preview_of(form.text("preview"))
    if preview is None:
        raise current.wording().refusal("table_import.gone")
    return preview


def _shown(upload: Upload) -> Outcome:
    preview = _dry_run(upload)
    if upload.replace and preview.report and not preview.report.data["replaced"]:
        # With nothing to correct, it is stored as a plain import. So that is what must be shown.
        preview = _dry_run(upload._replace(replace=False))
    return Shown(to=url_for("table.show_spreadsheet"), result=preview)


def _dry_run(upload: Upload) -> Preview:
    """Tries an upload. One that differs from the record is tried again, as a correction."""
    campaign = current.campaign()
    lang = current.wording().lang
    preview = Preview(
        upload=upload, campaign_id=current.open_campaign().id, revision=campaign.revision()
    )
    try:
        preview.report = campaign.import_results(
            upload.file, replace=upload.replace, takeover=upload.takeover, dry_run=True, lang=lang
        )
    except PitbookError as error:
        if error.remedy == "replace" and not upload.replace:
            correction = _dry_run(upload._replace(replace=True))
            if correction.report is None or correction.report.data["replaced"]:
                return correction
        preview.refusal = with_quotes(error.message_in(lang))
        for fault in error.faults[:_MOST_FAULTS_ADVISED]:
            preview.remedies.update(_remedies(fault))
    return preview


def _remedies(fault: FileFault) -> Iterator[tuple[str, str]]:
    """Yields the line and the label of each action that would do away with a fault."""
    details = fault.remedy_details
    if fault.remedy in ("new_driver", "join_or_rename"):
        yield f'join "{details["driver"]}"', current.say("table_import.join", **details)
    if fault.remedy == "join_or_rename":
        yield _renaming(details["member"], details["driver"])
    if fault.remedy == "rename":
        yield _renaming(details["holder"], details["claimant"])
    if fault.remedy == "cancel_race":
        yield f"cancel {details['number']}", current.say("table_import.cancel", **details)


def _renaming(old: str, new: str) -> tuple[str, str]:
    return f'rename "{old}" "{new}"', current.say("table_import.rename", old=old, new=new)
