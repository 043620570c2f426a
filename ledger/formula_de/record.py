"""A spreadsheet's races, held against those on the record."""

from collections.abc import Iterable, Iterator, Sequence

from events.base import Event
from events.common import DieRolled, TableDiceGiven
from events.errors import PitbookError
from events.formula_de.actions import EndRace, RaceReported
from events.formula_de.league import RaceClassified
from events.formula_de.terms import Placing
from events.names import name_key
from ledger.core.amendable import Correction
from ledger.core.game import RoundInputs
from ledger.core.history import History
from ledger.files.faults import RefusalError
from ledger.formula_de.results import Result, read_results, refuse
from ledger.tabletop.names import look_alike
from projections.core.plays import Play
from projections.formula_de.state.model import State


def is_recorded(report: RaceReported, play: Play) -> bool:
    """Whether that play holds this very result. A race run here has counted its own XP."""

    def places(placings: Sequence[Placing]) -> set[object]:
        return {(name_key(own.driver), own.place, own.finished) for own in placings if own.place}

    def spent(placings: Sequence[Placing]) -> set[object]:
        return {(name_key(own.driver), own.xp_spent) for own in placings if own.xp_spent}

    logged = play.all(RaceClassified)[0]
    if (places(report.placings), report.npcs) != (
        places(logged.placings),
        logged.starters - len(logged.placings),
    ):
        return False
    earlier = None if play.first(EndRace) else play.first(RaceReported)
    return not earlier or spent(earlier.placings) == spent(report.placings)


def inputs_with(report: RaceReported, old: Play) -> list[Event]:
    """What was typed stays, and each driver keeps the dice that he rolled by hand for sponsors."""
    given = old.all(TableDiceGiven)
    if is_recorded(report, old):
        return [*old.all(EndRace), *old.all(RaceReported), *given]
    by_hand: dict[str, tuple[int, ...]] = {}
    for die in old.all(DieRolled):
        if die.source == "table":
            by_hand[die.stream] = (*by_hand.get(die.stream, ()), die.face - die.lowest)
    given = given or [TableDiceGiven(stream, faces) for stream, faces in by_hand.items()]
    return [*old.all(EndRace), report, *given]


def _names_in(plays: Iterable[Play]) -> set[str]:
    races = (race for play in plays for race in play.all(RaceClassified))
    return {name_key(own.driver) for race in races for own in race.placings}


def near_misses(
    results: Sequence[Result], history: History[State], replaced: Sequence[Play]
) -> list[str]:
    """Two names in one race are two drivers. One that a correction drops for good is none."""
    state, labels = history.state(), {old.round for old in replaced}
    fields = [{name_key(own.driver) for _, own in result.drivers} for result in results]
    if dropped := _names_in(replaced).difference(*fields):
        others = (label for label in state.endings.values() if label not in labels)
        dropped -= _names_in(history.play(history.ref(label)) for label in others)
    known = {name_key(name): name for name in state.drivers if name_key(name) not in dropped}

    def rivals(key: str, name: str) -> Iterator[str]:
        met = set().union(*(names for names in fields if key in names))
        return (other for k, other in known.items() if k not in met and look_alike(name, other))

    faults = []
    for place, own in (row for result in results for row in result.drivers):
        if (key := name_key(own.driver)) not in known:
            if other := next(rivals(key, own.driver), None):
                faults.append(
                    f"{place}: {own.driver} is new, and looks like {other}. Mend the name or, "
                    f'if these are two drivers, run: pitbook act join "{own.driver}"'
                )
            known[key] = own.driver
    return faults


def corrected(
    history: History[State], old: Play, before: State, correction: Correction
) -> RoundInputs:
    """For `amend`, which takes one race from a file that may hold more."""
    if not (logged := old.first(RaceClassified)):
        raise PitbookError(
            f"Action {old.round} ends no race. `amend` corrects a result, named by its race; "
            "`act undo` takes back the last action."
        )
    if (
        len(correction.submissions) != 1
        or correction.without
        or correction.master
        or correction.dice
    ):
        raise PitbookError(
            "A league's race is amended with one CSV or XLSX file, as `import` takes it."
        ).remedied_by("result_only")
    if isinstance(submission := correction.submissions[0], RefusalError):
        raise submission
    file, least_cars = submission.file, before.rules.least_cars
    for result in read_results(file, least_cars)[0]:
        if (result.season or logged.season, result.race) == (logged.season, logged.race):
            refuse(near_misses([result], history, [old]))
            inputs = inputs_with(result.report(logged.season, least_cars), old)
            # The amendment itself carries these over.
            return RoundInputs([event for event in inputs if event not in old.all(TableDiceGiven)])
    raise PitbookError(f"{file.name} has no rows for race {logged.race} of season {logged.season}.")
