"""The steps of the start, and of each section.

The log has all risk checks of a section first, and the distances last. Here the cars that retire
come first. Then each car has its risk check and its move together, from the front to the back.
"""

from events.turbo2000.race import (
    CarHeldUp,
    CarOvertook,
    ChassisWorn,
    RiskChecked,
    SectionCompleted,
)
from projections.replay.model import Roll
from projections.turbo2000.replay import circuit, hazards
from projections.turbo2000.replay.storyboard import PODIUM_PLACES, Pace, Storyboard


def tell_race(board: Storyboard) -> None:
    """Tells the start, and each section for as long as a car is running."""
    running = [verdict.driver for verdict in board.log.starters]
    if running:
        _tell_start(board, running)
    for section in range(1, board.log.track.sections + 1):
        if running:
            running = _SectionTeller(board, section, running).tell()


def _tell_start(board: Storyboard, starters: list[str]) -> None:
    """Tells what the start takes off all chassis, and then off each engine."""
    board.begin_section(board.words("title.start"))
    board.change_race(phase="start")
    chassis_wear = board.log.play.all(ChassisWorn)
    for worn_chassis in chassis_wear:
        board.change_car(worn_chassis.driver, W=worn_chassis.rating)
    board.tell(board.words("start.begins", loss=chassis_wear[0].loss), chassis_wear[0])
    for place, driver in enumerate(starters, 1):
        worn = board.log.engine_wear[driver, "start"]
        board.change_car(driver, mark="")
        breakage = "" if board.car(driver)["W"] else board.words("wear.chassis_gone")
        key = "start.hard" if worn.loss or breakage else "start.clean"
        getaway = board.words(key, driver=driver, place=place)
        words = hazards.sentences(getaway, breakage, hazards.show_engine_wear(board, worn))
        pace: Pace = "quick" if worn.rating and not breakage else "slow"
        board.tell(words, worn, [driver], [hazards.engine_roll(board, worn)], pace)


class _SectionTeller:
    """Tells one section. `running` has the drivers in their order, and follows each pass."""

    def __init__(self, board: Storyboard, section: int, running: list[str]) -> None:
        self._board = board
        self._log = board.log
        self._section = section
        self._running = list(running)

    def tell(self) -> list[str]:
        """Tells the section, and returns the drivers that are still running, in their order."""
        self._tell_opening()
        for driver in list(self._running):
            if (driver, self._section) in self._log.retirements:
                self._tell_retirement(driver)
        for driver in list(self._running):
            self._tell_turn(driver)
        return self._running

    def _distance(self, driver: str) -> int:
        return int(self._board.car(driver)["distance"])

    def _tell_opening(self) -> None:
        """Tells who leads, and what the track is like in this section."""
        board = self._board
        leader = self._running[0]
        board.begin_section(board.words("title.section", section=self._section))
        rear = self._distance(self._running[-1])
        front = self._distance(leader)
        board.change_race(phase="section", section=self._section, rear=rear, front=front)
        sections = self._log.track.sections
        key = "section.begins"
        if self._section == sections:
            key = "section.only" if sections == 1 else "section.last"
        opening = board.words(key, section=self._section, sections=sections)
        turn = (leader, self._section)
        leaders_outcome = self._log.completions.get(turn) or self._log.retirements[turn]
        board.tell(hazards.sentences(opening, self._lead(), *self._track()), leaders_outcome)

    def _lead(self) -> str:
        """Returns the sentence that says who leads, or "" if there is nothing to say yet."""
        if self._section == 1 or len(self._running) == 1:
            return ""
        leader, second = self._running[:2]
        gap = self._distance(leader) - self._distance(second)
        key = "section.lead" if gap else "section.level"
        return self._board.words(key, driver=leader, second=second, gap=gap)

    def _track(self) -> list[str]:
        """Returns the sentences for the section's features, and for the costs of passing."""
        board = self._board
        features = [
            circuit.notes_on(board, self._section),
            circuit.added_risk(board, self._section),
        ]
        if len(self._running) == 1:
            return features
        return [*features, circuit.passing_costs(board, self._section)]

    def _tell_retirement(self, driver: str) -> None:
        board = self._board
        check = self._log.checks[driver, self._section]
        retired = self._log.retirements[driver, self._section]
        parts = [hazards.show_mishap(board, check), hazards.show_retirement(board, retired)]
        drivers = [driver]
        was_leading = self._running[0] == driver
        self._running.remove(driver)
        if was_leading and self._running:
            parts.append(board.words("retired.heir", driver=self._running[0]))
            drivers.append(self._running[0])
        rolls = [hazards.risk_roll(board, check)]
        board.tell(hazards.sentences(*parts), retired, drivers, rolls, "slow")

    def _tell_turn(self, driver: str) -> None:
        """Tells a car's risk check and its move. A clean check only adds its die to the move."""
        board = self._board
        check = self._log.checks[driver, self._section]
        completed = self._log.completions[driver, self._section]
        meetings = self._log.meetings[driver, self._section]
        rolls = [hazards.risk_roll(board, check)]
        if check.effect:
            mishap = hazards.show_mishap(board, check)
            board.tell(mishap, check, [driver], rolls, hazards.pace_of_mishap(check))
            rolls = []
        for meeting in meetings:
            if isinstance(meeting, CarHeldUp):
                self._tell_failed_pass(meeting, rolls)
            elif meeting is meetings[-1]:
                self._tell_pass(meeting, completed.distance, rolls)
            else:
                self._tell_pass(meeting, meeting.distance, rolls)
            rolls = []
        if not meetings and _is_move_worth_a_step(check, completed):
            self._tell_free_run(completed, rolls)

    def _tell_free_run(self, completed: SectionCompleted, rolls: list[Roll]) -> None:
        """Tells the move of a car that reaches no other."""
        driver = completed.driver
        self._board.change_car(driver, distance=completed.distance, mark="")
        cars_ahead = self._running.index(driver)
        if not completed.gain:
            words = self._board.words("move.stands", driver=driver)
        elif cars_ahead == 0:
            words = self._board.words("move.leads", driver=driver, gain=completed.gain)
        else:
            ahead = self._running[cars_ahead - 1]
            gap = self._distance(ahead) - completed.distance
            words = self._board.words(
                "move.follows", driver=driver, gain=completed.gain, gap=gap, rival=ahead
            )
        self._board.tell(words, completed, [driver], rolls, "quick")

    def _tell_pass(self, passing: CarOvertook, distance: int, rolls: list[Roll]) -> None:
        """Tells a pass, after which the car gets as far as `distance`."""
        board = self._board
        driver = passing.driver
        rival = passing.rival
        old_rank = board.car(driver)["rank"]
        board.change_car(driver, distance=distance, rank=board.car(rival)["rank"], mark="pass")
        board.change_car(rival, rank=old_rank)
        index = self._running.index(rival)
        self._running[index : index + 2] = [driver, rival]
        place = index + 1
        words = board.words(
            "pass.lead" if place == 1 else "pass.place",
            driver=driver,
            rival=rival,
            place=place,
            gap=passing.gap,
            clear=distance - passing.distance,
        )
        price = circuit.price_of_pass(board, passing)
        board.tell(words, passing, [driver, rival], [*rolls, price], _pace_of_pass(place))

    def _tell_failed_pass(self, held: CarHeldUp, rolls: list[Roll]) -> None:
        board = self._board
        board.change_car(held.driver, distance=held.distance, mark="held")
        key = "held.catches" if held.gap else "held.stays"
        words = board.words(key, driver=held.driver, rival=held.rival)
        price = circuit.why_held_up(board, held)
        is_at_the_front = self._running.index(held.rival) < PODIUM_PLACES
        pace: Pace = "" if is_at_the_front else "quick"
        board.tell(words, held, [held.driver, held.rival], [*rolls, price], pace)


def _is_move_worth_a_step(check: RiskChecked, completed: SectionCompleted) -> bool:
    """Says whether a car moves, or else has had no step for its risk check yet."""
    return completed.gain > 0 or check.effect is None


def _pace_of_pass(place: int) -> Pace:
    if place == 1:
        return "slow"
    return "" if place <= PODIUM_PLACES else "quick"
