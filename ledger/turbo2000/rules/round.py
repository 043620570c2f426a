"""T2: the steps of a round, in their order. A rules version can replace any of them."""

from ledger.core.proceedings import Proceedings
from ledger.turbo2000.rules import (
    bank,
    championships,
    contracts,
    deals,
    drivers,
    entries,
    master,
    prizes,
    race,
    sheets,
    teams,
    training,
    workshop,
)
from ledger.turbo2000.rules.office import Office
from projections.turbo2000.state import State


def decide_round(proceedings: Proceedings[State]) -> None:
    office = Office(proceedings)
    teams.admit_new_teams(office)
    master.act_before_race(office)
    sheets.screen_orders(office)

    trainees = training.accept_bids(office)
    cars = entries.accept_entries(office, trainees)
    result = race.run_race(office, cars)
    race.settle_wear(office, cars)

    drivers.pay_salaries(office)
    training.hold_camp(office, trainees)
    prizes.pay_prizes(office, result)
    championships.award_points(office, result)
    if office.year_ends:
        championships.close_year(office)

    workshop.scrap(office, cars)
    if office.year_ends:
        workshop.charge_maintenance(office)
    workshop.build(office)
    workshop.develop(office)

    deals.settle_answers(office)
    deals.publish_lines(office)
    deals.publish_contacts(office)
    contracts.hold_auctions(office)

    bank.charge_interest(office)
    master.act_after_interest(office)
    if office.year_ends:
        contracts.roll_over(office)
    drivers.bring_in_new_drivers(office)
    bank.flag_debtors(office)
    master.change_rules(office)
    master.announce_next_round(office)
