"""What becomes of a mail when nobody is there to ask. Nothing here reads a file or the clock."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from events.common import START
from events.names import near_miss
from events.turbo2000.orders import Order, as_understood
from events.turbo2000.terms import split_round
from ledger.journal.inbox import WANTS_TO_JOIN, MailStored, Status
from ledger.journal.record import LONG_AGO
from ledger.mail.envelope import Addressee, Envelope
from ledger.mail.headers import Unwritten
from ledger.turbo2000.desk import identity, mail_words
from ledger.turbo2000.desk.arrival import CLOCKS_DIFFER_BY, Arrival
from ledger.turbo2000.desk.incoming import Incoming, orders_passed_over
from ledger.turbo2000.desk.intake import Intake
from ledger.turbo2000.desk.records import SourcedOrder
from ledger.turbo2000.desk.waiting import WaitingSheets, waiting_sheets

# So many teams can join in one round without the game master: a new campaign, and a running one.
MOST_FOUNDERS = 30
MOST_NEWCOMERS = 10

MOVED_ELSEWHERE = "moved_elsewhere"


class Verdict(NamedTuple):
    """`reason` is a key of the wording: of `refusal` for a refused mail, else of `desk.inbox`."""

    status: Status
    reason: str = ""
    details: dict[str, int | str] = {}


UNRELATED = Verdict("ignored", "unrelated")
OLD = Verdict("ignored", "old")
OTHER_CAMPAIGN = Verdict("ignored", "other_campaign")


class FetchedMail(NamedTuple):
    """A stored mail, and all that is known of how it came."""

    id: str
    arrival: Arrival
    envelope: Envelope
    stored: MailStored
    addressee: Addressee
    # Whether it comes from the campaign's own address.
    is_from_us: bool
    # The rounds that were open when it arrived, and when its own date says that it was written.
    arrived_in: str
    written_in: str = ""


def judge(mail: FetchedMail, intake: Intake) -> Verdict:
    """`intake` has the state of the game and of the desk. "taken" means that it may accept it."""
    incoming = mail.arrival.incoming
    if mail.stored.is_old and not _has_coming_sheet(mail, intake):
        return next(_missed_addresses(mail, intake), OLD)
    if _was_written_before_rebuild(mail) and not _may_be_for_coming_round(incoming, intake):
        return OLD
    if mark := mark_of(mail, intake):
        return _judge_marked(mail, mark, intake)
    if incoming.unwritten:
        # It has one of our letters in it. A player will have sent that back for a reason.
        is_players = intake.roster.team_at(incoming.sender)
        return Verdict("for you", "no_sheet") if is_players else Verdict("ignored", "ours")
    if not incoming.sheets:
        return _judge_without_sheets(mail, intake)
    if mail.addressee == "no tag":
        return Verdict("held", "no_tag")
    intake.mark_refusals([mail.arrival])
    if incoming.refusal:
        return refused(incoming)
    return next(_doubts(mail, intake), None) or _taken(mail, intake)


def refused(incoming: Incoming) -> Verdict:
    refusal = incoming.refusal
    if refusal is None:
        raise ValueError("This mail has no refusal.")
    return Verdict("refused", refusal.reason, refusal.details)


def _has_coming_sheet(mail: FetchedMail, intake: Intake) -> bool:
    """An old sheet that names no round can only be for the first."""
    state = intake.state
    first = split_round(state.open_round)
    return any(
        sheet.round >= first if sheet.round else state.last_round == START
        for sheet in mail.arrival.incoming.sheets
    )


def _missed_addresses(mail: FetchedMail, intake: Intake) -> Iterator[Verdict]:
    """The changes of address that another copy of the campaign may have taken from this mail."""
    incoming = mail.arrival.incoming
    post = intake.journal_state.post
    arrived = mail.stored.arrived
    if not (post.began and post.began.since <= arrived < (post.played_elsewhere_at or LONG_AGO)):
        return
    for team in filter(intake.roster.plays, map(intake.roster.spelling, incoming.teams)):
        player = intake.roster.player(team)
        address = identity.believed_particulars(incoming, player, is_newcomer=False).address
        is_unchanged_since = (
            intake.journal_state.players.address_at(team, arrived) == player.address
        )
        if address and is_unchanged_since and identity.is_other_mailbox(address, player.address):
            details: dict[str, int | str] = {"team": team, "address": address}
            yield Verdict("for you", MOVED_ELSEWHERE, details | {"before": player.address})


def _may_be_for_coming_round(incoming: Incoming, intake: Intake) -> bool:
    first = split_round(intake.state.open_round)
    return any(sheet.round is None or sheet.round >= first for sheet in incoming.sheets)


def written_at(incoming: Incoming) -> datetime | None:
    """By its headers, which stay as they are when a mailbox is rebuilt."""
    return incoming.mail.received or incoming.mail.sent if incoming.mail else None


def _was_written_before_rebuild(mail: FetchedMail) -> bool:
    """Whether a rebuilt mailbox has given a new time of arrival to a mail that is older."""
    written = written_at(mail.arrival.incoming)
    if not (written and mail.stored.read_until):
        return False
    return written + CLOCKS_DIFFER_BY < min(mail.stored.read_until, mail.stored.arrived)


def bounced_teams(incoming: Incoming, intake: Intake) -> list[tuple[str, str]]:
    """Each team and address of which a bounce says that it could not be reached."""
    failed = incoming.mail.failed_addresses if incoming.mail else []
    return [
        (team, address)
        for address in failed
        if address != incoming.sender and (team := intake.roster.team_at(address))
    ]


def mark_of(mail: FetchedMail, intake: Intake) -> Unwritten | None:
    """What says that no player has written it, or that it is not meant to count."""
    incoming = mail.arrival.incoming
    if mail.stored.is_deleted:
        return "deleted"
    if not incoming.mail or intake.is_from_player_called_postmaster(incoming):
        return None
    return incoming.mail.unwritten


def _judge_marked(mail: FetchedMail, mark: Unwritten, intake: Intake) -> Verdict:
    incoming = mail.arrival.incoming
    if mark == "bounce":
        if bounce := bounce_verdict(incoming, intake):
            return bounce
        mark = "automatic"
    is_our_letter = mark == "ours" and mail.is_from_us
    if is_filled_in(incoming) and not is_our_letter and not _repeats_what_stands(incoming, intake):
        return Verdict("held", f"sheet_{mark}")
    return Verdict("ignored", mark)


def bounce_verdict(incoming: Incoming, intake: Intake) -> Verdict | None:
    """None unless a letter to a team has come back."""
    for team, address in bounced_teams(incoming, intake):
        return Verdict("for you", "bounce", {"team": team, "address": address})
    return None


def is_filled_in(incoming: Incoming) -> bool:
    """Whether it has orders or asks to join, and is not just a blank form that has come back."""
    for sheet in incoming.sheets:
        if sheet.orders or sheet.entries or {"player", "address"} & set(sheet.personal):
            return True
    return bool(incoming.refusal and incoming.refusal.reason != "no_sheet")


def _standing(team: str, label: str, intake: Intake) -> WaitingSheets:
    records = intake.journal_state.sheets_of(label, team).records
    return next(iter(waiting_sheets(records, intake.spellings).values()), WaitingSheets(team))


def _repeats_what_stands(incoming: Incoming, intake: Intake) -> bool:
    """Whether taking it would change nothing, so that there is nothing to decide."""
    if not incoming.sheets:
        return _quotes_only_what_stands(incoming, intake)
    for team, label in {(sheet.team, intake.round_of(sheet)) for sheet in incoming.sheets}:
        standing = _standing(team, str(label), intake)
        sheets = [s for s in incoming.sheets if (s.team, intake.round_of(s)) == (team, label)]
        orders = [order for sheet in sheets for order in sheet.orders]
        entries = [order for sheet in sheets for order in sheet.entries]
        if any(sheet.is_addendum for sheet in sheets):
            return False
        has_order_sheet = any(sheet.order_sheet for sheet in sheets)
        if has_order_sheet and not (standing.order_sheet and _are_same(orders, standing.orders)):
            return False
        if entries and not _are_same(entries, standing.entries):
            return False
    return True


def _are_same(orders: list[Order], lines: list[SourcedOrder]) -> bool:
    return list(map(as_understood, orders)) == [as_understood(line.order) for line in lines]


def _quotes_only_what_stands(incoming: Incoming, intake: Intake) -> bool:
    team = intake.roster.team_at(incoming.sender)
    typed = _standing(team, intake.state.open_round, intake).typed
    standing_lines = {text for lines in typed.values() for _, text in lines}
    quoted = {order for _, line in orders_passed_over(incoming) for order in line.orders}
    return bool(quoted) and quoted <= standing_lines


def _judge_without_sheets(mail: FetchedMail, intake: Intake) -> Verdict:
    incoming = mail.arrival.incoming
    verdict = refused(incoming)
    is_players = bool(intake.roster.team_at(mail.envelope.sender))
    is_bulk = mail.envelope.is_from_list_or_robot
    if not incoming.mail:
        # It is too large or too broken to say what it is.
        if is_players:
            return verdict
        return UNRELATED if is_bulk else Verdict("for you", "unreadable")
    is_only_quote = verdict.reason in ("only_quoted", "below_quote")
    if is_players and is_only_quote and _quotes_only_what_stands(incoming, intake):
        return Verdict("for you", "no_sheet")
    if verdict.reason != "no_sheet":
        return verdict
    if mail_words.is_sealed(incoming):
        return Verdict("held", "sealed")
    has_loose_orders = any(orders_passed_over(incoming))
    if is_players and (has_loose_orders or (mail_words.has_document(incoming) and not is_bulk)):
        return verdict
    if is_bulk:
        return UNRELATED
    attachments = ", ".join(incoming.mail.unread_attachments)
    if _may_hide_a_sheet(mail, intake):
        return Verdict("held", "unread_sheet", {"attachments": attachments})
    if not has_loose_orders and wants_to_join(incoming, mail.envelope, intake):
        return Verdict("for you", WANTS_TO_JOIN)
    if is_players or has_loose_orders or _is_meant_for_us(mail, intake):
        return Verdict("for you", "no_sheet", {"attachments": attachments})
    return UNRELATED


def wants_to_join(incoming: Incoming, envelope: Envelope, intake: Intake) -> bool:
    """Whether a stranger asks for a team in his own words."""
    roster = intake.roster
    is_known = roster.team_at(incoming.sender) or roster.is_former(incoming.sender)
    if is_known or not incoming.sender or envelope.is_from_list_or_robot:
        return False
    return mail_words.asks_to_join(incoming, envelope, intake.state)


def _may_hide_a_sheet(mail: FetchedMail, intake: Intake) -> bool:
    """Whether a player may have sent a photo of his move, or anybody a team's in a document."""
    incoming = mail.arrival.incoming
    if team := intake.roster.playing_team_at(incoming.sender):
        has_sheet = intake.journal_state.sheets_of(intake.state.open_round, team).submissions
        return bool(incoming.mail and incoming.mail.unread_attachments and not has_sheet)
    has_unread_part = mail_words.has_document(incoming) or any(orders_passed_over(incoming))
    return has_unread_part and bool(
        mail_words.teams_spoken_of(incoming, mail.envelope, intake.state)
    )


def _is_meant_for_us(mail: FetchedMail, intake: Intake) -> bool:
    incoming = mail.arrival.incoming
    if intake.roster.is_former(incoming.sender):
        return True
    if mail_words.is_about_the_game(incoming, mail.envelope, intake.state):
        return True
    if not mail_words.has_document(incoming):
        return False
    return not mail_words.excerpt(incoming) or mail_words.is_called_a_move(incoming, mail.envelope)


def _doubts(mail: FetchedMail, intake: Intake) -> Iterator[Verdict]:
    """The reasons to leave sheets to the game master, though they could count as they are."""
    incoming = mail.arrival.incoming
    roster = intake.roster
    names_no_round = any(sheet.round is None for sheet in incoming.sheets)
    is_from_earlier_round = names_no_round and mail.written_in != intake.state.open_round
    if is_from_earlier_round or _was_written_before_rebuild(mail):
        yield Verdict("held", "old_date", {"date": f"{written_at(incoming):%Y-%m-%d}"})
    newcomers = [team for team in incoming.teams if not roster.has(team)]
    most = MOST_NEWCOMERS if intake.state.teams else MOST_FOUNDERS
    if newcomers and len(roster.joining()) + len(newcomers) > most:
        yield Verdict("held", "many_newcomers", {"limit": most})
    senders_team = roster.playing_team_at(incoming.sender)
    for team in incoming.teams:
        player = roster.player(team)
        is_elsewhere = identity.is_from_elsewhere(incoming, player, is_newcomer=team in newcomers)
        if team in newcomers and is_elsewhere:
            yield Verdict("held", "joins_from_elsewhere", {"team": team})
        elif team in newcomers and near_miss(team, [senders_team]):
            yield Verdict("held", "typo_or_new", {"team": team, "meant": senders_team})
        elif is_elsewhere and not player.password:
            yield Verdict("held", "unknown_sender", {"team": roster.spelling(team)})


def _taken(mail: FetchedMail, intake: Intake) -> Verdict:
    """A taken mail has a reason only if the game master should hear of it."""
    incoming = mail.arrival.incoming
    roster = intake.roster
    for team in map(roster.spelling, incoming.teams):
        player = roster.player(team)
        if not roster.has(team):
            return Verdict("taken", "joins", {"team": team})
        address = identity.believed_particulars(incoming, player, is_newcomer=False).address
        if address and identity.is_other_mailbox(address, player.address):
            return Verdict("taken", "moved", {"team": team, "address": address})
        if identity.is_from_elsewhere(incoming, player, is_newcomer=False):
            return Verdict("taken", "by_password", {"team": team})
    return Verdict("taken", "through_list" if mail.envelope.is_from_list_or_robot else "")
