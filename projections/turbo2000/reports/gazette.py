"""The gazette of a round, as data. It comes from the log alone."""

from collections.abc import Sequence

from msgspec.structs import replace

from events.base import Outcome
from events.codec import plain
from events.common import START, Amended, Announcement
from events.names import name_key
from events.turbo2000 import deals, drivers, master, teams
from events.turbo2000.money import MoneyPaid, account_holder
from events.turbo2000.orders import DESK_ACTS, EntryOrder, Order, SheetReceived
from events.turbo2000.race import EntryRepeated
from events.turbo2000.remarks import LineRejected, NoticeGiven, Remark
from projections.core.plays import Play
from projections.core.proof import proof_of
from projections.core.report import Report
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.turbo2000.reports import listing
from projections.turbo2000.reports.gazette_text import gazette_text
from projections.turbo2000.reports.issue import (
    Contact,
    Issue,
    LineNote,
    NewRating,
    News,
    NextRound,
    RaceResult,
    SheetNote,
)
from projections.turbo2000.reports.race_report import car_reports
from projections.turbo2000.reports.standings import standings_of
from projections.turbo2000.state import State
from projections.turbo2000.wording import remark_in_words


def gazette(before: State, play: Play, after: State, say: Wording) -> Report:
    issue = issue_of(before, play, after, say)
    return Report(gazette_text(issue, say), plain(issue))


def issue_of(before: State, play: Play, after: State, say: Wording) -> Issue:
    played = play.round != START
    editorial, sheets = play.first(master.EditorialWritten), play.all(SheetReceived)
    senders = {name_key(sheet.team) for sheet in sheets}
    settings = plain(after.rules)
    return Issue(
        campaign=after.name,
        round=play.round,
        edition=play.edition,
        lang=say.lang,
        correction=next(iter(_news(play, say, Amended)), None),
        editorial=editorial.text if editorial else "",
        race=RaceResult(before.race.name, car_reports(play, say)) if played else None,
        training=_news(play, say, drivers.TrainingBid),
        money=money_totals(play) if played else {},
        standings=standings_of(after),
        teams=listing.listed_teams(after),
        new_teams=[event.team for event in play.all(teams.TeamJoined) if played],
        beyond_limit=[event.team for event in play.all(teams.CreditLimitExceeded)],
        standard_credit_limit=after.rules.credit_limit,
        deals_done=_news(play, say, deals.PartsDelivered, deals.DeliveryFailed),
        deals_missed=_news(play, say, deals.AnswerOutbid),
        open_deals=listing.open_deals(after),
        contacts=[Contact(e.team, e.message) for e in play.all(deals.ContactPublished)],
        contracts=_terms(play.all(drivers.ContractAwarded), before, after) if played else [],
        lost_bids=_terms(play.all(drivers.BidLost), before, after),
        published_bids=listing.published_bids(after),
        new_ratings=[
            NewRating(e.driver, e.before, e.rating)
            for e in play.all(drivers.DriverRated)
            if e.before != e.rating
        ],
        driver_news=_driver_news(play, say) if played else [],
        free_drivers=listing.free_drivers(after),
        rejections=[line_note(play, event, say) for event in play.all(LineRejected)],
        notices=[line_note(play, e, say) for e in play.all(Remark) if type(e) is not LineRejected],
        sheets=[SheetNote(sheet.team, sheet.hash, sheet.late) for sheet in sheets],
        missing_sheets=[
            team.name
            for team in listing.teams_by_name(before)
            if name_key(team.name) not in senders
        ],
        master_acts=_master_acts(play, after, say),
        house_rules={
            name: settings[name] for event in play.all(teams.RulesSet) for name in event.changed
        },
        next=NextRound(
            round=after.open_round,
            race=after.race,
            ends_year=after.year_ends,
            deadline=after.deadline,
            beacon_source=after.beacon_source,
            contact=after.contact,
            site=after.site,
        ),
        proof=proof_of(play),
        press=[Contact(e.team, e.message) for e in play.all(deals.PressPublished)],
        repeated_entries=_news(play, say, EntryRepeated),
    )


def _news(play: Play, say: Wording, *sorts: type) -> list[News]:
    found = ((play.first_seq + index, play.events[index]) for index in play.indexes(sorts))
    return [News(seq, event, in_words(event, say)) for seq, event in found]


def _driver_news(play: Play, say: Wording) -> list[News]:
    sorts = (drivers.DriverArrived, drivers.DriverLeft, drivers.BidLapsed, drivers.ContractEnded)
    return [n for n in _news(play, say, *sorts) if getattr(n.event, "reason", "") != "expired"]


def _master_acts(play: Play, state: State, say: Wording) -> list[News]:
    rejected = {play.first_seq + (event.cause or 0) for event in play.all(LineRejected)}
    if noticed := {event.cause for event in play.all(NoticeGiven) if event.team is None}:
        done = {event.cause for event in play.all(Outcome) if not isinstance(event, Remark)}
        rejected |= {play.first_seq + (cause or 0) for cause in noticed - done}
    acts = [
        n
        for n in _news(play, say, master.MasterAct, *DESK_ACTS, Announcement)
        if n.seq not in rejected
    ]
    for news in acts:
        if isinstance(act := news.event, master.TeamAct):
            team = state.makers.get(name_key(act.team), act.team)
            news.text = in_words(replace(act, team=team), say)
    return acts


def money_totals(play: Play) -> dict[str, dict[str, int]]:
    totals: dict[str, dict[str, int]] = {}
    for payment in play.all(MoneyPaid):
        for account, sign in ((payment.payer, -1), (payment.payee, 1)):
            if team := account_holder(account):
                own = totals.setdefault(team, {})
                own[payment.reason] = own.get(payment.reason, 0) + sign * payment.amount
    return {team: totals[team] for team in sorted(totals, key=name_key)}


def _terms(
    events: Sequence[drivers.ContractTerms], before: State, after: State
) -> list[listing.ListedContract]:
    known = before.drivers | after.drivers
    return [
        listing.ListedContract(e.driver, known[e.driver].rating, e.team, e.contract_year, e.salary)
        for e in events
    ]


def line_note(play: Play, remark: Remark, say: Wording) -> LineNote:
    order = play.origin(remark)
    if isinstance(order, EntryOrder | EntryRepeated):
        text = say("gazette.sheets.entry", driver=order.driver)
    else:
        text = order.text.replace("\n", " | ") if isinstance(order, Order) else ""
    return LineNote(
        remark.team, remark.line, text, remark.rule, remark.reason, remark_in_words(remark, say)
    )
