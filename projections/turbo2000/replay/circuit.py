"""What the track is like, as parts of steps: its features, and what it costs to pass."""

from events.turbo2000.race import CarHeldUp, CarOvertook
from projections.replay.model import Roll
from projections.turbo2000.replay.storyboard import Storyboard


def notes_on(board: Storyboard, section: int | None) -> str:
    """Returns the game master's notes on a section as a sentence, or "" if there are none.

    Without a section, it returns those on the whole track.
    """
    features = board.log.track.features_in(section)
    notes = [" ".join(feature.note.split()).rstrip(".") for feature in features if feature.note]
    return board.say("paper.track", features=". ".join(notes)) if notes else ""


def added_risk(board: Storyboard, section: int) -> str:
    """Returns the sentence that says how much riskier a section is, or "" if it is not."""
    risk = board.log.track.added_risk_in(section)
    return board.words("section.added_risk", risk=risk) if risk else ""


def passing_costs(board: Storyboard, section: int) -> str:
    """Returns the sentences that say how often a car can pass in a section, and for how much."""
    costs = board.log.track.overtaking_in(section)
    if not costs:
        return board.words("section.no_passing")
    if len(costs) == 1:
        return board.words("section.one_pass", cost=costs[0])
    return board.words("section.costs", passes=len(costs), costs=costs[:-1], last_cost=costs[-1])


def price_of_pass(board: Storyboard, passing: CarOvertook) -> Roll:
    """Returns the line that says what a pass has cost, and what the car had before it."""
    key = "roll.pass" if passing.cost else "roll.free_pass"
    return Roll([], board.words(key, points=passing.cost + passing.points_left, cost=passing.cost))


def why_held_up(board: Storyboard, held: CarHeldUp) -> Roll:
    """Returns the line that says why a pass has failed."""
    if held.cost is not None:
        key = "roll.dear_pass" if held.points_lost else "roll.no_points"
    elif board.log.track.overtaking_in(held.section):
        key = "roll.no_more_passes"
    else:
        key = "roll.no_passing"
    return Roll([], board.words(key, points=held.points_lost, cost=held.cost))
