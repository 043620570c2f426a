"""T43: the training camp."""

from events.turbo2000.drivers import TrainingMissed, TrainingWon
from events.turbo2000.orders import TrainingOrder
from ledger.core.steps import Step
from ledger.turbo2000.rules.drivers import change_rating
from ledger.turbo2000.rules.entries import notice_wrong_rating, own_driver
from ledger.turbo2000.rules.office import ORGANISERS, Line, Office

Trainees = dict[str, Line[TrainingOrder]]


@Step
def accept_bids(office: Office) -> Trainees:
    """The drivers who go to the camp, and so don't race, whether they get a place or not."""
    trainees: Trainees = {}
    for line in office.lines(TrainingOrder):
        order = line.order
        if not office.race.training_places:
            office.reject(line, "T43", "no_training")
        elif not order.amount:
            office.reject(line, "T43", "training_not_free")
        elif driver := own_driver(office, line, order.driver, "T43"):
            if driver.name in trainees:
                office.reject(line, "T43", "driver_in_training", driver=driver.name)
            else:
                notice_wrong_rating(office, line, driver.name, driver.rating, order.stated_rating)
                trainees[driver.name] = line
    return trainees


@Step
def hold_camp(office: Office, trainees: Trainees) -> None:
    places = office.race.training_places
    for name in office.by_lot(
        trainees,
        "lot/training",
        "T43",
        merit=lambda name: trainees[name].order.amount,
        candidate=lambda name: name,
        cause=lambda name: trainees[name].index,
    ):
        line = trainees[name]
        team, amount = line.team, line.order.amount
        if not places:
            office.record(TrainingMissed(name, team.name, amount, rule="T43", cause=line.index))
        elif amount > office.spendable(team):
            office.reject(line, "T24", "beyond_credit", cost=amount, funds=office.spendable(team))
        else:
            places -= 1
            won = office.record(TrainingWon(name, team.name, amount, rule="T43", cause=line.index))
            office.charge(team.name, ORGANISERS, amount, "training", "T43", won, name)
            driver = office.state.drivers[name]
            rating = driver.rating + office.rules.training_gain
            change_rating(office, driver, rating, "training", "T43", won)
