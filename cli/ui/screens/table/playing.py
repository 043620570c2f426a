"""Plays a typed action, asks for the dice that it needs, and takes an action back."""

from typing import Any

from cli.typed_dice import with_faces
from cli.ui import current
from cli.ui.actions import action
from cli.ui.mishaps import sentences_for
from cli.ui.outcomes import Done, Outcome, Refused
from cli.ui.screens.table.results import Result, WantedRoll, with_quotes
from cli.ui.screens.table.showing import screen
from cli.ui.sent_form import SentForm
from events.errors import RollNeededError
from ledger import CampaignChangedError, PitbookError

# Secret orders wait outside the log, and count as sheets.
TOPICS = ("log", "sheets")


@screen.post("/play")
@action(expects=TOPICS)
def play(form: SentForm) -> Outcome:
    prompt = current.campaign().prompt()
    line = prompt.cleaned(form.text("line", required=True))
    form.require_sound()
    is_secret = prompt.is_secret(line)
    try:
        return _played(line, [], is_secret=is_secret)
    except CampaignChangedError:
        raise
    except PitbookError as error:
        if is_secret:
            fault = current.say("table.secret.refused")
            return Refused([], {"line": [fault]}, result=Result(sealed=_reasons(error)))
        return Refused([], {"line": _reasons(error)})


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
    reasons = [current.say("table.roll.missing")]
    try:
        if faces:
            return _played(wanted.line, [*wanted.faces, *faces], is_secret=False)
    except CampaignChangedError:
        raise
    except PitbookError as error:
        reasons = _reasons(error)
    return Refused([], {"faces": reasons}, result=Result(roll=wanted))


@screen.post("/undo")
@action(expects=TOPICS)
def undo(_: SentForm) -> Outcome:
    report = current.campaign().act("undo", lang=current.wording().lang)
    return Done("", result=Result(actions=report.data["actions"]))


def _played(line: str, faces: list[str], *, is_secret: bool) -> Outcome:
    """Plays a line with the dice that were rolled for it so far, or asks for one more."""
    try:
        report = current.campaign().act(with_faces(line, faces), lang=current.wording().lang)
    except RollNeededError as error:
        wanted = WantedRoll(line, faces, error.question, current.revision())
        return Done("", result=Result(roll=wanted))
    is_help = "state" not in report.data
    if is_help:
        return Done("", result=Result(help=report))
    actions = report.data["actions"]
    return Done("", result=_without_the_order(actions) if is_secret else Result(actions=actions))


def _without_the_order(actions: list[dict[str, Any]]) -> Result:
    """Returns the result of a secret order, with the rules' remarks on that order sealed.

    The first story says that the order is in. If it was the last, the round's story follows.
    """
    receipt, *rounds = actions
    confirmation, *remarks = receipt["outcomes"]
    if rounds:
        return Result(actions=[story | {"typed": []} for story in rounds])
    return Result(
        actions=[receipt | {"outcomes": [confirmation]}],
        sealed=[remark["words"] for remark in remarks],
    )


def _reasons(error: PitbookError) -> list[str]:
    return [with_quotes(sentence) for sentence in sentences_for(error, current.wording())]
