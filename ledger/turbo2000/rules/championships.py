"""T19 to T22: points, the eternal list, and the end of the year."""

from events.turbo2000.teams import ChampionshipRanked, ChampionshipsClosed, PointsScored
from events.turbo2000.terms import CHAMPIONSHIPS, KINDS, split_part
from ledger.core.steps import Step
from ledger.turbo2000.rules.drivers import change_rating
from ledger.turbo2000.rules.race import Result
from ledger.turbo2000.rules.referee import ORGANISERS, Grounds, Referee
from projections.core.ranking import ranked


@Step
def award_points(referee: Referee, result: Result) -> None:
    """T19, T20: gives points to the best finishers, and to the makers of their parts."""
    rules = referee.rules
    for place, (car, finish, _) in enumerate(result.finishers, 1):
        if points := _for_rank(rules.driver_points, place):
            team = car.entry.team
            referee.record(PointsScored("F", car.driver, team, points, rule="T19", cause=finish))
        if points := _for_rank(rules.maker_points, place):
            for kind in KINDS:
                maker = split_part(car.part(kind)).maker
                if maker in referee.state.teams:
                    referee.record(
                        PointsScored(kind, maker, maker, points, rule="T19", cause=finish)
                    )


@Step
def close_year(referee: Referee) -> None:
    _pay_champions(referee)
    _rate_drivers(referee)
    referee.record(ChampionshipsClosed(referee.round.year, rule="T22"))


def _for_rank(table: tuple[int, ...], rank: int) -> int:
    return table[rank - 1] if rank <= len(table) else 0


def _pay_champions(referee: Referee) -> None:
    """T21: ranks each championship for good, and pays its prizes."""
    state = referee.state
    for championship in CHAMPIONSHIPS:
        for rank, name, points in ranked(state.scorers(championship)):
            team = state.drivers[name].team_in(referee.round.year) if championship == "F" else name
            prize = _for_rank(referee.rules.championship_money, rank) if team else 0
            cause = referee.record(
                ChampionshipRanked(championship, rank, name, team, points, prize, rule="T21")
            )
            if team:
                subject = name if championship == "F" else championship
                referee.credit(
                    team, ORGANISERS, prize, "championship_money", Grounds("T21", cause, subject)
                )


def _rate_drivers(referee: Referee) -> None:
    """T22: raises each driver's rating by his year's points, or lowers it if he has none."""
    rules = referee.rules
    for driver in list(referee.state.drivers.values()):
        if points := referee.state.points["F"].get(driver.name, 0):
            gain = (2 * points + rules.points_per_rating) // (2 * rules.points_per_rating)
            change_rating(referee, driver, driver.rating + gain, "points")
        else:
            rating = driver.rating - rules.rating_loss_without_points
            change_rating(referee, driver, rating, "no_points")
