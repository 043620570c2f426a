"""Holds the log to the sheets that a player has sent."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from events.codec import encode
from events.errors import PitbookError
from events.names import name_key
from events.turbo2000.orders import (
    LineCompleted,
    LineInterpreted,
    Order,
    SheetReceived,
    SheetRedated,
    as_understood,
)
from ledger.core.history import History
from ledger.files.text import mended
from ledger.mail.submission import Submissions
from ledger.turbo2000.desk.incoming import Incoming, read_incoming
from ledger.turbo2000.desk.past_sheets import readings_in, sheets_played, taken_again
from ledger.turbo2000.desk.records import Sourced
from ledger.turbo2000.desk.waiting import WaitingSheets, add_sheets, driver_of
from ledger.turbo2000.rules.referee import DriverDirectory
from ledger.turbo2000.sheets.reading import FilledSheet
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.render import layout
from projections.turbo2000.reports.sheet_text import order_lines
from projections.turbo2000.state import State

# Whether it is in order, and in words.
Finding = tuple[bool, str]


class _Sent(NamedTuple):
    file: str
    sheets: WaitingSheets


def compare(history: History[State], submissions: Submissions, say: Wording) -> Report:
    """A sheet that names no round is taken for the last."""
    by_round: dict[str, list[Incoming]] = {}
    redatings = {
        (name_key(own.team), own.written_for): play.round
        for play in history.plays()
        for own in play.all(SheetRedated)
    }
    for incoming in read_incoming(submissions):
        if incoming.refusal:
            error = PitbookError(incoming.refusal.message(say))
            raise error.remedied_by("sheet") if incoming.refusal.reason == "no_sheet" else error
        own: dict[str, list[FilledSheet]] = {}
        for sheet in incoming.sheets:
            label = str(sheet.round or history.last.round)
            redated = redatings.get((name_key(sheet.team), sheet.written_for))
            if redated and not (sheet.round and _is_sheet_of(history, label, incoming, say)):
                label, sheet.round, sheet.bad_round = redated, None, None
            own.setdefault(label, []).append(sheet)
        for label, sheets in own.items():
            by_round.setdefault(label, []).append(Incoming(incoming.source, sheets))
    findings = [
        finding
        for label, given in by_round.items()
        for finding in _RoundComparison(history, label, say).findings(given)
    ]
    if not findings:
        raise PitbookError("There is no player's sheet in these files.")
    data = [{"same": same, "text": text} for same, text in findings]
    lines = layout.sentences((text for _, text in findings), "")
    return Report("\n".join(lines), data, all(same for same, _ in findings))


def _is_sheet_of(history: History[State], label: str, incoming: Incoming, say: Wording) -> bool:
    """A sheet that was taken for another round can name one for which its team sent one too."""
    if label not in history.in_force:
        return False
    of_round = Incoming(
        incoming.source, [sheet for sheet in incoming.sheets if str(sheet.round) == label]
    )
    return all(same for same, _ in _RoundComparison(history, label, say).findings([of_round]))


class _RoundComparison:
    def __init__(self, history: History[State], label: str, say: Wording) -> None:
        self.before, self.say = history.state_before(history.ref(label)), say
        self.drivers = DriverDirectory(self.before.drivers)
        self.plays = [history.play(edition) for edition in history.editions(label)]

    def findings(self, given: list[Incoming]) -> Iterator[Finding]:
        """Each file must have been played, and all of a team's files must be all that was."""
        by_team: dict[str, list[_Sent]] = {}
        for incoming in given:
            taken = taken_again([incoming], self.plays[-1], self.before, self.say)
            for submission in taken:
                # As typed: the log says which lines were completed.
                add_sheets(own := WaitingSheets(submission.team), submission, self.drivers)
                by_team.setdefault(name_key(own.team), []).append(_Sent(incoming.source, own))
        for files in by_team.values():
            for sent in files:
                for reading in readings_in(self.plays[-1]):
                    if reading.team == sent.sheets.team and _reads_as(sent.sheets, reading):
                        yield True, in_words(reading, self.say)
            for sent in files:
                yield from self._verdict(sent, files)

    def _verdict(self, sent: _Sent, files: list[_Sent]) -> Iterator[Finding]:
        say, who = self.say, {"team": sent.sheets.team, "round": self.plays[-1].round}
        *earlier, now = (list(self._differences(sent, files, play)) for play in self.plays)
        key = "audit.sheet.different" if now else "audit.sheet.same"
        yield not now, say(key, file=sent.file, **who)
        yield from ((False, text) for text in now)
        if now and [] in earlier:
            yield False, say("audit.sheet.earlier_edition", edition=earlier.index([]) + 1)

    def _differences(self, sent: _Sent, files: list[_Sent], play: Play) -> Iterator[str]:
        own, say = sent.sheets, self.say
        logged = sheets_played(play).get(name_key(own.team))
        if logged is None:
            yield say("audit.sheet.none", commit=play.commit, team=own.team)
            return
        seqs = {id(event): seq for seq, event in play.numbered()}
        sheet = next(s for s in play.all(SheetReceived) if name_key(s.team) == name_key(own.team))
        for expected, found in _mismatches(_meaningful(own.lines), _played_for(own, logged)):
            sent_lines, played_lines = _written(expected), _written(found)
            yield say(
                "audit.sheet.line",
                commit=play.commit,
                seq=seqs[id(found or sheet)],
                expected=_quoted([line for line in sent_lines if line not in played_lines], say),
                found=_quoted([line for line in played_lines if line not in sent_lines], say),
            )
        if sent is not files[0]:
            return
        sent_in = {id(order) for file in files for order in _played_for(file.sheets, logged)}
        if added := [order for order in _meaningful(logged.lines) if id(order) not in sent_in]:
            for order in added:
                lines = _quoted(_written(order), say)
                yield say("audit.sheet.added", commit=play.commit, seq=seqs[id(order)], lines=lines)
            yield say("audit.sheet.more", team=own.team)
        if key := self._false_signature(files, sheet):
            yield say(key, commit=play.commit, seq=seqs[id(sheet)])

    def _false_signature(self, files: list[_Sent], sheet: SheetReceived) -> str | None:
        """T6 asks a newcomer alone for one. From others, the desk may not have believed it."""
        sent = [file.sheets for file in files]
        if sheet.team in self.before.teams or not any(own.order_sheet for own in sent):
            return None
        signed = any(own.player for own in sent) and any(own.address for own in sent)
        if signed == (sheet.order_sheet and sheet.signed):
            return None
        return "audit.sheet.unsigned" if signed else "audit.sheet.signed"


def _reads_as(own: WaitingSheets, reading: LineInterpreted | LineCompleted) -> bool:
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


def _played_for(own: WaitingSheets, logged: WaitingSheets) -> list[Order]:
    """What the log has in the place of these sheets."""
    entered = {name_key(driver_of(line)) for line in own.entries}
    entries = [line for line in logged.entries if name_key(driver_of(line)) in entered]
    return _meaningful([*(logged.orders if own.order_sheet else ()), *entries])


def _mismatches(sent: list[Order], played: list[Order]) -> list[tuple[Order | None, Order | None]]:
    """Where the same orders were played, the first that has moved: sheet order decides ties."""
    if pairs := list(zip_longest(_lacking(sent, played), _lacking(played, sent))):
        return pairs
    return [(a, b) for a, b in zip_longest(sent, played) if _gist(a) != _gist(b)][:1]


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
