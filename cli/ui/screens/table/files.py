"""Takes a file of actions."""

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome
from cli.ui.screens.table.blueprint import TOPICS, screen
from cli.ui.screens.table.results import Result, reasons_for
from cli.ui.sent_form import FieldFaultsError, SentForm
from ledger import CampaignChangedError, PitbookError


@screen.post("/file")
@action(expects=TOPICS)
def play_file(form: SentForm) -> Outcome:
    files = form.files("actions", required=True)
    form.require_sound()
    try:
        report = current.campaign().act_script(files[0])
    except CampaignChangedError:
        raise
    except PitbookError as error:
        raise FieldFaultsError({"actions": reasons_for(error)}) from error
    # A story without a round is about a secret order that still waits.
    played = [story for story in report.data["actions"] if story["round"]]
    message = current.say("table.file.played", count=len(played))
    return Done(message, result=Result(actions=played[-1:]))
