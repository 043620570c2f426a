"""Why a round went as it did. Every figure is read from an event; none is worked out again."""

from functools import partial

from events.base import Event, tag_of
from events.errors import PitbookError, UsageError
from events.names import known_name, name_key
from events.turbo2000 import TEAM_FIELDS, deals, drivers, race, workshop
from events.turbo2000.money import MoneyPaid
from events.turbo2000.orders import Order, SheetReceived
from events.turbo2000.refit import LineRefitted
from events.turbo2000.remarks import LineRejected
from events.turbo2000.terms import QUALIFYING, split_part
from projections.core.journal import names_concerned
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.sentences import in_words
from projections.core.story import Question, ToldEvent, steps, story
from projections.core.wording import Wording
from projections.render import layout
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
_PARTS_CHANGED = (workshop.PartWorn, workshop.PartsBuilt, workshop.PartsScrapped)
# By the family of an event's tag or, for a payment or a remark, by its rule.
_CHAPTERS = {
    "entry": ("entry", "T8", "T9", "T42"),
    "result": ("part", "T16"),
    "money": ("bonus", "points", "championship", "training", "T17", "T18", "T21", "T22", "T43"),
    "workshop": ("parts", "development", "T25", "T26", "T27", "T28"),
    "deals": ("deal", "contact", "press", "T29", "T30", "T31", "T32", "T34"),
    "drivers": ("bid", "contract", "T36", "T39", "T40"),
    "bank": ("T23",),
    "master": ("T41",),
    "sheet": ("T3", "T4", "T6", "T46"),
}
_REFITTED_UNDER = {"refitted_entry": "T8", "refitted_scrap": "T25", "refitted_answer": "T31"}
_CHAPTER_OF = {mark: chapter for chapter, marks in _CHAPTERS.items() for mark in marks}


def explain(before: State, play: Play, after: State, question: Question, say: Wording) -> Report:
    causes = CausesWithLots(play)
    if question.name is not None and question.role == "driver":
        subject = _driver_named(question.name, after)
        chosen = about_driver(causes, subject)
        summary = _driver_summary(before, [play.events[n] for n in sorted(chosen)], subject, say)
    elif question.name is not None:
        senders = [sheet.team for sheet in play.all(SheetReceived)]
        subject = known_name("team", question.name, dict.fromkeys([*after.eternal, *senders]))
        concerned = names_concerned(play.events, TEAM_FIELDS)
        chosen = {n for n, teams in enumerate(concerned) if name_key(subject) in teams}
        summary = _money_summary(before, play, subject, say)
    elif question.event is None:
        raise UsageError("A round is long: ask about one thing in it.").remedied_by("question")
    else:
        index = question.event - play.first_seq
        subject, chosen = say("explain.event", seq=question.event), causes.leading_to(index)
        summary = layout.wrap(in_words(play.events[index], say))
    edition = play.edition > 1 and play.edition
    title = say("explain.title", subject=subject, round=play.round, edition=edition)
    if question.superseded:
        summary = [*layout.wrap(say("explain.superseded", edition=play.edition)), *summary]
    return story(play, title, summary, told(causes, chosen, before, say), say)


def _driver_summary(before: State, events: list[Event], driver: str, say: Wording) -> list[str]:
    outcomes = layout.sentences((in_words(e, say) for e in events if isinstance(e, _OUTCOMES)), "")
    signed = driver in before.drivers and before.drivers[driver].team_in(before.year)
    if signed and not any(isinstance(event, race.EntryAccepted) for event in events):
        return [*layout.wrap(say("explain.not_entered", driver=driver)), *outcomes]
    return outcomes


def told(causes: CausesWithLots, chosen: set[int], before: State, say: Wording) -> list[ToldEvent]:
    figures = Figures(causes.play, before, say)
    return steps(
        causes,
        with_background(causes, chosen),
        partial(chapter_of, say=say),
        figures.context,
        partial(lines_of, figures=figures, say=say),
    )


def _driver_named(typed: str, state: State) -> str:
    names = state.driver_names
    by_surname = [name for key, name in names.items() if key.endswith(f" {name_key(typed)}")]
    if name_key(typed) in names or not by_surname:
        return known_name("driver", typed, names.values())
    if len(by_surname) > 1:
        raise PitbookError(f"{typed} could be any of {', '.join(by_surname)}.")
    return by_surname[0]


def about_driver(causes: CausesWithLots, name: str) -> set[int]:
    def names_him(event: Event) -> bool:
        if isinstance(event, Order):
            typed = name_key(getattr(event, "driver", ""))
            return bool(typed) and f" {name_key(name)}".endswith(f" {typed}")
        if isinstance(event, MoneyPaid):
            return event.reason == "salary" and event.subject == name
        ranks_him = getattr(event, "championship", "") == "F" and getattr(event, "name", "") == name
        return ranks_him or getattr(event, "driver", None) == name

    passing_him = causes.where(lambda e: isinstance(e, race.CarOvertook) and e.rival == name)
    own = causes.with_causes(causes.with_effects(causes.where(names_him)))
    started = any(type(causes.events[index]) is race.CarQualified for index in own)
    return own | passing_him | causes.where(lambda e: started and type(e) is race.BonusWon)


def with_background(causes: CausesWithLots, chosen: set[int]) -> set[int]:
    """Adds the lots, who won where these lost, and what became of parts that a seller lacked."""
    events = [causes.events[index] for index in chosen]
    lost = {(e.driver, e.contract_year) for e in events if isinstance(e, drivers.BidLost)}
    short = [e for e in events if isinstance(e, deals.Trade) and fell_short(e)]

    def would_have_done(seller: str, name: str) -> bool:
        part, owed = split_part(name), (split_part(t.part) for t in short if t.seller == seller)
        return any(part.kind == agreed.kind and part.rating >= agreed.rating for agreed in owed)

    def is_background(event: Event) -> bool:
        if isinstance(event, _WINNING_BIDS):
            return (event.driver, event.contract_year) in lost
        if isinstance(event, _PARTS_CHANGED):
            return would_have_done(event.team, event.part)
        return type(event) is deals.PartsDelivered and would_have_done(event.seller, event.part)

    sorts = _WINNING_BIDS * bool(lost) + (*_PARTS_CHANGED, deals.PartsDelivered) * bool(short)
    background = {n for n in causes.play.indexes(sorts) if is_background(causes.events[n])}
    return chosen | background | causes.lots_among(chosen)


def chapter_of(event: Event, say: Wording) -> str:
    """Empty for an event that stays in the chapter of the one before."""
    family, rule = tag_of(event).partition(".")[0], getattr(event, "rule", "")
    if family == "car":
        starting = isinstance(event, race.ChassisWorn) or getattr(event, "stage", "") == "start"
        if starting or isinstance(event, race.CarFinished):
            return say("explain.chapter.start" if starting else "explain.chapter.result")
        section = getattr(event, "section", QUALIFYING)
        return say(
            "explain.chapter.section" if section else "explain.chapter.qualifying", n=section
        )
    if isinstance(event, LineRefitted):
        rule = _REFITTED_UNDER[event.reason]
    chapter = _CHAPTER_OF.get(rule) or _CHAPTER_OF.get(family) or (family == "sheet" and family)
    return say(f"explain.chapter.{chapter}") if chapter else ""


def lines_of(event: Event, figures: Figures, say: Wording) -> list[str]:
    if isinstance(event, Order):
        typed = [f"> {line}" for line in event.text.split("\n") if line]
        return [
            say("explain.order" if typed else "explain.unlogged", team=event.team, line=event.line),
            *typed,
        ]
    return [in_words(event, say), *figures.working(event)]


def _money_summary(before: State, play: Play, team: str, say: Wording) -> list[str]:
    cash = before.teams[team].cash if team in before.teams else 0
    totals = money_totals(play).get(team, {})
    rows = [
        (say("explain.cash_before"), say.number(cash)),
        *(
            (say(f"term.payment.{reason}"), say.number(n, signed=True))
            for reason, n in totals.items()
        ),
        (say("explain.cash_after"), say.number(cash + sum(totals.values()))),
    ]
    return layout.table(rows, "<>")
