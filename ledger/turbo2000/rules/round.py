"""T2: the steps of a round, in their order. A rules version can replace any of them."""

from ledger.core.round_in_play import RoundInPlay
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
    refit,
    sheets,
    standing_orders,
    teams,
    training,
    workshop,
)
from ledger.turbo2000.rules.referee import Referee
from projections.turbo2000.state import State


def decide_round(in_play: RoundInPlay[State]) -> None:
    referee = Referee(in_play)
    teams.admit_new_teams(referee)
    master.act_before_race(referee)
    sheets.screen_orders(referee)

    trainees = training.accept_bids(referee)
    refit.refit_lines(referee, trainees)
    standing_orders.follow_standing_orders(referee)
    cars = entries.accept_entries(referee, trainees)
    result = race.run_race(referee, cars)
    race.settle_wear(referee, cars)

    drivers.pay_salaries(referee)
    training.hold_camp(referee, trainees)
    prizes.pay_prizes(referee, result)
    championships.award_points(referee, result)
    if referee.year_ends:
        championships.close_year(referee)

    workshop.scrap(referee, cars)
    if referee.year_ends:
        workshop.charge_maintenance(referee)
    workshop.build(referee)
    workshop.develop(referee)

    deals.settle_answers(referee)
    deals.publish_lines(referee)
    deals.publish_contacts(referee)
    deals.publish_press(referee)
    contracts.hold_auctions(referee)

    bank.charge_interest(referee)
    master.act_after_interest(referee)
    if referee.year_ends:
        contracts.roll_over(referee)
    drivers.bring_in_new_drivers(referee)
    bank.flag_debtors(referee)
    master.change_rules(referee)
    master.announce_next_round(referee)
