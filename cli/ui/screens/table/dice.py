"""Plays a line, and asks for the dice that it needs from the table, a handful at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from cli.typed_dice import typed_faces
from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome, Refused
from cli.ui.screens.table.blueprint import TOPICS, screen
from cli.ui.screens.table.results import reasons_for, result_of_line
from cli.ui.sent_form import SentForm
from events.errors import RollNeededError
from ledger import PitbookError


class WantedRoll(NamedTuple):
    """An action that waits for dice from the table. Nothing of it is stored yet."""

    line: str
    # The faces so far, and the data of `Campaign.dice_for` for them.
    rolled: list[int]
    tray: dict[str, Any]
    # What stands in the boxes of the dice that are wanted now, if any has been filled in before.
    boxes: list[str]
    # The state of the campaign that the action was meant for.
    revision: str


def wanted_roll() -> WantedRoll | None:
    """Returns the action that waits for dice on the screen that is being shown, if one does."""
    job = current.ended_job()
    wanted = job.outcome.result if job and job.outcome else None
    # Back can lead here after the action was played, and must not offer it again.
    if isinstance(wanted, WantedRoll) and wanted.revision == current.revision():
        return wanted
    return None


@screen.app_template_global()
def rolls_by_hand() -> bool:
    """Tells whether the players have switched from Pitbook's dice to their own for now."""
    return current.open_campaign().id in current.page().rolling_by_hand


def played(line: str, *, is_secret: bool) -> Outcome:
    """Plays a line or, if it needs dice from the table, asks for the first handful."""
    if rolls_by_hand():
        wanted = _wanted(line, [])
        if wanted.tray["missing"]:
            return Done("", result=wanted)
    try:
        return _play(line, is_secret=is_secret)
    except RollNeededError:
        return Done("", result=_wanted(line, []))


def _play(line: str, *, is_secret: bool = False) -> Outcome:
    report = current.campaign().act(line, lang=current.wording().lang)
    return Done("", result=result_of_line(report, is_secret=is_secret))


def _wanted(line: str, rolled: list[int], boxes: Sequence[str] = ()) -> WantedRoll:
    tray = current.campaign().dice_for(line, rolled, lang=current.wording().lang).data
    empty_boxes = [""] * tray["missing"]
    wanted_boxes = [*boxes, *empty_boxes][: tray["missing"]]
    return WantedRoll(line, rolled, tray, wanted_boxes, current.revision())


@screen.post("/roll")
@action(expects=TOPICS)
def roll(form: SentForm) -> Outcome:
    """Takes the dice in the boxes. It then asks for the next handful, or plays the action."""
    line = form.text("line", required=True)
    rolled = typed_faces(form.text("rolled"))
    form.require_sound()
    boxes = form.fields.getlist("face")
    before = _wanted(line, rolled, boxes)
    if tapped := typed_faces(form.text("again")):
        return Done("", result=_without_die(before, tapped[0]))
    if form.text("then") == "seed" and before.tray["seed_can_go_on"]:
        return _play(before.tray["line"])
    faces = typed_faces(" ".join(boxes))
    if len(faces) != before.tray["missing"]:
        fault = current.say("table_dice.count", count=before.tray["missing"])
        return Refused([], {"face": [fault]}, result=before)
    try:
        after = _wanted(line, [*rolled, *faces])
    except PitbookError as error:
        return Refused([], {"face": reasons_for(error)}, result=before)
    # The keypad sends the form by itself. A slip on its last tap must not cost all the other dice.
    is_to_be_looked_over = form.text("then") == "look" and len(after.rolled) > 1
    if after.tray["missing"] or is_to_be_looked_over:
        return Done("", result=after)
    return _play(after.tray["line"])


def _without_die(wanted: WantedRoll, index: int) -> WantedRoll:
    """Opens the handful of an earlier die again, with that die's box empty.

    Later handfuls are dropped, since the new face may call for other dice.
    """
    handful_start = 0
    for handful in wanted.tray["handfuls"]:
        if index < handful_start + handful["count"]:
            break
        handful_start += handful["count"]
    boxes = ["" if number == index else str(face) for number, face in enumerate(wanted.rolled)]
    return _wanted(wanted.line, wanted.rolled[:handful_start], boxes[handful_start:])


@screen.post("/whose-dice")
@action()
def choose_dice(form: SentForm) -> Outcome:
    """Switches between Pitbook's dice and the players' own, until Pitbook is closed."""
    if form.text("dice") == "table":
        current.page().rolling_by_hand.add(current.open_campaign().id)
    else:
        current.page().rolling_by_hand.discard(current.open_campaign().id)
    return Done("")
