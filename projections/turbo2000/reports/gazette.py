"""The gazette of a round, as data. It comes from the log alone."""

from collections.abc import Sequence

from msgspec.structs import replace

from events.base import Outcome
from events.codec import plain
from events.common import START, Amended, Announcement
from events.names import name_key
from events.turbo2000 import deals, drivers, master, teams
from events.turbo2000.house_rules import Setting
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
    """Returns a round's gazette, as text and as JSON."""
    issue = issue_of(before, play, after, say)
    return Report(gazette_text(issue, say), plain(issue))


def issue_of(before: State, play: Play, after: State, say: Wording) -> Issue:
    """Gathers all that a round's gazette says.

    The opening gazette has no race, and does not report the setup's teams and drivers as news.
    """
    is_race = play.round != START
    corrections = _news(play, say, Amended)
    editorial = play.first(master.EditorialWritten)
    sheets = play.all(SheetReceived)
    notices = [remark for remark in play.all(Remark) if type(remark) is not LineRejected]
    return Issue(
        campaign=after.name,
        round=play.round,
        edition=play.edition,
        lang=say.lang,
        correction=corrections[0] if corrections else None,
        editorial=editorial.text if editorial else "",
        race=RaceResult(before.race.name, car_reports(play, say)) if is_race else None,
        training=_news(play, say, drivers.TrainingBid),
        money=money_totals(play) if is_race else {},
        standings=standings_of(after),
        teams=listing.listed_teams(after),
        new_teams=[event.team for event in play.all(teams.TeamJoined)] if is_race else [],
        beyond_limit=[event.team for event in play.all(teams.CreditLimitExceeded)],
        standard_credit_limit=after.rules.credit_limit,
        deals_done=_news(play, say, deals.PartsDelivered, deals.DeliveryFailed),
        deals_missed=_news(play, say, deals.AnswerOutbid),
        open_deals=listing.open_deals(after),
        contacts=[Contact(event.team, event.message) for event in play.all(deals.ContactPublished)],
        contracts=_listed_contracts(play.all(drivers.ContractAwarded), before, after)
        if is_race
        else [],
        lost_bids=_listed_contracts(play.all(drivers.BidLost), before, after),
        published_bids=listing.published_bids(after),
        new_ratings=[
            NewRating(event.driver, event.before, event.rating)
            for event in play.all(drivers.DriverRated)
            if event.before != event.rating
        ],
        driver_news=_driver_news(play, say) if is_race else [],
        free_drivers=listing.free_drivers(after),
        rejections=[line_note(play, event, say) for event in play.all(LineRejected)],
        notices=[line_note(play, notice, say) for notice in notices],
        sheets=[SheetNote(sheet.team, sheet.hash, sheet.late) for sheet in sheets],
        missing_sheets=_teams_without_sheet(before, sheets),
        master_acts=_master_acts(play, after, say),
        house_rules=_changed_house_rules(play, after),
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
        press=[Contact(event.team, event.message) for event in play.all(deals.PressPublished)],
        repeated_entries=_news(play, say, EntryRepeated),
    )


def _news(play: Play, say: Wording, *event_types: type) -> list[News]:
    """Words the round's events of these types, in the order in which they happened."""
    news = []
    for index in play.indexes(event_types):
        event = play.events[index]
        news.append(News(play.first_seq + index, event, in_words(event, say)))
    return news


def _teams_without_sheet(before: State, sheets: list[SheetReceived]) -> list[str]:
    senders = {name_key(sheet.team) for sheet in sheets}
    names = [team.name for team in listing.teams_by_name(before)]
    return [name for name in names if name_key(name) not in senders]


def _changed_house_rules(play: Play, after: State) -> dict[str, Setting]:
    """Returns the new value of each house rule that this round changed, by its name."""
    settings = plain(after.rules)
    changed_settings = {}
    for event in play.all(teams.RulesSet):
        for name in event.changed:
            changed_settings[name] = settings[name]
    return changed_settings


def _driver_news(play: Play, say: Wording) -> list[News]:
    """Words which drivers arrived or left, and which bids and contracts ended.

    A contract that merely ran out is left out.
    """
    types = (drivers.DriverArrived, drivers.DriverLeft, drivers.BidLapsed, drivers.ContractEnded)
    return [
        news for news in _news(play, say, *types) if getattr(news.event, "reason", "") != "expired"
    ]


def _master_acts(play: Play, state: State, say: Wording) -> list[News]:
    """Words what the game master did in the round, leaving out what had no effect."""
    void_seqs = _void_inputs(play)
    all_acts = _news(play, say, master.MasterAct, *DESK_ACTS, Announcement)
    acts = [act for act in all_acts if act.seq not in void_seqs]
    for act in acts:
        if isinstance(act.event, master.TeamAct):
            # The game master may have spelled the name otherwise. `makers` has the proper spelling.
            team = state.makers.get(name_key(act.event.team), act.event.team)
            act.text = in_words(replace(act.event, team=team), say)
    return acts


def _void_inputs(play: Play) -> set[int]:
    """Returns the `seq` of each input that had no effect in the round.

    Such an input was rejected, or it led to nothing but a notice to the game master.
    """
    # An event's `cause` is an index into the round. A notice without a team is the game master's.
    indexes = {rejection.cause for rejection in play.all(LineRejected)}
    with_notice = {notice.cause for notice in play.all(NoticeGiven) if notice.team is None}
    if with_notice:
        with_effect = {event.cause for event in play.all(Outcome) if not isinstance(event, Remark)}
        indexes |= with_notice - with_effect
    return {play.first_seq + (index or 0) for index in indexes}


def money_totals(play: Play) -> dict[str, dict[str, int]]:
    """Adds up the round's payments by team and reason. What a team paid is negative."""
    totals: dict[str, dict[str, int]] = {}
    for payment in play.all(MoneyPaid):
        for account, sign in ((payment.payer, -1), (payment.payee, 1)):
            if team := account_holder(account):
                by_reason = totals.setdefault(team, {})
                by_reason[payment.reason] = by_reason.get(payment.reason, 0) + sign * payment.amount
    return {team: totals[team] for team in sorted(totals, key=name_key)}


def _listed_contracts(
    bids: Sequence[drivers.ContractTerms], before: State, after: State
) -> list[listing.ListedContract]:
    """Lists bids that won or lost, each with the driver's latest rating."""
    # A driver may have arrived or left in this round.
    all_drivers = before.drivers | after.drivers
    return [
        listing.ListedContract(
            bid.driver, all_drivers[bid.driver].rating, bid.team, bid.contract_year, bid.salary
        )
        for bid in bids
    ]


def line_note(play: Play, remark: Remark, say: Wording) -> LineNote:
    """Words a rejection or a notice, together with the order line that it is about."""
    order = play.origin(remark)
    if isinstance(order, EntryOrder | EntryRepeated):
        text = say("gazette.sheets.entry", driver=order.driver)
    elif isinstance(order, Order):
        text = order.text.replace("\n", " | ")
    else:
        text = ""
    return LineNote(
        remark.team, remark.line, text, remark.rule, remark.reason, remark_in_words(remark, say)
    )
