"""One mail beside what was understood, and the game master's decision on it."""

from urllib.parse import quote

from flask import g, render_template, request, url_for

from cli.ui import current
from cli.ui.actions import action
from cli.ui.filters import short_moment
from cli.ui.outcomes import Done, Outcome
from cli.ui.screens.inbox import pasting
from cli.ui.screens.inbox.blueprint import screen
from cli.ui.screens.inbox.common import Row, about_new_receipt, count_rejected
from cli.ui.screens.round.needs import will_a_pass_play
from cli.ui.screens.round.open_round import open_round
from cli.ui.sent_form import SentForm
from ledger import Report

_MOST_LINES_SHOWN = 2_000
# Nobody would read an answer to such a mail.
_WITHOUT_WRITER = ("bounce", "automatic", "ours", "unfetched", "erased")


@screen.get("/mail")
def mail() -> str:
    campaign = current.campaign()
    shown = campaign.inbox(request.args.get("id", ""), lang=current.wording().lang).data
    return render_template(
        "inbox/mail.html",
        mail=shown,
        most_lines=_MOST_LINES_SHOWN,
        open_round=campaign.open_round,
        paste=pasting.to_show_again("inbox.take_copy"),
    )


@screen.app_template_global()
def reply_address(mail: Row) -> str | None:
    """Returns where to answer a mail: on this page for a player, and else in his mail program."""
    if mail["code"] in _WITHOUT_WRITER or "@" not in mail["sender"]:
        return None
    if mail["subject"] and "subject" not in mail["telling"]:
        subject = f"Re: {mail['subject'].removeprefix('Re: ')}"
    else:
        subject = current.say("inbox.reply.subject", time=short_moment(mail["arrived"]))
    if mail["from_team"]:
        return url_for("players.write", team=mail["from_team"], subject=subject)
    recipient = quote(mail["sender"], safe="@", errors="replace")
    return f"mailto:{recipient}?subject={quote(subject, safe='', errors='replace')}"


@screen.app_template_global()
def about_playing() -> str:
    """Returns a warning if Pitbook will play the round once no mail holds it, and otherwise ""."""
    if "about_playing" not in g:
        g.about_playing = _warning_of_playing()
    return str(g.about_playing)


def _warning_of_playing() -> str:
    this_round = open_round()
    status = this_round.status
    if not status["is_overdue"] or status["awaited"] or not will_a_pass_play(this_round):
        return ""
    when = "soon" if this_round.are_passes_on else "next_check"
    sentences = [current.say(f"inbox.playing.{when}", round=this_round.label)]
    if this_round.post and this_round.post["lacks_sheets"]:
        sentences.append(current.say("inbox.playing.if_enough"))
    return " ".join(sentences)


@screen.post("/mail/<mail_id>/take")
@action(expects=("log", "sheets"))
def take(form: SentForm, mail_id: str) -> Outcome:
    reason = form.text("reason", required=True)
    form.require_sound()
    as_round = form.text("_round") if form.text("_round") else None
    return _taken(
        form, current.campaign().inbox(mail_id, take=True, as_round=as_round, reason=reason)
    )


@screen.post("/mail/<mail_id>/copy")
@action(expects=("log", "sheets"))
def take_copy(form: SentForm, mail_id: str) -> Outcome:
    files = form.files("file")
    sheet = files[0] if files else pasting.pasted_file(form)
    if not files and form.text(pasting.FIELD) == form.text("_blank"):
        form.fault(pasting.FIELD, current.say("inbox.copy.untouched"))
    reason = current.say("inbox.copy.reason")
    with form.blaming("file" if files else pasting.FIELD):
        report = current.campaign().inbox(mail_id, take=True, sheet=sheet, reason=reason)
    return _taken(form, report)


def _taken(form: SentForm, report: Report) -> Done:
    """Says whose sheets wait. If a line of them is rejected, it leads on to that team's receipt."""
    receipts = report.data["receipts"]
    sentences = [current.say("inbox.take.done", **receipt) for receipt in receipts]
    for receipt in receipts:
        if rejected := count_rejected(receipt):
            sentences.append(current.say("inbox.take.but_rejected", count=rejected))
            return Done(" ".join(sentences), to=url_for(".team", team=receipt["team"]))
    return Done(" ".join([*sentences, about_new_receipt()]), to=_list_after(form))


@screen.post("/mail/<mail_id>/dismiss")
@action(expects=("log", "sheets"))
def dismiss(form: SentForm, mail_id: str) -> Outcome:
    teams = current.campaign().inbox(mail_id, dismiss=True).data["taken_back"]
    key = "inbox.undo.done" if teams else "inbox.dismiss.done"
    return Done(current.say(key, teams=teams), to=_list_after(form))


@screen.post("/mail/<mail_id>/read")
@action(expects=("log", "sheets"))
def mark_read(form: SentForm, mail_id: str) -> Outcome:
    current.campaign().mark_read(mail_id)
    return Done(current.say("inbox.mark_read.done"), to=_list_after(form))


def _list_after(form: SentForm) -> str | None:
    """Leads from a mail's own page to the list. A form in a list stays on its page of the list."""
    return None if form.is_ticked("_in_list") else url_for(".show")
