"""The figures that decided an event and are not in it: the track's, the rules', and the rivals'."""

from collections.abc import Iterator

from msgspec.structs import asdict

from events.base import Event
from events.common import DieRolled
from events.turbo2000 import deals, drivers, race, teams, workshop
from events.turbo2000.money import MoneyPaid, team_account
from events.turbo2000.remarks import Remark
from events.turbo2000.terms import split_part
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.turbo2000.reports.listing import sorted_stock, stock_items
from projections.turbo2000.reports.sheet_text import posted_text
from projections.turbo2000.state import State


def fell_short(event: deals.Trade) -> bool:
    substitute = isinstance(event, deals.PartsDelivered) and event.instead_of is not None
    return substitute or isinstance(event, deals.DeliveryFailed)


class Figures:
    def __init__(self, play: Play, before: State, say: Wording) -> None:
        self._play, self._before, self._say = play, before, say
        self._rules, self._race = before.rules, before.race

    def context(self, event: Event) -> Iterator[str]:
        """What stood before the event, and is told before it."""
        if self._before.open_round:
            yield from self._track(event)
            yield from self._last_gazette(event)

    def working(self, event: Event) -> Iterator[str]:
        """How its own figures came about."""
        if self._before.open_round:
            yield from self._in_race(event)
            yield from self._in_workshop(event)
            yield from self._off_track(event)

    def _track(self, event: Event) -> Iterator[str]:
        if not isinstance(event, race.RiskChecked | race.CarOvertook | race.CarHeldUp):
            return
        here = [own for own in self._race.features if own.section == event.section]
        if isinstance(event, race.RiskChecked):
            if risky := [own for own in here if own.risk]:
                added, notes = sum(own.risk for own in risky), [f.note for f in risky if f.note]
                figures = {"own": event.risk - added, "added": added, "risk": event.risk}
                yield self._say("explain.track_risk", **figures, notes=notes)
        elif own := next((own for own in here if own.overtaking is not None), None):
            costs = own.overtaking or self._say("term.none")
            yield self._say("explain.track_overtaking", costs=costs, note=own.note)
        elif isinstance(event, race.CarHeldUp):
            yield self._say(
                "explain.overtaking", costs=self._race.overtaking or self._say("term.none")
            )

    def _last_gazette(self, event: Event) -> Iterator[str]:
        before, say = self._before, self._say
        if isinstance(event, deals.DealAnswered):
            posted = next(d for d in before.teams[event.poster].deals if d.number == event.number)
            yield say("explain.posted", text=posted_text(posted))
        elif isinstance(event, deals.Trade) and fell_short(event) and event.seller in before.teams:
            kind, stock = split_part(event.part).kind, sorted_stock(before.teams[event.seller])
            own = stock_items({p: n for p, n in stock.items() if split_part(p).kind == kind})
            yield say("explain.listed", team=event.seller, kind=kind, parts=own or say("term.none"))
        elif isinstance(event, drivers.ContractAwarded) and event.cause is None:
            yield say("explain.bid_stood", team=event.team, salary=event.salary)
        elif isinstance(event, drivers.BidLost) and event.driver in before.drivers:
            bid = before.drivers[event.driver].published_bid
            if bid and (bid.team, bid.salary) == (event.rival, event.rival_salary):
                yield say("explain.published_bid", team=bid.team)

    def _in_race(self, event: Event) -> Iterator[str]:
        say = self._say
        match event:
            case race.EntryAccepted():
                parts = {"W": event.chassis, "M": event.engine, "R": event.tyres}
                figures = asdict(event) | {k: split_part(p).rating for k, p in parts.items()}
                yield say(f"explain.performance.{event.rule}", **figures)
                yield say("explain.spread", qualifying=event.points[0], sections=event.points[1:])
                yield say("explain.risk", **figures)
            case race.RiskChecked(effect="Box"):
                planned = event.points + event.points_lost
                yield say("explain.box", percent=self._rules.box_loss_percent, planned=planned)
            case race.CarQualified() | race.CarNotQualified() if event.position > 1:
                grid = self._play.all(race.CarQualified)
                yield say("explain.ahead", **asdict(grid[min(event.position - 1, len(grid)) - 1]))
            case race.CarFinished():
                paid, scoring = len(self._race.place_money), len(self._rules.driver_points)
                yield from [say("explain.unpaid", places=paid)] * (0 < paid < event.place)
                yield from [say("explain.no_points", places=scoring)] * (0 < scoring < event.place)
            case race.BonusWon(kind="PR", cause=int(cause)):
                yield say("explain.gain", **asdict(self._play.events[cause]))

    def _in_workshop(self, event: Event) -> Iterator[str]:
        say, rules = self._say, self._rules
        match event:
            case workshop.PartsBuilt():
                yield say("explain.unit_cost", cost=rules.cost(split_part(event.part).kind))
            case workshop.DevelopmentAdvanced():
                key = "explain.new_level" if event.new_level else "explain.digit"
                yield say(key, limit=rules.digit_limit)
            case MoneyPaid(reason="development"):
                first, roll = rules.first_development_cost, rules.development_roll_cost
                yield say("explain.development_cost", first=first, roll=roll)

    def _off_track(self, event: Event) -> Iterator[str]:
        say, rules = self._say, self._rules
        match event:
            case deals.DeliveryFailed():
                yield say("explain.had_none", team=event.seller)
            case drivers.DriverRated(reason="points"):
                yield say("explain.rating", points=rules.points_per_rating)
            case drivers.DriverArrived(rule="T40", cause=int(cause)) if self._is_die(cause):
                yield say("explain.new_driver", **asdict(rules))
            case drivers.TrainingMissed():
                won = self._play.all(drivers.TrainingWon)
                lowest = min((own.amount for own in won), default=0)
                yield say("explain.camp", places=self._race.training_places, lowest=lowest)
            case teams.InterestCharged():
                yield say("explain.interest", unit=rules.money_unit)
            case Remark(team=str(team)) if "funds" in event.args:
                yield from self._funds(event, team)

    def _is_die(self, index: int) -> bool:
        return type(self._play.events[index]) is DieRolled

    def _funds(self, remark: Remark, name: str) -> Iterator[str]:
        team, account = self._before.teams.get(name), team_account(name)
        cash = team.cash if team else 0
        limit = self._before.credit_limit(team) if team else self._rules.credit_limit
        answered = 0
        for event in self._play.events:
            if event is remark:
                break
            if type(event) is MoneyPaid:
                cash += event.amount * ((event.payee == account) - (event.payer == account))
            elif type(event) is teams.CreditLimitSet and event.team == name:
                limit = event.limit
            elif type(event) is deals.DealAnswered and (event.team, event.side) == (name, "offer"):
                answered += event.quantity * event.price
        yield self._say("explain.funds", team=name, cash=cash, limit=limit)
        requests = (own for own in team.deals if own.side == "request") if team else ()
        reserved = answered + sum(own.quantity * own.price for own in requests)
        if remark.rule == "T32" and reserved:
            yield self._say("explain.reserved", reserved=reserved)
