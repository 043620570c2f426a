"""What comes next when wide turns are refereed, and which controls come first."""

from events.wide_turns.terms import HEADINGS, SIZES
from ledger.tabletop.outlook import Hint, Outlook
from projections.core.wording import Wording
from projections.wide_turns.state import State

_HINTS = {
    "width": Hint(least=1),
    "length": Hint(least=2),
    "speed.feet": Hint(least=0),
    "heading": Hint(HEADINGS),
    "vehicle.heading": Hint(HEADINGS, preset="north"),
    "size": Hint(SIZES, preset="medium"),
}
_NEW_PIECES = ("vehicle", "creature", "object", "rider")


def outlook(state: State, say: Wording) -> Outlook:
    if state.turn and state.turn.waiting:
        waiting = list(state.turn.waiting)
        prompt = say("control.prompt.targets", targets=waiting)
        main = ["ram", "overrun", "rush", "aside"]
        return Outlook(prompt, waiting, main, ["put"], hints=_HINTS)
    if state.turn:
        return Outlook(say("control.prompt.rest"), main=["rest"], usual=["put"], hints=_HINTS)
    if not state.vehicles:
        return Outlook(say("control.prompt.vehicle"), usual=_NEW_PIECES, hints=_HINTS)
    usual = ["put", "remove", *_NEW_PIECES]
    if not state.playing:
        return Outlook(say("control.prompt.start"), main=["start"], usual=usual, hints=_HINTS)
    usual = ["put", "speed", "remove", "combat", "end"]
    return Outlook(say("control.prompt.turn"), main=["area", "turn"], usual=usual, hints=_HINTS)
