"""The steps before the start: the entries, qualifying, the lots for ties, and the grid."""

from events.turbo2000.lots import LotDrawn
from events.turbo2000.race import CarRetired
from events.turbo2000.terms import QUALIFYING
from projections.turbo2000.replay import circuit, hazards
from projections.turbo2000.replay.race_log import GridVerdict, RaceLog, ratings_of
from projections.turbo2000.replay.storyboard import Pace, Storyboard


def tell_entries(board: Storyboard) -> None:
    """Tells step 0, which has every car as it was entered."""
    log = board.log
    board.begin_section(board.words("title.entries"))
    board.change_race(phase="entries", section=QUALIFYING, rear=0, front=0)
    for driver, entry in log.entries.items():
        ratings = {str(kind): rating for kind, rating in ratings_of(entry).items()}
        board.change_car(driver, status="waiting", points=0, distance=0, **ratings)
    welcome = board.words("entries", cars=len(log.entries), sections=log.track.sections)
    notes = circuit.notes_on(board, section=None)
    first_entry = next(iter(log.entries.values()))
    board.tell(hazards.sentences(welcome, notes), first_entry)


def tell_qualifying(board: Storyboard) -> None:
    """Tells each car's run in qualifying, and then the lots that break ties."""
    log = board.log
    board.begin_section(board.words("title.qualifying"))
    board.change_race(phase="qualifying")
    first_driver = next(iter(log.entries))
    board.tell(board.words("qualifying.begins", grid=log.track.grid), _outcome(log, first_driver))
    ranks = _ranks_before_lots(log)
    best_rank = None
    for driver in log.entries:
        rank = ranks.get(driver)
        is_best = rank is not None and (best_rank is None or rank < best_rank)
        if is_best:
            best_rank = rank
        _tell_run(board, driver, rank, is_best=is_best)
    for lot in log.lots:
        _tell_lot(board, lot)


def _outcome(log: RaceLog, driver: str) -> GridVerdict | CarRetired:
    """Returns the event that says how qualifying ended for a car."""
    return log.grid_verdicts.get(driver) or log.retirements[driver, QUALIFYING]


def _ranks_before_lots(log: RaceLog) -> dict[str, int]:
    """Returns each car's logged position, but with tied cars in the order in which they ran.

    So nothing shows how a lot will fall.
    """
    ranks = {driver: verdict.position for driver, verdict in log.grid_verdicts.items()}
    for lot in log.lots:
        positions = [ranks[driver] for driver in lot.candidates]
        tied_drivers = [driver for driver in log.entries if driver in lot.candidates]
        ranks.update(zip(tied_drivers, positions, strict=True))
    return ranks


def _tell_run(board: Storyboard, driver: str, rank: int | None, *, is_best: bool) -> None:
    """Tells a car's engine wear, its risk check, and the points that it reaches."""
    worn = board.log.engine_wear[driver, "qualifying"]
    check = board.log.checks[driver, QUALIFYING]
    outcome = _outcome(board.log, driver)
    rolls = [hazards.engine_roll(board, worn), hazards.risk_roll(board, check)]
    wear = hazards.show_engine_wear(board, worn)
    mishap = hazards.show_mishap(board, check)
    # The sentence about wear names nobody, and comes before the mishap.
    goes_out = board.words("qualifying.goes_out", driver=driver) if wear else ""
    if isinstance(outcome, CarRetired):
        words = hazards.sentences(goes_out, wear, mishap, hazards.show_retirement(board, outcome))
        board.tell(words, outcome, [driver], rolls, "slow")
        return
    board.change_car(driver, status="running", rank=rank, points=outcome.points)
    if mishap:
        run = board.words("qualifying.after_mishap", points=outcome.points)
        words = hazards.sentences(goes_out, wear, mishap, run)
        board.tell(words, check, [driver], rolls, hazards.pace_of_mishap(check))
    else:
        key = "qualifying.best" if is_best else "qualifying.run"
        run = board.words(key, driver=driver, points=outcome.points)
        pace: Pace = "" if is_best else "quick"
        board.tell(hazards.sentences(run, wear), outcome, [driver], rolls, pace)


def _tell_lot(board: Storyboard, lot: LotDrawn) -> None:
    """Tells how the dice break a tie, and puts the tied cars into their logged order."""
    log = board.log
    rolls = []
    for driver in lot.candidates:
        board.change_car(driver, rank=log.grid_verdicts[driver].position)
        rolls.append(hazards.roll_of(board, log.dice_by_stream[f"{lot.lot}/{driver}"], driver))
    winner = lot.candidates[0]
    board.change_car(winner, mark="lot")
    points = log.grid_verdicts[winner].points
    words = board.words("qualifying.lot", cars=len(lot.candidates), points=points, driver=winner)
    board.tell(words, lot, lot.candidates, rolls)


def tell_grid(board: Storyboard) -> None:
    """Tells who is on pole position, and who may not start."""
    log = board.log
    if not log.starters:
        return
    board.begin_section(board.words("title.grid"))
    board.change_race(phase="grid")
    for verdict in log.non_starters:
        board.change_car(verdict.driver, status="excluded", mark="")
    pole = log.starters[0]
    second = log.starters[1].driver if len(log.starters) > 1 else None
    words = board.words("grid.pole", driver=pole.driver, points=pole.points, second=second)
    board.tell(words, pole, pace="slow")
    for verdict in log.non_starters:
        words = board.words(
            "grid.excluded", driver=verdict.driver, position=verdict.position, grid=verdict.grid
        )
        board.tell(words, verdict, [verdict.driver], pace="quick")
