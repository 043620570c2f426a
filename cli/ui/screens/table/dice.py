"""Plays a line, and asks for the dice that it needs from the table."""

from typing import NamedTuple

from cli.typed_dice import with_faces
from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome, Refused
from cli.ui.screens.table.blueprint import TOPICS, screen
from cli.ui.screens.table.results import reasons_for, result_of_line
from cli.ui.sent_form import SentForm
from events.errors import RollNeededError
from ledger import CampaignChangedError, PitbookError


class WantedRoll(NamedTuple):
    """An action that waits for another die from the table. Nothing of it is stored yet."""

    line: str
    faces: list[str]
    question: str
    # The state of the campaign that the action was typed for.
    revision: str


def wanted_roll() -> WantedRoll | None:
    """Returns the action that waits for dice on the screen that is being shown, if one does."""
    wanted = current.result_of("table.play", "table.roll")
    # Back can lead here after the action was played, and must not offer it again.
    if isinstance(wanted, WantedRoll) and wanted.revision == current.revision():
        return wanted
    return None


def played(line: str, faces: list[str], *, is_secret: bool) -> Outcome:
    """Plays a line with the dice that were rolled for it so far, or asks for one more."""
    try:
        report = current.campaign().act(with_faces(line, faces), lang=current.wording().lang)
    except RollNeededError as error:
        return Done("", result=WantedRoll(line, faces, error.question, current.revision()))
    return Done("", result=result_of_line(report, is_secret=is_secret))


@screen.post("/roll")
@action(expects=TOPICS)
def roll(form: SentForm) -> Outcome:
    wanted = WantedRoll(
        line=form.text("line"),
        faces=form.chosen("earlier_faces"),
        question=form.text("question"),
        revision=current.revision(),
    )
    faces = form.text("faces").replace(",", " ").split()
    reasons = [current.say("table_dice.missing")]
    try:
        if faces:
            return played(wanted.line, [*wanted.faces, *faces], is_secret=False)
    except CampaignChangedError:
        raise
    except PitbookError as error:
        reasons = reasons_for(error)
    return Refused([], {"faces": reasons}, result=wanted)
