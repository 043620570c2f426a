"""What is to go out: the drafts or, with a mailbox, the letters that wait and that were sent."""

from flask import render_template

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome, Refused
from cli.ui.screens.players import delivery, drafts
from cli.ui.screens.players.blueprint import screen
from cli.ui.sent_form import SentForm

# These can keep all letters from going out. The fault of a single letter stands beside that letter.
_FAULTS_SHOWN = ("mailbox", "sending", "settings", "other")


@screen.get("/letters")
def letters() -> str:
    post = delivery.post_status()
    if post is None:
        return drafts.listing()
    reasons_by_fault = dict(zip(post["faults"], post["fault_reasons"], strict=True))
    return render_template(
        "players/letters.html",
        post=post,
        when=delivery.when_letters_go(post),
        faults=[fault for fault, reason in reasons_by_fault.items() if reason in _FAULTS_SHOWN],
        failed=[letter for letter in post["unsent"] if letter["state"] == "failed"],
        waiting=[letter for letter in post["unsent"] if letter["state"] != "failed"],
    )


@screen.post("/letters/send")
@action(expects=("post_settings",))
def send_now(form: SentForm) -> Outcome:
    """Makes a pass. A second one does no harm, since a pass sends only what is still owed."""
    lang = current.wording().lang
    report = current.campaign().post(resend=True, progress=form.progress, lang=lang)
    outcome = report.data
    if outcome["busy"]:
        return Done(current.say("players.letters.busy"))
    if outcome["paused"]:
        return Refused([outcome["paused"]])
    count = len(outcome["sent"])
    key = "players.letters.has_sent" if count else "players.letters.has_sent_none"
    message = current.say(key, count=count, round=outcome["played"])
    return Done(message, warnings=tuple(outcome["faults"]))
