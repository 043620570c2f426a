"""A team's waiting sheets: their receipt, reading a line as it was meant, and retracting them."""

from flask import render_template, request, url_for

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome, Refused
from cli.ui.screens.inbox.blueprint import screen
from cli.ui.screens.inbox.common import Row, about_new_receipt, count_rejected, waiting_receipts
from cli.ui.sent_form import SentForm
from ledger import CampaignChangedError, PitbookError


@screen.get("/team")
def team() -> str:
    name = request.args.get("team", "")
    receipts = waiting_receipts(name)
    job = current.ended_job()
    return render_template(
        "inbox/team.html",
        team=receipts[0]["team"] if receipts else name,
        receipts=receipts,
        unread=_unread_mail_of(receipts[0]["team"] if receipts else name),
        open_round=current.campaign().open_round,
        # He has had the orders open in order to correct them.
        was_correcting=job is not None and job.origin.endpoint == "inbox.interpret",
        why_unreadable=current.result_of("inbox.interpret"),
    )


def _unread_mail_of(team: str) -> list[Row]:
    """Returns the mail from a team or in its name that he has not dealt with."""
    campaign = current.campaign()
    earlier = campaign.earlier_mail(unanswered=True, lang=current.wording().lang).data["mails"]
    mails = []
    for mail in (*campaign.inbox(lang=current.wording().lang).data, *earlier):
        is_unread = "dismiss" in mail["choices"] or "mark_read" in mail["choices"]
        if is_unread and team in (mail["from_team"], *mail["teams"]):
            mails.append(mail)
    return mails


@screen.post("/team/redate")
@action(expects=("log", "sheets"))
def redate(form: SentForm) -> Outcome:
    reason = form.text("reason", required=True)
    form.require_sound()
    receipt = current.campaign().redate(form.text("_team"), reason=reason).data[0]
    return Done(f"{current.say('inbox.take.done', **receipt)} {about_new_receipt()}")


@screen.post("/team/interpret")
@action(expects=("log", "sheets"))
def interpret(form: SentForm) -> Outcome:
    name = form.text("_team")
    sheet = form.text("_sheet_id")
    number = int(form.text("_line"))
    meant = form.text("_meant", required=True)
    reason = form.text("reason", required=True)
    if meant and meant == form.text("_typed"):
        form.fault("_meant", current.say("inbox.correct.unchanged"))
    form.require_sound()
    try:
        current.campaign().interpret(name, number, meant, reason=reason, sheet=sheet)
    except CampaignChangedError:
        raise
    except PitbookError as error:
        # The cause quotes the order, so it is shown with the sealed form, and not in the notice.
        faults = {"_meant": [current.say("inbox.correct.refused")]}
        return Refused([], faults, result=error.message_in(current.wording().lang))
    return _after_correction(waiting_receipts(name)[0], sheet, number)


def _after_correction(receipt: Row, sheet_id: str, number: int) -> Done:
    """Says whether a corrected line counts, and whether other lines are still rejected."""
    faults = []
    for sheet in receipt["sheets"]:
        for line in sheet["lines"]:
            if sheet["id"] == sheet_id and line["line"] == number:
                faults += line["faults"]
    if count_rejected({"faults": faults}):
        warning = current.say("inbox.correct.still_rejected")
        return Done(current.say("inbox.correct.read", line=number), warnings=(warning,))
    warnings: tuple[str, ...] = ()
    if others := count_rejected(receipt):
        warnings = (current.say("inbox.correct.others", count=others),)
    counts = current.say("inbox.correct.counts", line=number)
    return Done(f"{counts} {about_new_receipt()}", warnings=warnings)


@screen.post("/team/retract")
@action(expects=("log", "sheets"))
def retract(form: SentForm) -> Outcome:
    what = form.text("_what")
    driver = form.text("_driver") if what == "entry" else None
    report = current.campaign().retract(form.text("_team"), driver=driver, last=what == "last")
    name = report.data["team"]
    message = current.say(f"inbox.retract.done_{what}", team=name, round=report.data["round"])
    if any(receipt["team"] == name for receipt in waiting_receipts()):
        return Done(f"{message} {about_new_receipt()}")
    # A newcomer without a sheet is no team any more, and so has no page.
    return Done(
        f"{message} {current.say('inbox.retract.none_left', team=name)}", to=url_for(".show")
    )
