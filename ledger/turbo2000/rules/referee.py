"""What every chapter of the rules works with: the orders, the names, and the teams' accounts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from typing import Generic, TypeVar

from msgspec import Struct

from events.base import MAX_INTEGER
from events.common import DieRolled
from events.errors import IntegrityError, PitbookError
from events.names import name_key
from events.turbo2000.lots import LotDrawn
from events.turbo2000.master import MasterAct, MasterOrder
from events.turbo2000.money import MoneyPaid, team_account
from events.turbo2000.orders import Order
from events.turbo2000.remarks import LineRejected, NoticeGiven
from events.turbo2000.terms import Round, split_part, split_round
from ledger.core.round_in_play import RoundInPlay
from projections.turbo2000.state import Driver, State, Team

D10 = 10
BANK = "bank"
SPONSORS = "sponsors"
ORGANISERS = "organisers"
DRIVERS = "drivers"
WORKSHOP = "workshop"

T = TypeVar("T")
OrderT = TypeVar("OrderT", bound=Order)
Order_co = TypeVar("Order_co", bound=Order, covariant=True)


class Line(Struct, Generic[Order_co], frozen=True):
    """An order that is fit to be judged, with its index among the round's events."""

    index: int
    team: Team
    order: Order_co


class Grounds(Struct, frozen=True):
    """Why a payment is due: its rule, the event that led to it, and the driver or part paid for."""

    rule: str
    cause: int | None = None
    subject: str = ""


class Claim(Struct, frozen=True):
    """T5: how strong a bid or a result is, who rolls for it in a tie, and its event's index."""

    merit: int
    candidate: str
    cause: int


class DriverDirectory:
    """T44: finds a driver by his name or, where it is unique, by his surname."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = {name_key(name): name for name in names}
        self._by_surname: dict[str, list[str]] = {}
        for key, name in self._exact.items():
            while " " in key:
                key = key.partition(" ")[2]
                self._by_surname.setdefault(key, []).append(name)

    def matches(self, typed: str) -> list[str]:
        key = name_key(typed)
        return [self._exact[key]] if key in self._exact else self._by_surname.get(key, [])

    def key_of(self, typed: str) -> str:
        """Returns a key that is the same for every way of naming one driver."""
        matches = self.matches(typed)
        return name_key(matches[0] if len(matches) == 1 else typed)


class Referee:
    """Judges one round of Turbo 2000."""

    def __init__(self, in_play: RoundInPlay[State]) -> None:
        self.in_play = in_play
        self.record = in_play.record
        self.replacements = in_play.replacements
        self.state = in_play.state
        self.rules = self.state.rules
        self.race = self.state.race
        self.round = split_round(self.state.open_round)
        self.listed_drivers = DriverDirectory(self.state.drivers)
        self.listed_ratings = {name: driver.rating for name, driver in self.state.drivers.items()}
        self._lines: defaultdict[type[Order], list[Line[Order]]] = defaultdict(list)
        self._tickets: dict[str, list[int]] = {}

    @property
    def year_ends(self) -> bool:
        """T1: says whether this is the year's last round."""
        return self.round.race >= self.rules.rounds_per_year

    @property
    def next_round(self) -> Round:
        year, race = self.round
        return Round(year + 1, 1) if self.year_ends else Round(year, race + 1)

    def admit(self, line: Line[Order]) -> None:
        self._lines[type(line.order)].append(line)

    def play_instead(self, line: Line[Order], orders: Iterable[Order]) -> None:
        """Replaces an admitted line by these orders, which keep its place."""
        lines = self._lines[type(line.order)]
        place = next(n for n, admitted in enumerate(lines) if admitted is line)
        lines[place : place + 1] = [Line(line.index, line.team, order) for order in orders]

    def off_the_record(self) -> "Referee":
        """Returns a referee who records nothing, to try out what a step would do.

        This suits only steps that neither roll dice nor change the state.
        """
        trial = copy(self)
        trial.record = lambda event: 0
        return trial

    def lines(self, *sorts: type[OrderT]) -> list[Line[OrderT]]:
        """Returns the admitted orders of these sorts: team by team, and in sheet order."""
        found = [line for sort in sorts for line in self._lines[sort]]
        return sorted(found, key=lambda line: line.index)  # type: ignore[arg-type]

    def reject(
        self, line: Line[Order], rule: str, reason: str, at: int = 0, /, **args: int | str
    ) -> None:
        """T3: a faulty line is rejected alone, with its reason on record."""
        number = at or line.order.line
        self.record(LineRejected(line.team.name, number, reason, args, rule=rule, cause=line.index))

    def notify(
        self, line: Line[Order], rule: str, reason: str, at: int = 0, /, **args: int | str
    ) -> None:
        number = at or line.order.line
        self.record(NoticeGiven(line.team.name, number, reason, args, rule=rule, cause=line.index))

    def refuse(
        self, index: int, order: MasterOrder, rule: str, reason: str, /, **args: int | str
    ) -> None:
        """Rejects one of the game master's orders."""
        remark = NoticeGiven if isinstance(order, MasterAct) and order.if_possible else LineRejected
        self.record(remark(None, order.line, reason, args, rule=rule, cause=index))

    def team_named(self, typed: str) -> Team | None:
        return self.state.teams.get(self.maker_named(typed))

    def maker_named(self, typed: str) -> str:
        return self.state.makers.get(name_key(typed), typed)

    def part_named(self, typed: str) -> str:
        part = split_part(typed)
        maker = self.maker_named(part.maker)
        return typed if maker == part.maker else str(part._replace(maker=maker))

    def driver_for(self, line: Line[Order], typed: str, rule: str, at: int = 0) -> Driver | None:
        """Returns the listed driver whom a line names, or rejects the line and returns None."""
        matches = self.listed_drivers.matches(typed)
        if len(matches) > 1:
            self.reject(line, "T44", "ambiguous_driver", at, name=typed, names=", ".join(matches))
        elif not matches:
            self.reject(line, rule, "unknown_driver", at, name=typed)
        elif matches[0] not in self.state.drivers:
            self.reject(line, "T16", "driver_left", at, driver=matches[0])
        else:
            return self.state.drivers[matches[0]]
        return None

    def spendable(self, team: Team) -> int:
        """T24: returns what a team can spend before it reaches its credit limit."""
        return max(0, team.cash + self.state.credit_limit(team))

    def charge(self, team: str, payee: str, amount: int, reason: str, grounds: Grounds) -> None:
        self._pay(team_account(team), payee, amount, reason, grounds)

    def credit(self, team: str, payer: str, amount: int, reason: str, grounds: Grounds) -> None:
        self._pay(payer, team_account(team), amount, reason, grounds)

    def _pay(self, payer: str, payee: str, amount: int, reason: str, grounds: Grounds) -> None:
        if not 0 <= amount <= MAX_INTEGER:
            raise IntegrityError(f"{payer} would pay {amount} ({reason}), which no log can hold")
        if amount:
            payment = MoneyPaid(
                payer,
                payee,
                amount,
                reason,
                grounds.subject,
                rule=grounds.rule,
                cause=grounds.cause,
            )
            self.record(payment)

    def roll(self, stream: str, rule: str, cause: int | None) -> int:
        """T5: rolls the next d10 of a stream, records it, and returns its face from 0 to 9."""
        n, face, source = self.in_play.dice.roll(stream, D10)
        if face >= D10:
            # A rule reads no files, so it cannot use the wording.
            english = f"The dice for {stream} show 0 to {D10 - 1}, not {face}."
            german = f"Die Würfel für {stream} zeigen 0 bis {D10 - 1}, nicht {face}."
            raise PitbookError(english).translated("en", {"de": german})
        self.record(DieRolled(stream, n, D10, face, source, rule=rule, cause=cause))
        return face

    def by_lot(
        self, contenders: Iterable[T], lot: str, rule: str, claim_of: Callable[[T], Claim]
    ) -> Iterator[T]:
        """T5: yields the contenders by falling merit, and breaks ties by lot.

        Those of one candidate keep their order. A lot is drawn only once the caller asks for a
        contender that takes part in it.
        """
        by_merit: dict[int, list[tuple[Claim, T]]] = {}
        for contender in contenders:
            claim = claim_of(contender)
            by_merit.setdefault(claim.merit, []).append((claim, contender))
        for merit in sorted(by_merit, reverse=True):
            tied: dict[str, list[T]] = {}
            causes: dict[str, int] = {}
            for claim, contender in by_merit[merit]:
                tied.setdefault(claim.candidate, []).append(contender)
                causes.setdefault(claim.candidate, claim.cause)
            candidates = self._draw(lot, causes, rule) if len(tied) > 1 else tied
            for candidate in candidates:
                yield from tied[candidate]

    def _draw(self, lot: str, causes: dict[str, int], rule: str) -> list[str]:
        """Draws a lot among the candidates in `causes`, and returns them with the winner first.

        Tickets are compared roll by roll. A candidate keeps its ticket throughout the round.
        """
        tickets = {name: self._tickets.setdefault(f"{lot}/{name}", []) for name in causes}
        undecided = list(causes)
        depth = 0
        while undecided:
            depth += 1
            for name in undecided:
                if len(tickets[name]) < depth:
                    tickets[name].append(self.roll(f"{lot}/{name}", rule, causes[name]))
            alike = Counter(tuple(tickets[name][:depth]) for name in undecided)
            undecided = [name for name in undecided if alike[tuple(tickets[name][:depth])] > 1]
        order = sorted(tickets, key=tickets.__getitem__, reverse=True)
        shown = tuple(" ".join(map(str, tickets[name])) for name in order)
        self.record(LotDrawn(lot, tuple(order), shown, rule=rule, cause=causes[order[0]]))
        return order
