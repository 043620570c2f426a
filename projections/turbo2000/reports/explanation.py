"""Why a round went as it did. Every figure is read from an event; none is worked out again."""

from events.base import Event, tag_of
from events.errors import UsageError
from events.names import name_key
from events.turbo2000 import TEAM_FIELDS, deals, drivers, race, workshop
from events.turbo2000.money import MoneyPaid
from events.turbo2000.orders import Order, SheetReceived
from events.turbo2000.refit import LineRefitted
from events.turbo2000.remarks import LineRejected
from events.turbo2000.terms import QUALIFYING, split_part
from projections.core.event_listing import names_concerned
from projections.core.known_names import known_name
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.sentences import in_words
from projections.core.story import Question, Summary, ToldEvent, steps, story
from projections.core.wording import Wording
from projections.core.wording.errors import error_for
from projections.turbo2000.reports.causes import CausesWithLots
from projections.turbo2000.reports.figures import Figures, fell_short
from projections.turbo2000.reports.gazette import money_totals
from projections.turbo2000.state import State

_OUTCOMES = (
    race.CarFinished,
    race.CarRetired,
    race.CarNotQualified,
    drivers.ContractAwarded,
    drivers.BidPublished,
    drivers.DriverLeft,
    drivers.TrainingBid,
    LineRejected,
)
_WINNING_BIDS = (drivers.ContractAwarded, drivers.BidPublished)
_STOCK_CHANGES = (
    workshop.PartWorn,
    workshop.PartsBuilt,
    workshop.PartsScrapped,
    deals.PartsDelivered,
)
# What belongs in each chapter: the rules that events cite, and the first words of their tags.
_CHAPTERS = {
    "entry": ("entry", "T8", "T9", "T42"),
    "result": ("part", "T16"),
    "money": ("bonus", "points", "championship", "training", "T17", "T18", "T21", "T22", "T43"),
    "workshop": ("parts", "development", "T25", "T26", "T27", "T28"),
    "deals": ("deal", "contact", "press", "T29", "T30", "T31", "T32", "T34"),
    "drivers": ("bid", "contract", "T36", "T39", "T40"),
    "bank": ("T23",),
    "master": ("T41",),
    "sheet": ("sheet", "T3", "T4", "T6", "T46"),
}
# A refitted line is told in the chapter of the rule that it was fitted to.
_REFITTED_UNDER = {"refitted_entry": "T8", "refitted_scrap": "T25", "refitted_answer": "T31"}
_CHAPTER_OF = {topic: chapter for chapter, topics in _CHAPTERS.items() for topic in topics}


def explain(before: State, play: Play, after: State, question: Question, say: Wording) -> Report:
    """Explains what happened to one driver or one team in a round, or why one event happened."""
    causes = CausesWithLots(play)
    summary = Summary()
    if question.superseded:
        summary.add_paragraph(say("explain.superseded", edition=play.edition))
    if question.name is not None and question.role == "driver":
        topic = _driver_named(question.name, after)
        chosen = _events_about_driver(causes, topic)
        events = [play.events[index] for index in sorted(chosen)]
        _sum_up_driver(summary, before, events, topic, say)
        employer = before.drivers[topic].team_in(before.year) if topic in before.drivers else None
        if employer and not _has_sent_sheet(employer, play):
            summary.add_paragraph(say("explain.no_sheet", team=employer))
    elif question.name is not None:
        topic = _team_named(question.name, play, after)
        chosen = events_by_team(play).get(name_key(topic), set())
        _sum_up_team(summary, before, play, topic, say)
    elif question.event is not None:
        index = question.event - play.first_seq
        topic = say("explain.event", seq=question.event)
        chosen = causes.leading_to(index)
        summary.add_paragraph(in_words(play.events[index], say))
    else:
        raise error_for("report.no_subject", UsageError).remedied_by("question")
    # The title names the edition only if it is a corrected one.
    edition = play.edition if play.edition > 1 else None
    title = say("explain.title", subject=topic, round=play.round, edition=edition)
    return story(play, title, summary, tell_events(causes, chosen, before, say), say)


def events_by_team(play: Play) -> dict[str, set[int]]:
    """Returns the indexes of the events that concern each team, by the team's `name_key`."""
    indexes: dict[str, set[int]] = {}
    for index, team_keys in enumerate(names_concerned(play.events, TEAM_FIELDS)):
        for team_key in team_keys:
            indexes.setdefault(team_key, set()).add(index)
    return indexes


def _has_sent_sheet(team: str, play: Play) -> bool:
    return any(name_key(sheet.team) == name_key(team) for sheet in play.all(SheetReceived))


def _sum_up_team(summary: Summary, before: State, play: Play, team: str, say: Wording) -> None:
    """Sums up a team's money, and says so first if it sent no sheet, or had no car in the race."""
    if team in before.teams:
        if not _has_sent_sheet(team, play):
            summary.add_paragraph(say("explain.no_sheet", team=team))
        if not any(entry.team == team for entry in play.all(race.EntryAccepted)):
            summary.add_paragraph(say("explain.no_car", team=team))
    summary.add_figures(_money_rows(before, play, team, say))


def _sum_up_driver(
    summary: Summary, before: State, events: list[Event], driver: str, say: Wording
) -> None:
    """Sums up how the round ended for a driver, and says so if his team did not enter him."""
    outcomes = [in_words(event, say) for event in events if isinstance(event, _OUTCOMES)]
    has_team = driver in before.drivers and before.drivers[driver].team_in(before.year)
    was_entered = any(isinstance(event, race.EntryAccepted) for event in events)
    if has_team and not was_entered:
        summary.add_paragraph(say("explain.not_entered", driver=driver))
    summary.add_sentences(outcomes)


def tell_events(
    causes: CausesWithLots,
    chosen: set[int],
    before: State,
    say: Wording,
    *,
    quote_orders: bool = True,
) -> list[ToldEvent]:
    """Words the events at the `chosen` indexes, each with the figures that decided it.

    It adds the events that a reader needs as background, such as the bid that beat a chosen bid.
    With `quote_orders`, an order is followed by its lines as the team typed them.
    """
    figures = Figures(causes.play, before, say)

    def chapter_of(event: Event) -> str:
        return _chapter_title(event, say)

    def lines_of(event: Event) -> list[str]:
        if not isinstance(event, Order):
            return [in_words(event, say), *figures.working(event)]
        typed = typed_lines(event)
        key = "explain.order" if typed else "explain.unlogged"
        lines = [say(key, team=event.team, line=event.line)]
        if quote_orders:
            lines += [f"> {line}" for line in typed]
        return lines

    return steps(causes, _with_background(causes, chosen), chapter_of, figures.context, lines_of)


def typed_lines(order: Order) -> list[str]:
    """Returns an order's lines as the team typed them, as far as the log has them."""
    return [line for line in order.text.split("\n") if line]


def _team_named(typed: str, play: Play, after: State) -> str:
    """Returns the proper name of the team that was typed, and refuses an unknown one.

    The senders of the round's sheets count too, since a newcomer who was turned away is in no
    state.
    """
    senders = [sheet.team for sheet in play.all(SheetReceived)]
    return known_name("team", typed, dict.fromkeys([*after.eternal, *senders]))


def _driver_named(typed: str, state: State) -> str:
    """Returns the proper name of the driver whose full name or surname was typed.

    It refuses an unknown name, and a surname that several drivers have.
    """
    names = state.driver_names
    by_surname = [name for key, name in names.items() if key.endswith(f" {name_key(typed)}")]
    if name_key(typed) in names or not by_surname:
        return known_name("driver", typed, names.values())
    if len(by_surname) > 1:
        raise error_for("report.ambiguous_driver", typed=typed, names=", ".join(by_surname))
    return by_surname[0]


def _events_about_driver(causes: CausesWithLots, driver: str) -> set[int]:
    """Returns the indexes of the events that name a driver, and of their causes and effects.

    It adds the events in which he was overtaken and, if he qualified, all bonuses of the race.
    """
    naming_him = causes.where(lambda event: _names_driver(event, driver))
    chosen = causes.with_causes(causes.with_effects(naming_him))
    has_started = any(type(causes.events[index]) is race.CarQualified for index in chosen)
    if has_started:
        chosen.update(causes.play.indexes(race.BonusWon))
    return chosen | overtakings_by_rival(causes.play).get(driver, set())


def overtakings_by_rival(play: Play) -> dict[str, set[int]]:
    """Returns, by driver, the indexes of the events in which another car overtook him."""
    indexes: dict[str, set[int]] = {}
    overtakings = zip(play.indexes(race.CarOvertook), play.all(race.CarOvertook), strict=True)
    for index, overtaking in overtakings:
        indexes.setdefault(overtaking.rival, set()).add(index)
    return indexes


def _names_driver(event: Event, driver: str) -> bool:
    """Says whether an event is about this driver, in whichever field it keeps his name."""
    if isinstance(event, Order):
        # A sheet may give only his surname.
        typed = name_key(getattr(event, "driver", ""))
        return bool(typed) and f" {name_key(driver)}".endswith(f" {typed}")
    if isinstance(event, MoneyPaid):
        return event.reason == "salary" and event.subject == driver
    is_about_drivers_championship = getattr(event, "championship", "") == "F"
    if is_about_drivers_championship and getattr(event, "name", "") == driver:
        return True
    return getattr(event, "driver", None) == driver


def _with_background(causes: CausesWithLots, chosen: set[int]) -> set[int]:
    """Returns the chosen indexes, plus those of the events needed to understand them."""
    events = [causes.events[index] for index in chosen]
    lots = causes.lots_among(chosen)
    winning_bids = _winning_bids(causes.play, events)
    missing_parts = _fate_of_missing_parts(causes.play, events)
    return chosen | lots | winning_bids | missing_parts


def _winning_bids(play: Play, events: list[Event]) -> set[int]:
    """Returns the indexes of the bids that beat the lost bids among these events."""
    lost_contracts = {
        (bid.driver, bid.contract_year) for bid in events if isinstance(bid, drivers.BidLost)
    }
    if not lost_contracts:
        return set()
    indexes = set()
    for index in play.indexes(_WINNING_BIDS):
        bid = play.events[index]
        if isinstance(bid, _WINNING_BIDS) and (bid.driver, bid.contract_year) in lost_contracts:
            indexes.add(index)
    return indexes


def _fate_of_missing_parts(play: Play, events: list[Event]) -> set[int]:
    """Returns the indexes of the events that show why a seller could not deliver as agreed.

    For each trade among `events` that fell short, these are the round's changes to the seller's
    stock of parts that would have been good enough.
    """
    short_trades = [
        event for event in events if isinstance(event, deals.Trade) and fell_short(event)
    ]
    if not short_trades:
        return set()
    indexes = set()
    for index in play.indexes(_STOCK_CHANGES):
        event = play.events[index]
        if isinstance(event, _STOCK_CHANGES):
            owner = event.seller if isinstance(event, deals.PartsDelivered) else event.team
            if any(_could_supply(trade, owner, event.part) for trade in short_trades):
                indexes.add(index)
    return indexes


def _could_supply(trade: deals.Trade, owner: str, part_name: str) -> bool:
    """Says whether `owner` is a trade's seller, and his part is good enough for that trade."""
    part = split_part(part_name)
    agreed = split_part(trade.part)
    return owner == trade.seller and part.kind == agreed.kind and part.rating >= agreed.rating


def _chapter_title(event: Event, say: Wording) -> str:
    """Returns the title of the chapter of an explanation in which an event is told.

    It is "" for an event that has no chapter of its own, and so is told in the current one.
    """
    family = tag_of(event).partition(".")[0]
    if family == "car":
        return _race_chapter_title(event, say)
    if isinstance(event, LineRefitted):
        rule = _REFITTED_UNDER[event.reason]
    else:
        rule = getattr(event, "rule", "")
    chapter = _CHAPTER_OF.get(rule) or _CHAPTER_OF.get(family)
    return say(f"explain.chapter.{chapter}") if chapter else ""


def _race_chapter_title(event: Event, say: Wording) -> str:
    """Returns the title of the stage of the race in which something happened to a car."""
    if isinstance(event, race.ChassisWorn) or getattr(event, "stage", "") == "start":
        return say("explain.chapter.start")
    if isinstance(event, race.CarFinished):
        return say("explain.chapter.result")
    section = getattr(event, "section", QUALIFYING)
    # Qualifying counts as section 0.
    if section:
        return say("explain.chapter.section", n=section)
    return say("explain.chapter.qualifying")


def _money_rows(before: State, play: Play, team: str, say: Wording) -> list[tuple[str, str]]:
    """Returns a table of a team's cash before the round, what came and went, and its cash after."""
    cash = before.teams[team].cash if team in before.teams else 0
    totals = money_totals(play).get(team, {})
    rows = [(say("explain.cash_before"), say.number(cash))]
    for reason, amount in totals.items():
        rows.append((say(f"term.payment.{reason}"), say.number(amount, signed=True)))
    rows.append((say("explain.cash_after"), say.number(cash + sum(totals.values()))))
    return rows
