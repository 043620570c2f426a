"""The figures that decided an event and are not in it: the track's, the rules', and the rivals'."""

from collections.abc import Iterator

from msgspec.structs import asdict

from events.base import Event
from events.common import DieRolled
from events.turbo2000 import deals, drivers, race, teams, workshop
from events.turbo2000.money import MoneyPaid, team_account
from events.turbo2000.remarks import Remark
from events.turbo2000.terms import Kind, split_part
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.turbo2000.reports.listing import sorted_stock, stock_items
from projections.turbo2000.reports.sheet_text import posted_text
from projections.turbo2000.state import State, Team


def fell_short(event: deals.Trade) -> bool:
    """Says whether the seller delivered nothing, or another part than the one agreed."""
    is_substitute = isinstance(event, deals.PartsDelivered) and event.instead_of is not None
    return is_substitute or isinstance(event, deals.DeliveryFailed)


class Figures:
    """Words the figures that decided the events of one round, for an explanation.

    The opening of a campaign has no state before it, and so has no such figures.
    """

    def __init__(self, play: Play, before: State, say: Wording) -> None:
        self._play = play
        self._before = before
        self._say = say
        self._rules = before.rules
        self._race = before.race
        self._is_opening = not before.open_round

    def context(self, event: Event) -> Iterator[str]:
        """Yields the sentences that go before an event: what the track or the last gazette said."""
        if self._is_opening:
            return
        if isinstance(event, race.RiskChecked):
            yield from self._risk_of_track(event)
        elif isinstance(event, race.CarOvertook | race.CarHeldUp):
            yield from self._overtaking_costs(event)
        else:
            yield from self._from_last_gazette(event)

    def working(self, event: Event) -> Iterator[str]:
        """Yields the sentences that follow an event, and show how its figures came about."""
        if not self._is_opening:
            yield from self._in_race(event)
            yield from self._in_workshop(event)
            yield from self._off_track(event)

    def _risk_of_track(self, check: race.RiskChecked) -> Iterator[str]:
        """Yields a sentence on how much the track's section added to a car's risk, if any."""
        risky = [feature for feature in self._race.features_in(check.section) if feature.risk]
        if risky:
            added = self._race.added_risk_in(check.section)
            yield self._say(
                "explain.track_risk",
                own=check.risk - added,
                added=added,
                risk=check.risk,
                notes=[feature.note for feature in risky if feature.note],
            )

    def _overtaking_costs(self, event: race.CarOvertook | race.CarHeldUp) -> Iterator[str]:
        """Yields a sentence on what overtaking cost in the section of this event.

        A section's special costs are always named. The race's usual costs are named only for a car
        that was held up.
        """
        say = self._say
        for feature in self._race.features_in(event.section):
            if feature.overtaking is not None:
                costs = feature.overtaking or say("term.none")
                yield say("explain.track_overtaking", costs=costs, note=feature.note)
                return
        if isinstance(event, race.CarHeldUp):
            yield say("explain.overtaking", costs=self._race.overtaking or say("term.none"))

    def _from_last_gazette(self, event: Event) -> Iterator[str]:
        """Yields what the last gazette published that explains an event: a deal, stock or bid."""
        before = self._before
        say = self._say
        if isinstance(event, deals.DealAnswered):
            posted_deals = before.teams[event.poster].deals
            posted = next(deal for deal in posted_deals if deal.number == event.number)
            yield say("explain.posted", text=posted_text(posted))
        elif isinstance(event, deals.Trade) and fell_short(event) and event.seller in before.teams:
            yield self._listed_stock(before.teams[event.seller], split_part(event.part).kind)
        elif isinstance(event, drivers.ContractAwarded) and event.cause is None:
            # No line of this round led to the contract, so the published bid has won it.
            yield say("explain.bid_stood", team=event.team, salary=event.salary)
        elif isinstance(event, drivers.BidLost) and event.driver in before.drivers:
            bid = before.drivers[event.driver].published_bid
            if bid and bid.team == event.rival and bid.salary == event.rival_salary:
                yield say("explain.published_bid", team=bid.team)

    def _listed_stock(self, team: Team, kind: Kind) -> str:
        """Says which parts of one kind the last gazette listed for a team."""
        stock = sorted_stock(team)
        of_kind = {part: stock[part] for part in stock if split_part(part).kind == kind}
        parts = stock_items(of_kind) or self._say("term.none")
        return self._say("explain.listed", team=team.name, kind=kind, parts=parts)

    def _in_race(self, event: Event) -> Iterator[str]:
        """Yields the figures behind an entry, a pit stop, a grid place, a finish or a bonus."""
        say = self._say
        match event:
            case race.EntryAccepted():
                figures = asdict(event) | {
                    "W": split_part(event.chassis).rating,
                    "M": split_part(event.engine).rating,
                    "R": split_part(event.tyres).rating,
                }
                yield say(f"explain.performance.{event.rule}", **figures)
                yield say("explain.spread", qualifying=event.points[0], sections=event.points[1:])
                yield say("explain.risk", **figures)
            case race.RiskChecked(effect="Box"):
                planned = event.points + event.points_lost
                yield say("explain.box", percent=self._rules.box_loss_percent, planned=planned)
            case race.CarQualified() | race.CarNotQualified() if event.position > 1:
                # A car that missed the grid is compared with the last car on it.
                cars_ahead = self._play.all(race.CarQualified)[: event.position - 1]
                yield say("explain.ahead", **asdict(cars_ahead[-1]))
            case race.CarFinished():
                paid_places = len(self._race.place_money)
                if 0 < paid_places < event.place:
                    yield say("explain.unpaid", places=paid_places)
                scoring_places = len(self._rules.driver_points)
                if 0 < scoring_places < event.place:
                    yield say("explain.no_points", places=scoring_places)
            case race.BonusWon(kind="PR", cause=int(cause)):
                # PR is paid for the longest distance in one section. Its cause has that distance.
                yield say("explain.gain", **asdict(self._play.events[cause]))

    def _in_workshop(self, event: Event) -> Iterator[str]:
        """Yields the costs or limits behind an event of building or development."""
        say = self._say
        rules = self._rules
        match event:
            case workshop.PartsBuilt():
                yield say("explain.unit_cost", cost=rules.cost(split_part(event.part).kind))
            case workshop.DevelopmentAdvanced():
                key = "explain.new_level" if event.new_level else "explain.digit"
                yield say(key, limit=rules.digit_limit)
            case MoneyPaid(reason="development"):
                yield say(
                    "explain.development_cost",
                    first=rules.first_development_cost,
                    roll=rules.development_roll_cost,
                )

    def _off_track(self, event: Event) -> Iterator[str]:
        """Yields the figures behind deliveries, drivers, training, interest or a lack of funds."""
        say = self._say
        rules = self._rules
        match event:
            case deals.DeliveryFailed():
                yield say("explain.had_none", team=event.seller)
            case drivers.DriverRated(reason="points"):
                yield say("explain.rating", points=rules.points_per_rating)
            case drivers.DriverArrived(rule="T40", cause=int(cause)) if self._is_die(cause):
                # The dice made this driver, because too few were free.
                yield say("explain.new_driver", **asdict(rules))
            case drivers.TrainingMissed():
                winning_bids = self._play.all(drivers.TrainingWon)
                lowest = min((bid.amount for bid in winning_bids), default=0)
                yield say("explain.camp", places=self._race.training_places, lowest=lowest)
            case teams.InterestCharged():
                yield say("explain.interest", unit=rules.money_unit)
            case Remark(team=str(team)) if "funds" in event.args:
                yield from self._funds(event, team)

    def _is_die(self, index: int) -> bool:
        return type(self._play.events[index]) is DieRolled

    def _funds(self, remark: Remark, team_name: str) -> Iterator[str]:
        """Yields the cash and credit limit that a team had when it got a remark about its funds.

        They are found by starting from the last gazette, and following the round's events up to the
        remark. For a purchase (T32), it also yields how much was reserved for other purchases.
        """
        cash = 0
        limit = self._rules.credit_limit
        reserved = 0
        if team := self._before.teams.get(team_name):
            cash = team.cash
            limit = self._before.credit_limit(team)
            requests = [deal for deal in team.deals if deal.side == "request"]
            reserved = sum(deal.quantity * deal.price for deal in requests)

        account = team_account(team_name)
        for event in self._play.events:
            if event is remark:
                break
            if type(event) is MoneyPaid:
                if event.payee == account:
                    cash += event.amount
                if event.payer == account:
                    cash -= event.amount
            elif type(event) is teams.CreditLimitSet and event.team == team_name:
                limit = event.limit
            elif (
                type(event) is deals.DealAnswered
                and event.team == team_name
                and event.side == "offer"
            ):
                # To answer an offer is to buy.
                reserved += event.quantity * event.price

        yield self._say("explain.funds", team=team_name, cash=cash, limit=limit)
        if remark.rule == "T32" and reserved:
            yield self._say("explain.reserved", reserved=reserved)
