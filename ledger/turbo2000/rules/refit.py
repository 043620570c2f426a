"""T45: a line that was written for one state of a team, used in another."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import groupby

from msgspec.structs import replace

from events.names import name_key
from events.turbo2000.orders import BuyOrder, EntryOrder, Order, ScrapOrder
from events.turbo2000.race import EntryAccepted
from events.turbo2000.refit import LineRefitted, LinesStood, StoodLine
from events.turbo2000.terms import split_part
from ledger.core.steps import Step
from ledger.turbo2000.rules.deals import line_answered
from ledger.turbo2000.rules.entries import accept_entries, own_driver, performance_points
from ledger.turbo2000.rules.referee import Line, Referee
from projections.turbo2000.state import Driver, State


def stand_in(missing: str, unused: Iterable[str]) -> str | None:
    wanted = split_part(missing)
    best = min(
        (part for part in map(split_part, unused) if part.kind == wanted.kind),
        key=lambda part: (
            name_key(part.maker) != name_key(wanted.maker),
            abs(part.rating - wanted.rating),
            part.rating,
            name_key(part.maker),
        ),
        default=None,
    )
    return str(best) if best else None


def fitted_parts(wishes: Sequence[Sequence[str]], listed: Counter[str]) -> list[list[str] | None]:
    """Returns the parts for each of a team's entries, or None for one that is void.

    Every entry first gets those of its parts that are listed, and only then any stand-ins.
    """
    unused = Counter(listed)
    as_named = []
    for wish in wishes:
        as_named.append([part for part in wish if unused[part] > 0])
        unused.subtract(as_named[-1])
    fitted: list[list[str] | None] = []
    for wish, reserved in zip(wishes, as_named, strict=True):
        choices = [part if part in reserved else stand_in(part, +unused) for part in wish]
        parts = [part for part in choices if part]
        unused.update(reserved)
        if len(parts) == len(wish):
            unused.subtract(parts)
            fitted.append(parts)
        else:
            fitted.append(None)
    return fitted


def fitted_points(points: Sequence[int], was: int, now: int, sections: int) -> tuple[int, ...]:
    """Scales the points of qualifying and the sections from `was` performance points to `now`."""
    shares = [spent * now // was if was else 0 for spent in points]
    if len(points) != sections + 1:
        each, rest = divmod(now - shares[0], sections)
        return (shares[0], *[each] * (sections - 1), each + rest)
    if now != was and any(points):
        shares[max(n for n, spent in enumerate(points) if spent)] += now - sum(shares)
    return tuple(shares)


def fitted_entry(
    state: State,
    order: EntryOrder,
    parts: Sequence[str],
    rating: int,
    before: StoodLine | EntryAccepted,
) -> EntryOrder:
    """Rewrites an entry for these parts and a driver of that rating.

    Its points are scaled from those that it raced with before, and it states its new performance.
    """
    chassis, engine, tyres = (split_part(part).rating for part in parts)
    now = performance_points(state.rules, chassis, engine, tyres, rating, order.boost, order.daring)
    return replace(
        order,
        **dict(zip(("chassis", "engine", "tyres"), parts, strict=True)),
        points=fitted_points(before.points, before.performance, now, state.race.sections),
        stated_performance=now,
    )


@Step
def refit_lines(referee: Referee, trainees: Container[str]) -> None:
    """In an amendment, refits each line that stood before and would be rejected after it."""
    allowed = [line for _, given in referee.in_play.given(LinesStood) for line in given.lines]
    if not allowed:
        return
    orders = referee.in_play.given(Order)
    stood = {orders[line.order][0]: line for line in allowed}
    _refit_entries(referee, stood, trainees)
    for _, team_lines in groupby(referee.lines(ScrapOrder), lambda line: line.team.name):
        _refit_scrapping(referee, stood, list(team_lines))
    for line in referee.lines(BuyOrder):
        if line.index in stood:
            _refit_answer(referee, line)


def _tell(referee: Referee, line: Line[Order], reason: str, **args: int | str) -> None:
    facts = (line.team.name, line.order.line, reason, args)
    referee.record(LineRefitted(*facts, rule="T45", cause=line.index))


def _parts_named(referee: Referee, order: EntryOrder) -> list[str]:
    return [referee.part_named(typed) for typed in (order.chassis, order.engine, order.tyres)]


def _refit_entries(
    referee: Referee, stood: Mapping[int, StoodLine], trainees: Container[str]
) -> None:
    trial = referee.off_the_record()
    as_written = {car.entry.cause: car for car in accept_entries(trial, trainees)}
    racing = {car.driver for car in as_written.values()}
    for _, lines in groupby(referee.lines(EntryOrder), lambda line: line.team.name):
        team_lines = list(lines)
        unused = Counter(team_lines[0].team.stock)
        fallen = []
        for line in team_lines:
            if line.index in as_written:
                unused.subtract(_parts_named(referee, line.order))
            elif line.index in stood:
                driver = own_driver(trial, line, line.order.driver, "T8")
                if driver and driver.name not in racing and driver.name not in trainees:
                    fallen.append((line, driver))
        wishes = [_parts_named(referee, line.order) for line, _ in fallen]
        for (line, driver), parts in zip(fallen, fitted_parts(wishes, unused), strict=True):
            if parts and parts != _parts_named(referee, line.order):
                _enter_with(referee, line, driver, parts, stood[line.index])


def _enter_with(
    referee: Referee, line: Line[EntryOrder], driver: Driver, parts: list[str], before: StoodLine
) -> None:
    order = fitted_entry(referee.state, line.order, parts, driver.rating, before)
    named = _parts_named(referee, line.order)
    _tell(
        referee,
        line,
        "refitted_entry",
        written=", ".join(part for part in named if part not in parts),
        used=", ".join(part for part in parts if part not in named),
        was=before.performance,
        performance=order.stated_performance or 0,
        points=", ".join(map(str, order.points)),
    )
    referee.play_instead(line, [order])


def _refit_scrapping(
    referee: Referee, stood: Container[int], lines: list[Line[ScrapOrder]]
) -> None:
    unused = Counter(lines[0].team.stock)
    short = []
    for line in lines:
        part = referee.part_named(line.order.part)
        listed = min(line.order.quantity, unused[part])
        unused[part] -= listed
        if listed < line.order.quantity and line.index in stood:
            short.append((line, part, line.order.quantity - listed))
    for line, part, missing in short:
        instead: Counter[str] = Counter()
        while instead.total() < missing and (other := stand_in(part, +unused)):
            instead[other] = min(unused[other], missing - instead.total())
            unused[other] -= instead[other]
            _tell(
                referee, line, "refitted_scrap", written=part, used=other, quantity=instead[other]
            )
        scrapped = Counter({part: line.order.quantity - instead.total()}) + instead
        orders = (replace(line.order, part=name, quantity=n) for name, n in scrapped.items())
        referee.play_instead(line, orders)


def _refit_answer(referee: Referee, line: Line[BuyOrder]) -> None:
    """Points a purchase to the same maker's offer with the nearest rating, if its own is gone.

    Price and quantity stay, so nobody spends more than he wrote.
    """
    trial = referee.off_the_record()
    order = line.order
    poster = referee.team_named(order.to) if order.to else None
    if order.part is None or poster is None or line_answered(trial, line):
        return
    maker = name_key(split_part(order.part).maker)
    would_stand = [
        posted.goods
        for posted in poster.deals
        if name_key(posted.maker or "") == maker
        and line_answered(trial, Line(line.index, line.team, replace(order, part=posted.goods)))
    ]
    if part := stand_in(order.part, would_stand):
        _tell(referee, line, "refitted_answer", written=referee.part_named(order.part), used=part)
        referee.play_instead(line, [replace(order, part=part)])
