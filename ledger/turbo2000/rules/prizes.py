"""T18: place money, bonuses and sponsors."""

from collections.abc import Iterator

from events.turbo2000.race import BonusWon
from events.turbo2000.terms import Bonus
from ledger.core.steps import Step
from ledger.turbo2000.rules.office import ORGANISERS, SPONSORS, Office
from ledger.turbo2000.rules.race import Placing, Result
from projections.core.ranking import ranked


@Step
def pay_prizes(office: Office, result: Result) -> None:
    for (car, finish, _), money in zip(result.finishers, office.race.place_money, strict=False):
        office.credit(car.entry.team, ORGANISERS, money, "place_money", "T18", finish, car.driver)
    for bonus in office.race.bonuses:
        for rank, (car, event, _) in _contenders(bonus, result):
            if rank <= len(bonus.money):
                money, reason = bonus.money[rank - 1], f"bonus_{bonus.kind.lower()}"
                terms = (bonus.kind, rank, money, bonus.section)
                won = office.record(BonusWon(car.driver, *terms, rule="T18", cause=event))
                office.credit(car.entry.team, ORGANISERS, money, reason, "T18", won, car.driver)
    for team in office.state.teams:
        office.credit(team, SPONSORS, office.rules.sponsor_money, "sponsor_money", "T18")


def _contenders(bonus: Bonus, result: Result) -> Iterator[tuple[int, Placing]]:
    sections = [order for n, order in result.sections.items() if bonus.section in (None, n)]
    if bonus.kind == "PQ":
        return enumerate(result.grid, 1)
    if bonus.kind == "PZ":
        return enumerate(sections[-1], 1)
    best: dict[str, Placing] = {}
    for order in sections:
        for placing in order:
            driver = placing.car.driver
            if placing.gain > (best[driver].gain if driver in best else 0):
                best[driver] = placing
    gains = {driver: placing.gain for driver, placing in best.items()}
    return ((rank, best[driver]) for rank, driver, _ in ranked(gains))
