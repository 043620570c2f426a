"""The sheets of rounds that are played: correcting them, and comparing them with a player's."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from events.base import Event
from events.codec import encode
from events.errors import PitbookError
from events.names import known_name, name_key
from events.turbo2000.master import MasterOrder
from events.turbo2000.orders import (
    EntryOrder,
    Order,
    SheetReceived,
    TrainingOrder,
    UnreadableOrder,
    as_understood,
)
from ledger.desk.counter import Counter
from ledger.desk.letters import Letter, read_letters
from ledger.desk.waiting import Sourced, Standing, driver_of, standing_sheets
from ledger.game import Correction, Paperwork
from ledger.history import History
from ledger.intake.faults import RefusalError
from ledger.rules.turbo2000.office import DriverDirectory
from ledger.store.private import Player
from projections.plays import Play
from projections.reports import layout
from projections.reports.report import Report
from projections.reports.turbo2000.sheet_text import order_lines
from projections.state.turbo2000 import State
from projections.wording import Wording


def _goes_with_entries(order: Order) -> bool:
    if isinstance(order, UnreadableOrder):
        return order.topic in ("entry", "points", "training")
    return isinstance(order, EntryOrder | TrainingOrder)


def sheets_played(play: Play) -> dict[str, Standing]:
    played = {
        name_key(sheet.team): Standing(
            sheet.team, "log" if sheet.order_sheet else "", signed=sheet.signed, late=sheet.late
        )
        for sheet in play.all(SheetReceived)
    }
    for order in play.all(Order):
        own = played[name_key(order.team)]
        # The log has a team's order sheet first, and then its entries.
        (own.entries if own.entries or _goes_with_entries(order) else own.orders).append(
            Sourced("log", order)
        )
    return played


def _taken(
    letters: Sequence[Letter | RefusalError], play: Play, before: State, say: Wording
) -> Counter:
    """Takes sheets as the desk would have done while that round was open."""
    before.deadline = ""
    counter = Counter(before, lambda _: [], also_known=[s.team for s in play.all(SheetReceived)])
    counter.take(letters)
    problems = [refusal.message(say) for refusal in counter.refusals]
    problems += [
        f"{taken.submission.files[0]}: this sheet is for round {taken.round}, not {play.round}."
        for taken in counter.taken
        if taken.round != play.round
    ]
    if problems:
        raise PitbookError("\n".join(problems))
    return counter


def corrected(play: Play, before: State, correction: Correction, say: Wording) -> Paperwork:
    played = sheets_played(play)
    senders = [own.team for own in played.values()]
    for typed in correction.without:
        played.pop(name_key(known_name(f"sheet in round {play.round} from", typed, senders)), None)
    counter = _taken(list(read_letters(correction.paths)), play, before, say)
    submissions = [taken.submission for taken in counter.taken]
    for submission in submissions:
        # A correction doesn't change when the sheet came.
        submission.late = (own := played.get(name_key(submission.team))) is not None and own.late
    standing = standing_sheets(submissions, DriverDirectory(before.drivers), played.values())
    events: list[Event] = [event for own in standing.values() for event in own.inputs(play.round)]
    players = [
        Player(own.team, play.round, own.player, own.address)
        for own in standing.values()
        if own.address and own.team not in before.teams
    ]
    if correction.master is None:
        return Paperwork([*events, *play.all(MasterOrder)], players)
    from ledger.intake.turbo2000.master_sheet import read_master_sheet

    orders = read_master_sheet(correction.master, play.round)
    return Paperwork([*events, *orders.events], [*players, *orders.players])


def compare(history: History, paths: Sequence[Path], say: Wording) -> Report:
    """Each file by itself. A sheet that names no round is taken for the last."""
    findings: list[tuple[bool, str]] = []
    for letter in read_letters(paths):
        if isinstance(letter, RefusalError):
            raise PitbookError(letter.message(say))
        for label in dict.fromkeys(
            str(sheet.round or history.last.round) for sheet in letter.sheets
        ):
            own = [s for s in letter.sheets if str(s.round or history.last.round) == label]
            findings += _compare_round(history, label, Letter(letter.source, own, []), say)
    data = [{"same": same, "text": text} for same, text in findings]
    lines = layout.sentences((text for _, text in findings), "")
    return Report("\n".join(lines), data, all(same for same, _ in findings))


def _compare_round(
    history: History, label: str, letter: Letter, say: Wording
) -> Iterator[tuple[bool, str]]:
    entry = history.entry(label)
    before, editions = history.state_after(entry.after), history.editions(label)
    plays = [history.play(edition) for edition in editions]
    submissions = [taken.submission for taken in _taken([letter], plays[-1], before, say).taken]
    for own in standing_sheets(submissions, DriverDirectory(before.drivers)).values():
        who = {"file": letter.source, "team": own.team, "round": label}
        *earlier, now = (list(_differences(own, play, say)) for play in plays)
        yield not now, say("audit.sheet.different" if now else "audit.sheet.same", **who)
        yield from ((False, text) for text in now)
        if now and [] in earlier:
            yield False, say("audit.sheet.earlier_edition", edition=earlier.index([]) + 1)
        logged = sheets_played(plays[-1]).get(name_key(own.team))
        if not now and logged and len(_meaningful(logged.lines)) > len(_meaningful(own.lines)):
            yield True, say("audit.sheet.more", team=own.team)


def _meaningful(lines: list[Sourced]) -> list[Order]:
    """A line that was not understood at all has neither a text in the log nor any effect."""
    return [line.order for line in lines if line.order.text]


def _differences(own: Standing, play: Play, say: Wording) -> Iterator[str]:
    logged = sheets_played(play).get(name_key(own.team))
    if logged is None:
        yield say("audit.sheet.none", commit=play.commit, team=own.team)
        return
    entered = {name_key(driver_of(line)) for line in own.entries}
    whole = own.order_sheet and own.entries
    entries = [line for line in logged.entries if whole or name_key(driver_of(line)) in entered]
    played = _meaningful([*(logged.orders if own.order_sheet else ()), *entries])
    seqs = {id(event): seq for seq, event in play.numbered()}
    sent = _meaningful(own.lines)
    only_sent, only_played = _lacking(sent, played), _lacking(played, sent)
    if not only_sent and not only_played:
        moved = [(a, b) for a, b in zip(sent, played, strict=True) if _gist(a) != _gist(b)]
        only_sent, only_played = [a for a, _ in moved[:1]], [b for _, b in moved[:1]]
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


def _gist(order: Order) -> str:
    return encode([as_understood(order)]).decode().casefold()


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
    return '"' + " | ".join(lines) + '"' if lines else say("audit.nothing")
