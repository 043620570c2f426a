"""What the dice do to a car, as parts of steps: engine wear, mishaps and retirements."""

from events.common import DieRolled
from events.turbo2000.race import CarRetired, EngineWorn, RiskChecked
from projections.replay.model import Roll
from projections.turbo2000.replay.storyboard import Pace, Storyboard

# These happen so often that a replay would drag if it lingered on each.
_SMALL_MISHAPS = ("Box", "M", "W")
_MARKS = {"Box": "pit", "Dreher": "spin"}
_HIGHEST_FACE = 9


def roll_of(board: Storyboard, dice: list[DieRolled], needed: str, failures: int = 0) -> Roll:
    """Returns dice as a step shows them. The first `failures` of them fell short."""
    if any(die.source == "table" for die in dice):
        needed = f"{needed} ({board.say('paper.by_hand')})"
    return Roll([die.number for die in dice], needed, list(range(failures)))


def engine_roll(board: Storyboard, worn: EngineWorn) -> Roll:
    needed = board.words("roll.engine", boost=worn.boost)
    return roll_of(board, board.log.dice_of(worn), needed, worn.loss)


def risk_roll(board: Storyboard, check: RiskChecked) -> Roll:
    key = "roll.risk" if check.risk <= _HIGHEST_FACE else "roll.hopeless_risk"
    needed = board.words(key, risk=check.risk)
    return roll_of(board, board.log.dice_of(check), needed, check.count)


def show_engine_wear(board: Storyboard, worn: EngineWorn) -> str:
    """Wears a car's engine in the frame, and returns the sentence for it, or "" without wear."""
    if not worn.loss:
        return ""
    rating_before = board.car(worn.driver)["M"]
    board.change_car(worn.driver, M=worn.rating)
    key = "wear.engine" if worn.rating else "wear.engine_gone"
    return board.words(key, before=rating_before, rating=worn.rating)


def show_mishap(board: Storyboard, check: RiskChecked) -> str:
    """Shows a car's mishap in the frame, and returns the sentence for it, or "" without one."""
    if check.effect is None:
        return ""
    ratings = {str(kind): rating for kind, rating in check.ratings.items()}
    board.change_car(check.driver, mark=_MARKS.get(check.effect, "damage"), **ratings)
    return board.words(
        f"mishap.{check.effect}", driver=check.driver, lost=check.points_lost, **ratings
    )


def show_retirement(board: Storyboard, retired: CarRetired) -> str:
    """Takes a car out of the race in the frame, and returns the sentence for it."""
    board.change_car(retired.driver, status="retired", retired_in=retired.section, mark="retired")
    if board.log.checks[retired.driver, retired.section].ratings.keys() >= set(retired.broken):
        # The mishap's own sentence has said what broke.
        return board.words("retired.plain")
    return board.words("retired.broken", driver=retired.driver, broken=retired.broken)


def pace_of_mishap(check: RiskChecked) -> Pace:
    return "" if check.effect in _SMALL_MISHAPS else "slow"


def sentences(*parts: str) -> str:
    """Joins those sentences that are not empty."""
    return " ".join(filter(None, parts))
