"""The sheets of rounds that are played: reading them from the log, and correcting them."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from events.base import Event
from events.names import name_key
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
from ledger.files.faults import FaultyFileError, RefusalError
from ledger.files.given import GivenFile
from ledger.journal.players import NamedPlayer
from ledger.mail.submission import Submission
from ledger.turbo2000.desk.edited_sheets import as_edited, sheet_text
from ledger.turbo2000.desk.incoming import Incoming, read_incoming
from ledger.turbo2000.desk.intake import Intake, Redating, typed_round
from ledger.turbo2000.desk.journal_state import TurboJournalState
from ledger.turbo2000.desk.records import SourcedOrder, TakenSheets
from ledger.turbo2000.desk.waiting import WaitingSheets, waiting_sheets
from ledger.turbo2000.sheets.completion import Spellings
from ledger.turbo2000.sheets.reading import FilledSheet
from projections.core.known_names import known_name
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.core.wording.errors import error_for
from projections.turbo2000.state import State

# The intake needs a time. Any will do, since only the log says whether a past sheet was late.
_ANY_TIME = datetime(2000, 1, 1, tzinfo=UTC)


def sheets_played(play: Play) -> dict[str, WaitingSheets]:
    """Rebuilds from the log the sheets that a round was played with, by the key of each team."""
    by_team = {
        received.team: WaitingSheets(
            received.team,
            order_sheet="log" if received.order_sheet else "",
            signed=received.signed,
            late=received.late,
            with_addendum=received.with_addendum,
        )
        for received in play.all(SheetReceived)
    }
    for redated in play.all(SheetRedated):
        by_team[redated.team].redated = redated
    for entered in play.all(SheetEntered):
        by_team[entered.team].entered.append(entered)
    readings = readings_in(play)
    # The log does not say which sheet a line stood on, so each entry counts as a new one.
    sheet_key = ""
    for seq, order in play.numbered():
        if not isinstance(order, Order):
            continue
        if isinstance(order, EntryOrder):
            sheet_key = str(seq)
        line = SourcedOrder("log", order, sheet_key, _readings_of(order, readings))
        sheets = by_team[order.team]
        # The log has a team's order sheet first, and then its entries.
        if sheets.entries or goes_with_entries(order):
            sheets.entries.append(line)
        else:
            sheets.orders.append(line)
    return {name_key(team): sheets for team, sheets in by_team.items()}


def readings_in(play: Play) -> list[LineInterpreted | LineCompleted]:
    """Returns the events of a play that say that a line was read otherwise than it was typed."""
    return [event for event in play.events if isinstance(event, LineInterpreted | LineCompleted)]


def _readings_of(
    order: Order, readings: list[LineInterpreted | LineCompleted]
) -> tuple[LineInterpreted | LineCompleted, ...]:
    """Returns the corrections of typed lines that led to an order.

    A line that was corrected twice has both corrections.
    """
    teams_readings = [reading for reading in readings if reading.team == order.team]
    lines = {reading.line for reading in teams_readings if reading.meant in order.text}
    return tuple(reading for reading in teams_readings if reading.line in lines)


def taken_again(
    incomings: Sequence[Incoming],
    play: Play,
    before: State,
    say: Wording,
    redating: Redating | None = None,
) -> list[TakenSheets]:
    """Takes sheets as the desk would have done while the round of `play` was open.

    It returns the submissions, and stores nothing. It raises if any file is refused, or is for
    another round.
    """
    senders = [sheet.team for sheet in play.all(SheetReceived)]
    intake = Intake(before, TurboJournalState(), _ANY_TIME, redating=redating).take(
        incomings, senders
    )
    submissions = [taken.submission for taken in intake.taken]
    refusals = [_for_past_round(refusal, play.round) for refusal in intake.refusals]
    refusals += [
        RefusalError(submission.files[0], "other_round", named=submission.round, round=play.round)
        for submission in submissions
        if submission.round != play.round
    ]
    if not refusals:
        return submissions
    error = FaultyFileError([refusal.fault(say) for refusal in refusals], say)
    if any(refusal.reason in ("other_round", "bad_round") for refusal in refusals):
        raise error.remedied_by("as_round", round=play.round)
    raise error


def _for_past_round(refusal: RefusalError, label: str) -> RefusalError:
    """Returns a refusal as it should read in an amendment of round `label`.

    The usual refusals of a sheet's round would call `label` the open round, which it is not.
    """
    source = refusal.source
    details = refusal.details
    if refusal.reason == "bad_round":
        return RefusalError(source, "bad_round", refusal.line, text=details["text"])
    if refusal.reason in ("past_round", "no_such_round"):
        return RefusalError(
            source, "other_round", refusal.line, named=details["round"], round=label
        )
    return refusal


def later_rounds(history: History[State], correction: Correction) -> list[str]:
    """Returns the played rounds after the amended one that the correction has sheets for.

    If the correction changes nothing in the amended round itself, it returns none, since a round
    was probably mistyped. It raises if the sheets are to be redated to another round.
    """
    amended = correction.round
    if correction.as_round:
        if str(typed_round(correction.as_round)) != amended:
            raise error_for("amend.other_round", round=amended)
        return []
    named_rounds: set[str] = set()
    for incoming in read_incoming(correction.submissions):
        named_rounds.update(str(sheet.round or amended) for sheet in incoming.sheets)
    has_other_changes = any(
        (correction.without, correction.master, correction.dice, correction.edited)
    )
    if amended not in named_rounds and not has_other_changes:
        return []
    played = list(history.in_force)
    return [label for label in played[played.index(amended) + 1 :] if label in named_rounds]


def _incoming_for(
    label: str, history: History[State], correction: Correction
) -> Iterator[Incoming]:
    """Yields the correction's files, each with only its sheets for round `label`.

    A sheet that names none of the later corrected rounds goes to the amended round. If its round is
    wrong, it is refused there.
    """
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
    """Returns the inputs with which a round is played again: the logged ones, as corrected."""
    if play.round != correction.round:
        # A later round is corrected only by the sheets that name it.
        correction = correction._replace(without=(), master=None, edited={})
    played = _sheets_played_without(correction.without, play)
    for team, text in correction.edited.items():
        _put_edited_sheets(played, GivenFile(team, text.encode()), play, before, history.wording())
    redating = Redating(typed_round(play.round), correction.reason) if correction.as_round else None
    incomings = list(_incoming_for(play.round, history, correction))
    submissions = taken_again(incomings, play, before, history.wording(), redating)
    for submission in submissions:
        # A correction doesn't change when the sheet came.
        earlier = played.get(name_key(submission.team))
        submission.late = earlier is not None and earlier.late
    waiting = list(waiting_sheets(submissions, Spellings(before), played.values()).values())
    events: list[Event] = []
    for sheets in waiting:
        events += sheets.inputs(play.round)
    players = _newcomers(waiting, play.round, before, history.state())
    mails = [submission.mail for submission in submissions if submission.mail]
    if correction.master is None:
        return RoundInputs([*events, *play.all(MasterOrder)], players, mails=mails)
    from ledger.turbo2000.setup.master_sheet import read_master_sheet

    orders = read_master_sheet(correction.master, before, _as_announced(play))
    return RoundInputs([*events, *orders.events], [*players, *orders.players], mails=mails)


def _put_edited_sheets(
    played: dict[str, WaitingSheets], file: GivenFile, play: Play, before: State, say: Wording
) -> None:
    """Replaces all of a team's sheets in `played` by those in a file that is named for the team."""
    senders = [sheets.team for sheets in played.values()]
    team = known_name("team", file.name, dict.fromkeys([*senders, *before.teams]))
    key = name_key(team)
    old = played.get(key, WaitingSheets(team))
    if file.data.split() == sheet_text(old, play.round).encode().split():
        return
    submissions = taken_again(list(read_incoming([Submission(file)])), play, before, say)
    for submission in submissions:
        if name_key(submission.team) != key:
            raise error_for("amend.edited_for_other_team", team=team, other=submission.team)
    played.pop(key, None)
    for edited in waiting_sheets(submissions, Spellings(before)).values():
        played[key] = as_edited(old, edited)


def _sheets_played_without(struck_teams: Iterable[str], play: Play) -> dict[str, WaitingSheets]:
    """Returns the sheets that a round was played with, except those of `struck_teams`.

    It raises if one of those teams sent no sheet.
    """
    played = sheets_played(play)
    senders = [sheets.team for sheets in played.values()]
    for typed in struck_teams:
        team = known_name("sender", typed, senders, round=play.round)
        played.pop(name_key(team), None)
    return played


def _newcomers(
    waiting: list[WaitingSheets], label: str, before: State, today: State
) -> list[NamedPlayer]:
    """Returns the players who join in round `label` with a corrected sheet.

    `before` is the state before that round, and `today` the campaign's latest state.
    """
    return [
        NamedPlayer(
            sheets.team,
            label,
            sheets.player,
            sheets.address,
            is_corrected=sheets.team in today.teams,
        )
        for sheets in waiting
        if sheets.address and sheets.team not in before.teams
    ]


def _as_announced(play: Play) -> Upcoming:
    """Returns the deadline, drand beacon and contact that a play announced for the next round.

    `post` may have added these to the game master's sheet. So they stay when he replaces that
    sheet, unless the new one gives others.
    """
    deadline = next((order.deadline for order in play.all(DeadlineSet)), "")
    source = next((order.source for order in play.all(BeaconSourceNamed)), "")
    contact = next((order.contact for order in play.all(ContactNamed)), "")
    return Upcoming(deadline, source if drand.is_named(source) else "", contact)
