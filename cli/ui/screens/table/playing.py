"""Plays an action, and takes an action back."""

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome, Refused
from cli.ui.screens.table.blueprint import TOPICS, screen
from cli.ui.screens.table.dice import played
from cli.ui.screens.table.results import Result, reasons_for
from cli.ui.sent_form import SentForm
from ledger import CampaignChangedError, PitbookError


@screen.post("/play")
@action(expects=TOPICS)
def play(form: SentForm) -> Outcome:
    prompt = current.campaign().prompt()
    line = prompt.cleaned(form.text("line", required=True))
    form.require_sound()
    is_secret = prompt.is_secret(line)
    try:
        return played(line, is_secret=is_secret)
    except CampaignChangedError:
        raise
    except PitbookError as error:
        if is_secret:
            fault = current.say("table.secret.refused")
            return Refused([], {"line": [fault]}, result=Result(sealed=reasons_for(error)))
        return Refused([], {"line": reasons_for(error)})


@screen.post("/undo")
@action(expects=TOPICS)
def undo(_: SentForm) -> Outcome:
    report = current.campaign().act("undo", lang=current.wording().lang)
    return Done("", result=Result(actions=report.data["actions"]))
