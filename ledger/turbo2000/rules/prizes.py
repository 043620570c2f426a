"""T18: place money, bonuses and sponsors."""

from collections.abc import Iterator

from events.turbo2000.race import BonusWon
from events.turbo2000.terms import Bonus
from ledger.core.steps import Step
from ledger.turbo2000.rules.race import Placing, Result
from ledger.turbo2000.rules.referee import ORGANISERS, SPONSORS, Grounds, Referee
from projections.core.ranking import ranked


@Step
def pay_prizes(referee: Referee, result: Result) -> None:
    for (car, finish, _), money in zip(result.finishers, referee.race.place_money, strict=False):
        referee.credit(
            car.entry.team, ORGANISERS, money, "place_money", Grounds("T18", finish, car.driver)
        )
    for bonus in referee.race.bonuses:
        for rank, (car, event, _) in _contenders(bonus, result):
            if rank <= len(bonus.money):
                money = bonus.money[rank - 1]
                reason = f"bonus_{bonus.kind.lower()}"
                terms = (bonus.kind, rank, money, bonus.section)
                won = referee.record(BonusWon(car.driver, *terms, rule="T18", cause=event))
                referee.credit(
                    car.entry.team, ORGANISERS, money, reason, Grounds("T18", won, car.driver)
                )
    for team in referee.state.teams:
        referee.credit(team, SPONSORS, referee.rules.sponsor_money, "sponsor_money", Grounds("T18"))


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
