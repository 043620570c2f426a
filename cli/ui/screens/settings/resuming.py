"""Taking a paused or handed-over copy into use, and getting new dice."""

from flask import url_for

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome, Shown
from cli.ui.screens.settings.blueprint import screen
from cli.ui.screens.settings.standing import standing
from cli.ui.sent_form import SentForm


@screen.post("/resume/preview")
@action()
def preview_resuming(form: SentForm) -> Outcome:
    lang = current.wording().lang
    report = current.campaign().post(resume=True, dry_run=True, lang=lang, progress=form.progress)
    if report.data["paused_reason"] is None:
        return Shown(report.data["summary"])
    return Shown(result=report.data)


@screen.post("/resume")
@action(expects=("log", "post_settings"))
def resume(form: SentForm) -> Outcome:
    # Resuming a second time gives up the rounds that the log lacks. No second tab may do that.
    if standing().paused_reason != form.text("paused_reason"):
        raise current.wording().refusal("settings.resume.changed")
    report = current.campaign().post(
        resume=True, lang=current.wording().lang, progress=form.progress
    )
    summary = report.data["summary"]
    if not report.data["resumed"]:
        return Done("", to=url_for(".keeping"), warnings=(summary,))
    return Done(summary, to=url_for(".show"))


@screen.post("/dice")
@action(expects=("log", "sheets"))
def reseed(form: SentForm) -> Outcome:
    reason = form.text("reason", required=True)
    with form.blaming("reason"):
        report = current.campaign().reseed(reason)
    warnings = (current.say("settings.dice.sheets_were_in"),) if report.warnings else ()
    return Done(current.say("settings.dice.done"), result=report.text, warnings=warnings)
