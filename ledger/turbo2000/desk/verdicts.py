"""What becomes of a mail when nobody is there to ask. Nothing here reads a file or the clock."""

from typing import NamedTuple

from events.common import START
from events.names import near_miss
from events.turbo2000.terms import split_round
from ledger.journal.inbox import WANTS_TO_JOIN, MailStored, Status
from ledger.journal.players import Player
from ledger.mail.envelope import Addressee, Envelope
from ledger.mail.headers import Unwritten
from ledger.turbo2000.desk import identity, mail_words
from ledger.turbo2000.desk.arrival import CLOCKS_DIFFER_BY, Arrival
from ledger.turbo2000.desk.incoming import Incoming, orders_passed_over
from ledger.turbo2000.desk.intake import Intake
from ledger.turbo2000.desk.repetition import quotes_only_what_stands, repeats_what_stands

# So many teams can join in one round without the game master: a new campaign, and a running one.
MOST_FOUNDERS = 30
MOST_NEWCOMERS = 10

# Another copy of the campaign has read a mail that changes a team's address.
MOVED_ELSEWHERE = "moved_elsewhere"


class Verdict(NamedTuple):
    """A mail's status, and why it has it.

    `reason` is a key of the wording: of `refusal` for a refused mail, and else of `desk.inbox`.
    """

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
    """Decides a fetched mail's status. "taken" means that `intake` may go on to accept it."""
    incoming = mail.arrival.incoming
    if mail.stored.is_old and not _has_coming_sheet(mail, intake):
        return _judge_old(mail, intake)
    if _was_written_before_rebuild(mail) and not _may_be_for_coming_round(incoming, intake):
        return OLD
    if why := why_unwritten(mail, intake):
        return _judge_unwritten(mail, why, intake)
    if incoming.unwritten:
        # Its text is only one of our own letters. If a player has sent that back, he had a reason.
        is_from_player = intake.roster.team_at(incoming.sender)
        return Verdict("for you", "no_sheet") if is_from_player else Verdict("ignored", "ours")
    if not incoming.sheets:
        return _judge_without_sheets(mail, intake)
    if mail.addressee == "no tag":
        return Verdict("held", "no_tag")
    intake.mark_refusals([mail.arrival])
    if incoming.refusal:
        return refusal_verdict(incoming)
    if held := _reason_to_hold(mail, intake):
        return held
    return _taken_verdict(mail, intake)


def refusal_verdict(incoming: Incoming) -> Verdict:
    """Returns the verdict on a mail that has a refusal."""
    refusal = incoming.refusal
    if refusal is None:
        raise ValueError("This mail has no refusal.")
    return Verdict("refused", refusal.reason, refusal.details)


def _has_coming_sheet(mail: FetchedMail, intake: Intake) -> bool:
    """Tells whether an old mail has a sheet for a round that is still to be played."""
    state = intake.state
    rounds = [sheet.round for sheet in mail.arrival.incoming.sheets]
    # An old sheet that names no round can only be for the campaign's first.
    if None in rounds and state.last_round == START:
        return True
    return any(named >= split_round(state.open_round) for named in rounds if named)


def _judge_old(mail: FetchedMail, intake: Intake) -> Verdict:
    """Judges a mail that came before this copy of the campaign read the mailbox.

    It is ignored, unless it changes a player's address, and another copy may have taken it without
    this copy knowing. Then the game master must say which address is right.
    """
    incoming = mail.arrival.incoming
    post = intake.journal_state.post
    arrived = mail.stored.arrived
    if not post.began or not post.played_elsewhere_at:
        return OLD
    was_read_elsewhere = post.began.since <= arrived < post.played_elsewhere_at
    if not was_read_elsewhere:
        return OLD
    for typed_team in incoming.teams:
        team = intake.roster.spelling(typed_team)
        if not intake.roster.plays(team):
            continue
        player = intake.roster.player(team)
        address = _new_mailbox(incoming, player)
        if not address:
            continue
        address_then = intake.journal_state.players.address_at(team, arrived)
        is_unchanged_since = address_then == player.address
        if is_unchanged_since:
            details: dict[str, int | str] = {
                "team": team,
                "address": address,
                "before": player.address,
            }
            return Verdict("for you", MOVED_ELSEWHERE, details)
    return OLD


def _new_mailbox(incoming: Incoming, player: Player) -> str:
    """Returns the address to which a mail moves a player's letters, or "" if it does not."""
    address = identity.believed_particulars(incoming, player, is_newcomer=False).address
    return address if address and identity.is_other_mailbox(address, player.address) else ""


def _may_be_for_coming_round(incoming: Incoming, intake: Intake) -> bool:
    open_round = split_round(intake.state.open_round)
    return any(sheet.round is None or sheet.round >= open_round for sheet in incoming.sheets)


def _was_written_before_rebuild(mail: FetchedMail) -> bool:
    """Tells whether a mail only looks new because the server has rebuilt its mailbox.

    That gives each mail a new time of arrival. This one's headers date it before that time, and
    before the time up to which the mailbox had been read.
    """
    written = mail.arrival.incoming.time_in_headers
    if not (written and mail.stored.read_until):
        return False
    return written + CLOCKS_DIFFER_BY < min(mail.stored.read_until, mail.stored.arrived)


def bounced_teams(incoming: Incoming, intake: Intake) -> list[tuple[str, str]]:
    """Returns each team and address of which a bounce says that it could not be reached."""
    failed_addresses = incoming.mail.failed_addresses if incoming.mail else []
    bounced = []
    for address in failed_addresses:
        team = intake.roster.team_at(address)
        if team and address != incoming.sender:
            bounced.append((team, address))
    return bounced


def why_unwritten(mail: FetchedMail, intake: Intake) -> Unwritten | None:
    """Returns why a mail should not count as a player's, such as "bounce" or "deleted", or None.

    Only its headers and its mailbox's marks are looked at.
    """
    incoming = mail.arrival.incoming
    if mail.stored.is_deleted:
        return "deleted"
    if not incoming.mail or intake.is_from_player_called_postmaster(incoming):
        return None
    return incoming.mail.unwritten


def _judge_unwritten(mail: FetchedMail, why: Unwritten, intake: Intake) -> Verdict:
    """Judges a bounce, an automatic or deleted mail, or one of our own letters.

    If a letter to a player has bounced, the game master is told. A mail with new orders is held for
    him. Any other is ignored.
    """
    incoming = mail.arrival.incoming
    if why == "bounce":
        if bounce := bounce_verdict(incoming, intake):
            return bounce
        why = "automatic"
    is_our_letter = why == "ours" and mail.is_from_us
    if is_filled_in(incoming) and not is_our_letter and not repeats_what_stands(incoming, intake):
        return Verdict("held", f"sheet_{why}")
    return Verdict("ignored", why)


def bounce_verdict(incoming: Incoming, intake: Intake) -> Verdict | None:
    """Returns the verdict on a letter to a team that has come back. None for any other mail."""
    bounced = bounced_teams(incoming, intake)
    if not bounced:
        return None
    team, address = bounced[0]
    return Verdict("for you", "bounce", {"team": team, "address": address})


def is_filled_in(incoming: Incoming) -> bool:
    """Tells whether a mail has orders or asks to join, and is not just a blank form.

    So does a mail that was refused for any reason other than having no sheet.
    """
    for sheet in incoming.sheets:
        asks_to_join = "player" in sheet.personal or "address" in sheet.personal
        if sheet.orders or sheet.entries or asks_to_join:
            return True
    return incoming.refusal is not None and incoming.refusal.reason != "no_sheet"


def _judge_without_sheets(mail: FetchedMail, intake: Intake) -> Verdict:
    """Judges a mail in which no sheet could be read."""
    incoming = mail.arrival.incoming
    refusal = refusal_verdict(incoming)
    is_from_player = bool(intake.roster.team_at(mail.envelope.sender))
    if not incoming.mail:
        # It is too large or too broken to say what it is.
        if is_from_player:
            return refusal
        is_bulk = mail.envelope.is_from_list_or_robot
        return UNRELATED if is_bulk else Verdict("for you", "unreadable")
    is_only_quote = refusal.reason in ("only_quoted", "below_quote")
    if is_from_player and is_only_quote and quotes_only_what_stands(incoming, intake):
        return Verdict("for you", "no_sheet")
    if refusal.reason != "no_sheet":
        return refusal
    return _judge_words(mail, intake, is_from_player=is_from_player)


def _judge_words(mail: FetchedMail, intake: Intake, *, is_from_player: bool) -> Verdict:
    """Judges a readable mail with no trace of a sheet, by its words and its attachments."""
    incoming = mail.arrival.incoming
    is_bulk = mail.envelope.is_from_list_or_robot
    if mail_words.is_sealed(incoming):
        return Verdict("held", "sealed")
    has_loose_orders = any(orders_passed_over(incoming))
    has_own_document = mail_words.has_document(incoming) and not is_bulk
    if is_from_player and (has_loose_orders or has_own_document):
        return refusal_verdict(incoming)
    if is_bulk:
        return UNRELATED
    attachments = ", ".join(incoming.unread_attachments)
    if _may_hide_a_sheet(mail, intake):
        return Verdict("held", "unread_sheet", {"attachments": attachments})
    if not has_loose_orders and wants_to_join(incoming, mail.envelope, intake):
        return Verdict("for you", WANTS_TO_JOIN)
    if is_from_player or has_loose_orders or _is_meant_for_us(mail, intake):
        return Verdict("for you", "no_sheet", {"attachments": attachments})
    return UNRELATED


def wants_to_join(incoming: Incoming, envelope: Envelope, intake: Intake) -> bool:
    """Tells whether a stranger asks for a team in his own words."""
    roster = intake.roster
    is_known = roster.team_at(incoming.sender) or roster.is_former(incoming.sender)
    if is_known or not incoming.sender or envelope.is_from_list_or_robot:
        return False
    return mail_words.asks_to_join(incoming, envelope, intake.state)


def _may_hide_a_sheet(mail: FetchedMail, intake: Intake) -> bool:
    """Tells whether a mail may hold a move that cannot be read.

    From a player who has sent no sheet yet, any unread attachment may be a photo of one. From
    anybody else, the mail must have a document or stray orders, and must name a team.
    """
    incoming = mail.arrival.incoming
    if team := intake.roster.playing_team_at(incoming.sender):
        submissions = intake.journal_state.sheets_of(intake.state.open_round, team).submissions
        return bool(incoming.unread_attachments) and not submissions
    has_unread_part = mail_words.has_document(incoming) or any(orders_passed_over(incoming))
    if not has_unread_part:
        return False
    return bool(mail_words.teams_spoken_of(incoming, mail.envelope, intake.state))


def _is_meant_for_us(mail: FetchedMail, intake: Intake) -> bool:
    """Guesses whether a stranger's mail without a sheet is for the game master to read."""
    incoming = mail.arrival.incoming
    if intake.roster.is_former(incoming.sender):
        return True
    if mail_words.is_about_the_game(incoming, mail.envelope, intake.state):
        return True
    if not mail_words.has_document(incoming):
        return False
    is_only_document = not mail_words.excerpt(incoming)
    return is_only_document or mail_words.is_called_a_move(incoming, mail.envelope)


def _reason_to_hold(mail: FetchedMail, intake: Intake) -> Verdict | None:
    """Returns the verdict "held" if the game master must decide on a mail's valid sheets.

    He must if the mail may be old, if too many teams are joining, or if its sender or its team is
    in doubt. Otherwise it returns None.
    """
    incoming = mail.arrival.incoming
    roster = intake.roster
    names_no_round = any(sheet.round is None for sheet in incoming.sheets)
    is_from_earlier_round = names_no_round and mail.written_in != intake.state.open_round
    if is_from_earlier_round or _was_written_before_rebuild(mail):
        return Verdict("held", "old_date", {"date": f"{incoming.time_in_headers:%Y-%m-%d}"})
    newcomers = [team for team in incoming.teams if not roster.has(team)]
    limit = MOST_NEWCOMERS if intake.state.teams else MOST_FOUNDERS
    if newcomers and len(roster.joining()) + len(newcomers) > limit:
        return Verdict("held", "many_newcomers", {"limit": limit})
    senders_team = roster.playing_team_at(incoming.sender)
    for team in incoming.teams:
        player = roster.player(team)
        is_newcomer = team in newcomers
        is_elsewhere = identity.is_from_elsewhere(incoming, player, is_newcomer=is_newcomer)
        if is_newcomer and is_elsewhere:
            return Verdict("held", "joins_from_elsewhere", {"team": team})
        if is_newcomer and near_miss(team, [senders_team]):
            return Verdict("held", "typo_or_new", {"team": team, "meant": senders_team})
        if is_elsewhere and not player.password:
            return Verdict("held", "unknown_sender", {"team": roster.spelling(team)})
    return None


def _taken_verdict(mail: FetchedMail, intake: Intake) -> Verdict:
    """Returns the verdict "taken". It has a reason only if the game master should hear of it."""
    incoming = mail.arrival.incoming
    roster = intake.roster
    for typed_team in incoming.teams:
        team = roster.spelling(typed_team)
        if not roster.has(team):
            return Verdict("taken", "joins", {"team": team})
        player = roster.player(team)
        if address := _new_mailbox(incoming, player):
            return Verdict("taken", "moved", {"team": team, "address": address})
        if identity.is_from_elsewhere(incoming, player, is_newcomer=False):
            return Verdict("taken", "by_password", {"team": team})
    return Verdict("taken", "through_list" if mail.envelope.is_from_list_or_robot else "")
