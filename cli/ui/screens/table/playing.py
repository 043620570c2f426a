"""Plays an action, and takes an action back."""

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome, Refused
from cli.ui.screens.table.blueprint import TOPICS, screen
from cli.ui.screens.table.dice import played
from cli.ui.screens.table.results import Result, reasons_for
from cli.ui.sent_form import FieldFaultsError, SentForm
from ledger import CampaignChangedError, PitbookError

# In the form of a verb, the name of each of its fields starts with this.
FIELD_PREFIX = "value:"


@screen.post("/play")
@action(expects=TOPICS)
def play(form: SentForm) -> Outcome:
    """Plays the field `line`, or the line that the field `verb` and its values make."""
    prompt = current.campaign().prompt()
    line = prompt.cleaned(_line_of(form))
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


def _line_of(form: SentForm) -> str:
    verb = form.text("verb")
    if not verb:
        return form.text("line", required=True)
    values = {
        name.removeprefix(FIELD_PREFIX): form.fields.getlist(name)
        for name in form.fields
        if name.startswith(FIELD_PREFIX)
    }
    try:
        return current.campaign().line_for(verb, values, lang=current.wording().lang)
    except PitbookError as error:
        raise FieldFaultsError({"line": reasons_for(error)}) from error


@screen.post("/undo")
@action(expects=TOPICS)
def undo(_: SentForm) -> Outcome:
    campaign = current.campaign()
    lang = current.wording().lang
    [story] = campaign.act("undo", lang=lang).data["actions"]
    # The prompt's story quotes the typed line. A secret order is in no round, and is not quoted.
    if story["round"]:
        story = campaign.controls(lang=lang)["last"]
    return Done("", result=Result(actions=[story]))
