"""The sheets of rounds that are played: reading them from the log, and correcting them."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from events.base import Event
from events.errors import PitbookError
from events.names import known_name, name_key
from events.turbo2000.master import BeaconSourceNamed, ContactNamed, DeadlineSet, MasterOrder
from events.turbo2000.orders import (
    EntryOrder,
    LineCompleted,
    LineInterpreted,
    Order,
    SheetEntered,
    SheetReceived,
    SheetRedated,
    goes_with_entries,
)
from ledger.core import drand
from ledger.core.amendable import Correction
from ledger.core.game import RoundInputs
from ledger.core.history import History
from ledger.core.mail_game import Upcoming
from ledger.files.faults import RefusalError
from ledger.journal.players import NamedPlayer
from ledger.turbo2000.desk.incoming import Incoming, read_incoming
from ledger.turbo2000.desk.intake import Intake, Redating, typed_round
from ledger.turbo2000.desk.records import Sourced, TakenSheets
from ledger.turbo2000.desk.state import DeskState
from ledger.turbo2000.desk.waiting import WaitingSheets, waiting_sheets
from ledger.turbo2000.sheets.completion import Spellings
from ledger.turbo2000.sheets.reading import FilledSheet
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.turbo2000.state import State

# A past sheet is late if the log says so, whenever it is handed in again.
_ANY_TIME = datetime(2000, 1, 1, tzinfo=UTC)


def sheets_played(play: Play) -> dict[str, WaitingSheets]:
    played = {
        sheet.team: WaitingSheets(
            sheet.team,
            "log" if sheet.order_sheet else "",
            signed=sheet.signed,
            late=sheet.late,
            with_addendum=sheet.with_addendum,
        )
        for sheet in play.all(SheetReceived)
    }
    for redated in play.all(SheetRedated):
        played[redated.team].redated = redated
    for entered in play.all(SheetEntered):
        played[entered.team].entered.append(entered)
    readings, sheet = readings_in(play), ""
    for seq, order in play.numbered():
        if isinstance(order, Order):
            own, sheet = played[order.team], str(seq) if isinstance(order, EntryOrder) else sheet
            notes = _readings_of(order, readings)
            # The log has a team's order sheet first, and then its entries.
            is_entry = own.entries or goes_with_entries(order)
            (own.entries if is_entry else own.orders).append(Sourced("log", order, sheet, notes))
    return {name_key(team): own for team, own in played.items()}


def readings_in(play: Play) -> list[LineInterpreted | LineCompleted]:
    return [event for event in play.events if isinstance(event, LineInterpreted | LineCompleted)]


def _readings_of(
    order: Order, readings: list[LineInterpreted | LineCompleted]
) -> tuple[LineInterpreted | LineCompleted, ...]:
    """A line that was interpreted twice has both readings."""
    own = [reading for reading in readings if reading.team == order.team]
    lines = {reading.line for reading in own if reading.meant in order.text}
    return tuple(reading for reading in own if reading.line in lines)


def taken_again(
    given: Sequence[Incoming],
    play: Play,
    before: State,
    say: Wording,
    redating: Redating | None = None,
) -> list[TakenSheets]:
    """Takes sheets as the desk would have done while that round was open."""
    senders = [sheet.team for sheet in play.all(SheetReceived)]
    intake = Intake(before, DeskState(), _ANY_TIME, redating=redating).take(given, senders)
    submissions = [taken.submission for taken in intake.taken]
    problems = [_not_for(play.round, refusal).message(say) for refusal in intake.refusals]
    problems += [
        RefusalError(taken.files[0], "other_round", named=taken.round, round=play.round).message(
            say
        )
        for taken in submissions
        if taken.round != play.round
    ]
    if problems:
        error = PitbookError("\n".join(problems))
        is_misdated = len(problems) > len(intake.refusals) or any(
            "open" in refusal.details for refusal in intake.refusals
        )
        raise error.remedied_by("as_round", round=play.round) if is_misdated else error
    return submissions


def _not_for(label: str, refusal: RefusalError) -> RefusalError:
    """The desk would call that round the open one, which it was long ago."""
    if "open" not in refusal.details:
        return refusal
    if refusal.reason == "bad_round":
        return RefusalError(refusal.source, "bad_round", refusal.line, text=refusal.details["text"])
    named = refusal.details["round"]
    return RefusalError(refusal.source, "other_round", refusal.line, named=named, round=label)


def later_rounds(history: History[State], correction: Correction) -> list[str]:
    """The later rounds that the sheets are for.

    If nothing is for the round that is named, there are none: one of the two is probably mistyped.
    """
    played = list(history.in_force)
    first = correction.round
    if correction.as_round:
        if str(typed_round(correction.as_round)) != first:
            raise PitbookError(
                f"This amends round {first}, so it can take sheets only for that round."
            )
        return []
    sheets = (sheet for item in read_incoming(correction.submissions) for sheet in item.sheets)
    named = {str(sheet.round or first) for sheet in sheets}
    if not (first in named or correction.without or correction.master or correction.dice):
        return []
    return [label for label in played[played.index(first) + 1 :] if label in named]


def _given_for(label: str, history: History[State], correction: Correction) -> Iterator[Incoming]:
    """The round that is named gets all that is for no later one, and so all that is amiss."""
    later = later_rounds(history, correction)

    def round_of(sheet: FilledSheet) -> str:
        return str(sheet.round) if str(sheet.round) in later else correction.round

    for incoming in read_incoming(correction.submissions):
        incoming.sheets = [sheet for sheet in incoming.sheets if round_of(sheet) == label]
        if incoming.sheets or incoming.refusal:
            yield incoming


def corrected(
    history: History[State], play: Play, before: State, correction: Correction
) -> RoundInputs:
    if play.round != correction.round:
        correction = correction._replace(without=(), master=None)
    played = sheets_played(play)
    senders = [sheets.team for sheets in played.values()]
    for typed in correction.without:
        played.pop(name_key(known_name(f"sheet in round {play.round} from", typed, senders)), None)
    redating = Redating(typed_round(play.round), correction.reason) if correction.as_round else None
    given = list(_given_for(play.round, history, correction))
    submissions = taken_again(given, play, before, history.wording(), redating)
    for submission in submissions:
        # A correction doesn't change when the sheet came.
        earlier = played.get(name_key(submission.team))
        submission.late = earlier is not None and earlier.late
    waiting = waiting_sheets(submissions, Spellings(before), played.values())
    events: list[Event] = [e for sheets in waiting.values() for e in sheets.inputs(play.round)]
    playing_now = history.state().teams
    players = [
        NamedPlayer(
            sheets.team,
            play.round,
            sheets.player,
            sheets.address,
            is_corrected=sheets.team in playing_now,
        )
        for sheets in waiting.values()
        if sheets.address and sheets.team not in before.teams
    ]
    mails = [submission.mail for submission in submissions if submission.mail]
    if correction.master is None:
        return RoundInputs([*events, *play.all(MasterOrder)], players, mails=mails)
    from ledger.turbo2000.setup.master_sheet import read_master_sheet

    orders = read_master_sheet(correction.master, before, _as_announced(play))
    return RoundInputs([*events, *orders.events], [*players, *orders.players], mails=mails)


def _as_announced(play: Play) -> Upcoming:
    """What stays unless the new sheet says otherwise, since `post` adds it to the sheet."""
    deadline = next((order.deadline for order in play.all(DeadlineSet)), "")
    source = next((order.source for order in play.all(BeaconSourceNamed)), "")
    contact = next((order.contact for order in play.all(ContactNamed)), "")
    return Upcoming(deadline, source if drand.is_named(source) else "", contact)
