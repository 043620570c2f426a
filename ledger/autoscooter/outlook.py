"""What comes next in Autoscooter, and which controls come first."""

from events.autoscooter.board import CARS
from ledger.tabletop.outlook import Hint, Outlook
from projections.autoscooter.state import State
from projections.core.wording import Wording


def outlook(state: State, say: Wording) -> Outlook:
    if state.playing:
        hints = {"car": Hint(list(state.driven)), "number": Hint(least=1)}
        return Outlook(main=["order"], usual=["go"], hints=hints, grave=["go"])
    hints = {"car": Hint(list(CARS))}
    prompt = say("control.prompt.start")
    return Outlook(prompt, main=["start"], usual=["place"], hints=hints, untried=["place"])
