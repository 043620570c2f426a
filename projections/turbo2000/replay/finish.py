"""The last steps of a race: the flag, the bonuses, and the result."""

from events.turbo2000.race import BonusWon, CarFinished, CarRetired
from projections.turbo2000.replay import hazards
from projections.turbo2000.replay.storyboard import PODIUM_PLACES, Storyboard


def tell_finish(board: Storyboard) -> None:
    """Tells each finisher's place and each bonus, and ends with the result."""
    play = board.log.play
    finishers = play.all(CarFinished)
    board.begin_section(board.words("title.finish"))
    board.change_race(phase="finish")
    if finishers:
        _tell_flag(board, finishers)
    else:
        board.tell(board.words("finish.nobody"), play.all(CarRetired)[-1], pace="slow")
    for bonus in play.all(BonusWon):
        _tell_bonus(board, bonus)
    _tell_result(board, finishers)


def _tell_flag(board: Storyboard, finishers: list[CarFinished]) -> None:
    winner, *chasers = finishers
    board.change_car(winner.driver, status="finished")
    team = board.log.entries[winner.driver].team
    board.tell(board.words("finish.winner", driver=winner.driver, team=team), winner, pace="slow")
    for finish in chasers:
        board.change_car(finish.driver, status="finished", mark="")
        gap = winner.distance - finish.distance
        key = "finish.behind" if gap else "finish.level"
        words = board.words(key, driver=finish.driver, place=finish.place, gap=gap)
        is_on_podium = finish.place <= PODIUM_PLACES
        board.tell(words, finish, [finish.driver], pace="" if is_on_podium else "quick")


def _tell_bonus(board: Storyboard, bonus: BonusWon) -> None:
    board.change_car(bonus.driver, mark="bonus")
    words = board.words(
        f"bonus.{bonus.kind}",
        driver=bonus.driver,
        rank=bonus.rank,
        prize=bonus.prize,
        section=bonus.section,
    )
    board.tell(words, bonus, [bonus.driver])


def _tell_result(board: Storyboard, finishers: list[CarFinished]) -> None:
    log = board.log
    board.change_race(phase="result")
    count = board.words("result.count", finishers=len(finishers), cars=len(log.entries))
    if not finishers:
        board.tell(count, log.play.all(CarRetired)[-1], pace="slow")
        return
    podium = [f"{finish.place}. {finish.driver}" for finish in finishers[:PODIUM_PLACES]]
    words = hazards.sentences(board.words("result.podium", podium=podium), count)
    board.tell(words, finishers[0], pace="slow")
