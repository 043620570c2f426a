"""The sheets of rounds that are played: reading them from the log, and correcting them."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from events.base import Event
from events.errors import PitbookError
from events.names import known_name, name_key
from events.turbo2000.master import MasterOrder
from events.turbo2000.orders import (
    EntryOrder,
    LineCompleted,
    LineInterpreted,
    Order,
    SheetReceived,
    SheetRedated,
    goes_with_entries,
)
from ledger.core.amendable import Correction
from ledger.core.game import RoundInputs
from ledger.core.history import History
from ledger.store.private import Player
from ledger.turbo2000.desk.inbox import Inbox
from ledger.turbo2000.desk.letters import Letter, read_letters
from ledger.turbo2000.desk.sheet_store import SheetStore, Sourced, TakenSheets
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
            sheet.team, "log" if sheet.order_sheet else "", signed=sheet.signed, late=sheet.late
        )
        for sheet in play.all(SheetReceived)
    }
    for redated in play.all(SheetRedated):
        played[redated.team].redated = redated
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
    letters: Sequence[Letter], play: Play, before: State, say: Wording
) -> list[TakenSheets]:
    """Takes sheets as the desk would have done while that round was open."""
    senders = [sheet.team for sheet in play.all(SheetReceived)]
    inbox = Inbox(before, SheetStore(None), {}, _ANY_TIME, also_known=senders).take(letters)
    problems = [letter.refusal.message(say) for letter in inbox.refused if letter.refusal]
    problems += [
        f"{taken.submission.files[0]}: this sheet is for round {taken.round}, not {play.round}."
        for taken in inbox.taken
        if taken.round != play.round
    ]
    if problems:
        raise PitbookError("\n".join(problems))
    return [taken.submission for taken in inbox.taken]


def later_rounds(history: History[State], correction: Correction) -> list[str]:
    """None if nothing is for the round that is named: then one of the two is probably mistyped."""
    played, first = list(history.in_force), correction.round
    sheets = (sheet for own in read_letters(correction.submissions) for sheet in own.sheets)
    named = {str(sheet.round or first) for sheet in sheets}
    if not (first in named or correction.without or correction.master or correction.dice):
        return []
    return [label for label in played[played.index(first) + 1 :] if label in named]


def _letters_for(label: str, history: History[State], correction: Correction) -> Iterator[Letter]:
    """The round that is named gets all that is for no later one, and so all that is amiss."""
    later = later_rounds(history, correction)

    def round_of(sheet: FilledSheet) -> str:
        return str(sheet.round) if str(sheet.round) in later else correction.round

    for letter in read_letters(correction.submissions):
        letter.sheets = [sheet for sheet in letter.sheets if round_of(sheet) == label]
        if letter.sheets or letter.refusal:
            yield letter


def corrected(
    history: History[State], play: Play, before: State, correction: Correction
) -> RoundInputs:
    say = history.wording()
    if play.round != correction.round:
        correction = correction._replace(without=(), master=None)
    played = sheets_played(play)
    senders = [own.team for own in played.values()]
    for typed in correction.without:
        played.pop(name_key(known_name(f"sheet in round {play.round} from", typed, senders)), None)
    submissions = taken_again(
        list(_letters_for(play.round, history, correction)), play, before, say
    )
    for submission in submissions:
        # A correction doesn't change when the sheet came.
        submission.late = (own := played.get(name_key(submission.team))) is not None and own.late
    waiting = waiting_sheets(submissions, Spellings(before), played.values())
    events: list[Event] = [event for own in waiting.values() for event in own.inputs(play.round)]
    players = [
        Player(own.team, play.round, own.player, own.address)
        for own in waiting.values()
        if own.address and own.team not in before.teams
    ]
    if correction.master is None:
        return RoundInputs([*events, *play.all(MasterOrder)], players)
    from ledger.turbo2000.setup.master_sheet import read_master_sheet

    orders = read_master_sheet(correction.master, before)
    return RoundInputs([*events, *orders.events], [*players, *orders.players])
