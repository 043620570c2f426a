"""Making a pass at once, and switching on the passes that the page makes by itself."""

from typing import Any

from flask import url_for

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome, Refused
from cli.ui.screens.round.blueprint import screen
from cli.ui.screens.round.needs import SERVER_FAULTS
from cli.ui.sent_form import SentForm


@screen.post("/check-mail")
# A pass does only what is due, so a second one repeats nothing.
@action()
def check_mail(form: SentForm) -> Outcome:
    campaign = current.campaign()
    fetched_before = _mails_fetched()
    outcome = campaign.post(
        resend=form.is_ticked("resend"), progress=form.progress, lang=current.wording().lang
    ).data
    if outcome["busy"]:
        return Done(current.say("passes.busy"))
    if outcome["paused"]:
        return Refused([outcome["paused"]])
    sentences = _what_was_done(outcome, new_mails=_mails_fetched() - fetched_before)
    to = None
    if outcome["played"]:
        to = url_for(".play", round=outcome["played"])
    elif outcome["faults"]:
        to = url_for(".show")
    return Done(" ".join(sentences), warnings=_troubles(outcome), to=to)


def _troubles(outcome: dict[str, Any]) -> tuple[str, ...]:
    """Returns what has gone wrong, in short. The overview has the details, and the buttons."""
    troubles = []
    for fault, reason in zip(outcome["faults"], outcome["fault_reasons"], strict=True):
        is_servers = reason in SERVER_FAULTS
        troubles.append(current.say(f"passes.trouble.{reason}") if is_servers else fault)
    if outcome["held"]:
        is_his_to_play = outcome["held_reason"] == "by_hand"
        troubles.append(current.say("passes.due" if is_his_to_play else "passes.held"))
    return tuple(dict.fromkeys(troubles))


def _mails_fetched() -> int:
    status = current.campaign().status().data
    if "post" not in status:
        raise current.wording().refusal("passes.no_mailbox")
    return int(status["post"]["fetched"])


def _what_was_done(outcome: dict[str, Any], new_mails: int) -> list[str]:
    """Returns the sentences on a pass. They give only counts, and so nothing that is sealed."""
    sentences = []
    if new_mails:
        sentences.append(current.say("passes.fetched", count=new_mails))
    elif outcome["faults"]:
        sentences.append(current.say("passes.with_faults"))
    else:
        sentences.append(current.say("passes.no_mail"))
    if outcome["played"]:
        sentences.append(current.say("passes.played", round=outcome["played"]))
    if outcome["sent"]:
        sentences.append(current.say("passes.sent", count=len(outcome["sent"])))
    return sentences


@screen.post("/passes")
# The form names the position that he wants, so sending it twice does not switch back.
@action()
def switch_passes(form: SentForm) -> Outcome:
    is_wanted = form.text("passes") == "on"
    if is_wanted and not current.campaign().post_settings():
        raise current.wording().refusal("passes.no_mailbox")
    current.page().passes.switch(current.open_campaign().folder, on=is_wanted)
    return Done(current.say("passes.switched_on" if is_wanted else "passes.switched_off"))
