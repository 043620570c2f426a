"""T43: the training camp."""

from events.turbo2000.drivers import TrainingMissed, TrainingWon
from events.turbo2000.orders import TrainingOrder
from ledger.core.steps import Step
from ledger.turbo2000.rules.drivers import change_rating
from ledger.turbo2000.rules.entries import notice_wrong_rating, own_driver
from ledger.turbo2000.rules.referee import ORGANISERS, Claim, Grounds, Line, Referee

Trainees = dict[str, Line[TrainingOrder]]


@Step
def accept_bids(referee: Referee) -> Trainees:
    """Returns the drivers who go to the camp, and so don't race, even if they get no place."""
    trainees: Trainees = {}
    for line in referee.lines(TrainingOrder):
        order = line.order
        if not referee.race.training_places:
            referee.reject(line, "T43", "no_training")
        elif not order.amount:
            referee.reject(line, "T43", "training_not_free")
        elif driver := own_driver(referee, line, order.driver, "T43"):
            if driver.name in trainees:
                referee.reject(line, "T43", "driver_in_training", driver=driver.name)
            else:
                notice_wrong_rating(referee, line, driver.name, driver.rating)
                trainees[driver.name] = line
    return trainees


@Step
def hold_camp(referee: Referee, trainees: Trainees) -> None:
    places = referee.race.training_places
    for name in referee.by_lot(
        trainees,
        "lot/training",
        "T43",
        lambda name: Claim(trainees[name].order.amount, name, trainees[name].index),
    ):
        line = trainees[name]
        team = line.team
        amount = line.order.amount
        if not places:
            referee.record(TrainingMissed(name, team.name, amount, rule="T43", cause=line.index))
        elif amount > referee.spendable(team):
            referee.reject(line, "T24", "beyond_credit", cost=amount, funds=referee.spendable(team))
        else:
            places -= 1
            won = referee.record(TrainingWon(name, team.name, amount, rule="T43", cause=line.index))
            referee.charge(team.name, ORGANISERS, amount, "training", Grounds("T43", won, name))
            driver = referee.state.drivers[name]
            rating = driver.rating + referee.rules.training_gain
            change_rating(referee, driver, rating, "training", won)
