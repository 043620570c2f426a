"""The sheets of rounds that are played: correcting them, and comparing them with a player's."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import zip_longest

from msgspec.structs import replace

from events.base import Event
from events.codec import encode
from events.errors import PitbookError
from events.names import known_name, name_key
from events.turbo2000.master import MasterOrder
from events.turbo2000.orders import (
    EntryOrder,
    LineInterpreted,
    Order,
    SheetReceived,
    SheetRedated,
    UnreadableOrder,
    as_understood,
    goes_with_entries,
)
from ledger.core.amendable import Correction
from ledger.core.game import RoundInputs
from ledger.core.history import History
from ledger.files.text import mended
from ledger.mail.submission import Submissions
from ledger.store.private import Player
from ledger.turbo2000.desk.inbox import Inbox
from ledger.turbo2000.desk.letters import Letter, read_letters
from ledger.turbo2000.desk.sheet_store import SheetStore, Sourced, TakenSheets
from ledger.turbo2000.desk.waiting import WaitingSheets, driver_of, waiting_sheets
from ledger.turbo2000.rules.referee import DriverDirectory
from ledger.turbo2000.sheets.fields import Cutter
from ledger.turbo2000.sheets.finding import ENTRY_KEYS, ORDER_KEYS
from ledger.turbo2000.sheets.reading import FilledSheet, orders_in, read_entry
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.render import layout
from projections.turbo2000.reports.sheet_text import order_lines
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
    readings, sheet = play.all(LineInterpreted), ""
    for seq, order in play.numbered():
        if isinstance(order, Order):
            own, sheet = played[order.team], str(seq) if isinstance(order, EntryOrder) else sheet
            notes = _readings_of(order, readings)
            # The log has a team's order sheet first, and then its entries.
            is_entry = own.entries or goes_with_entries(order)
            (own.entries if is_entry else own.orders).append(Sourced("log", order, sheet, notes))
    return {name_key(team): own for team, own in played.items()}


def _readings_of(order: Order, readings: list[LineInterpreted]) -> tuple[LineInterpreted, ...]:
    """A line that was interpreted twice has both readings."""
    own = [reading for reading in readings if reading.team == order.team]
    lines = {reading.line for reading in own if reading.meant in order.text}
    return tuple(reading for reading in own if reading.line in lines)


def _taken(letters: Sequence[Letter], play: Play, before: State, say: Wording) -> list[TakenSheets]:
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


def corrected(
    history: History[State], play: Play, before: State, correction: Correction
) -> RoundInputs:
    say = history.wording()
    played = sheets_played(play)
    senders = [own.team for own in played.values()]
    for typed in correction.without:
        played.pop(name_key(known_name(f"sheet in round {play.round} from", typed, senders)), None)
    submissions = _taken(list(read_letters(correction.submissions)), play, before, say)
    for submission in submissions:
        # A correction doesn't change when the sheet came.
        submission.late = (own := played.get(name_key(submission.team))) is not None and own.late
    waiting = waiting_sheets(submissions, DriverDirectory(before.drivers), played.values())
    events: list[Event] = [event for own in waiting.values() for event in own.inputs(play.round)]
    players = [
        Player(own.team, play.round, own.player, own.address)
        for own in waiting.values()
        if own.address and own.team not in before.teams
    ]
    if correction.master is None:
        return RoundInputs([*events, *play.all(MasterOrder)], players)
    from ledger.turbo2000.setup.master_sheet import read_master_sheet

    orders = read_master_sheet(correction.master, play.round)
    return RoundInputs([*events, *orders.events], [*players, *orders.players])


def compare(history: History[State], submissions: Submissions, say: Wording) -> Report:
    """Each file by itself. A sheet that names no round is taken for the last."""
    findings: list[tuple[bool, str]] = []
    for letter in read_letters(submissions):
        if letter.refusal:
            raise PitbookError(letter.refusal.message(say))
        by_round: dict[str, list[FilledSheet]] = {}
        for sheet in letter.sheets:
            by_round.setdefault(str(sheet.round or history.last.round), []).append(sheet)
        for label, sheets in by_round.items():
            findings += _compare_round(history, label, Letter(letter.source, sheets), say)
    data = [{"same": same, "text": text} for same, text in findings]
    lines = layout.sentences((text for _, text in findings), "")
    return Report("\n".join(lines), data, all(same for same, _ in findings))


def _compare_round(
    history: History[State], label: str, letter: Letter, say: Wording
) -> Iterator[tuple[bool, str]]:
    ref = history.ref(label)
    before, editions = history.state_after(ref.after), history.editions(label)
    plays = [history.play(edition) for edition in editions]
    submissions = _taken([letter], plays[-1], before, say)
    for own in waiting_sheets(submissions, DriverDirectory(before.drivers)).values():
        for reading in plays[-1].all(LineInterpreted):
            if reading.team == own.team and _reads_as(own, reading):
                yield True, in_words(reading, say)
        who = {"file": letter.source, "team": own.team, "round": label}
        *earlier, now = (list(_differences(own, play, say)) for play in plays)
        yield not now, say("audit.sheet.different" if now else "audit.sheet.same", **who)
        yield from ((False, text) for text in now)
        if now and [] in earlier:
            yield False, say("audit.sheet.earlier_edition", edition=earlier.index([]) + 1)
        logged = sheets_played(plays[-1]).get(name_key(own.team))
        if not now and logged and len(_meaningful(logged.lines)) > len(_meaningful(own.lines)):
            yield True, say("audit.sheet.more", team=own.team)


def _reads_as(own: WaitingSheets, reading: LineInterpreted) -> bool:
    """Applies a logged interpretation, if the player's sheet has the line that it quotes."""
    for sheet, typed in own.typed.items():
        for line, text in typed:
            if text == reading.typed:
                own.interpret(sheet, replace(reading, line=line))
                return True
    return False


def _meaningful(lines: list[Sourced]) -> list[Order]:
    """A line that was not understood at all has neither a text in the log nor any effect."""
    return [line.order for line in lines if line.order.text]


def _differences(own: WaitingSheets, play: Play, say: Wording) -> Iterator[str]:
    logged = sheets_played(play).get(name_key(own.team))
    if logged is None:
        yield say("audit.sheet.none", commit=play.commit, team=own.team)
        return
    sent, played = _meaningful(own.lines), _played_for(own, logged)
    seqs = {id(event): seq for seq, event in play.numbered()}
    only_sent, only_played = _lacking(sent, played), _lacking(played, sent)
    if not only_sent and not only_played:
        only_sent, only_played = _first_moved(sent, played)
    if not only_sent and not only_played:
        for typed, order in _misquoted(sent, played):
            texts = {"expected": _quoted([typed], say), "found": _quoted([order.text], say)}
            yield say("audit.sheet.line", commit=play.commit, seq=seqs[id(order)], **texts)
    sheet = next(s for s in play.all(SheetReceived) if name_key(s.team) == name_key(own.team))
    for expected, found in zip_longest(only_sent, only_played):
        sent_lines, played_lines = _written(expected), _written(found)
        yield say(
            "audit.sheet.line",
            commit=play.commit,
            seq=seqs[id(found or sheet)],
            expected=_quoted([line for line in sent_lines if line not in played_lines], say),
            found=_quoted([line for line in played_lines if line not in sent_lines], say),
        )


def _played_for(own: WaitingSheets, logged: WaitingSheets) -> list[Order]:
    """What the log has in the place of these sheets."""
    entered = {name_key(driver_of(line)) for line in own.entries}
    whole = own.order_sheet and own.entries
    entries = [line for line in logged.entries if whole or name_key(driver_of(line)) in entered]
    return _meaningful([*(logged.orders if own.order_sheet else ()), *entries])


def _first_moved(sent: list[Order], played: list[Order]) -> tuple[list[Order], list[Order]]:
    pairs = zip(sent, played, strict=True)
    return next((([a], [b]) for a, b in pairs if _gist(a) != _gist(b)), ([], []))


def _misquoted(sent: list[Order], played: list[Order]) -> Iterator[tuple[str, Order]]:
    for expected, found in zip(sent, played, strict=True):
        if expected.text != found.text and not _reads_back(found):
            yield expected.text, found


def _reads_back(order: Order) -> bool:
    """Whether the logged text says what the logged order does. No hash covers the text."""
    fields = [field for line in order.text.split("\n") for field in Cutter().cut(0, line)]
    orders = read_entry([field for field in fields if field.key in ENTRY_KEYS], 0)
    orders += [o for f in fields if f.key in (*ORDER_KEYS, "training") for o in orders_in(f)]
    return isinstance(order, UnreadableOrder) or _gist(order) in map(_gist, orders)


def _gist(order: Order) -> str:
    # A log can hold garbled letters, which are mended in the sheet that is held against it.
    return mended(encode([as_understood(order)]).decode()).casefold()


def _lacking(orders: list[Order], others: list[Order]) -> list[Order]:
    unmatched, lacking = [_gist(order) for order in others], []
    for order in orders:
        if _gist(order) in unmatched:
            unmatched.remove(_gist(order))
        else:
            lacking.append(order)
    return lacking


def _written(order: Order | None) -> list[str]:
    return [] if order is None else order_lines(order) or [order.text]


def _quoted(lines: list[str], say: Wording) -> str:
    return '"' + " | ".join(lines).replace("\n", " | ") + '"' if lines else say("audit.nothing")
