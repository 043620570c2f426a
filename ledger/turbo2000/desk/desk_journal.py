"""Opening the journal of a Turbo 2000 campaign."""

import operator
from collections.abc import Sequence
from datetime import datetime
from functools import cache, partial, reduce

from events.turbo2000.notices import TeamPassedOn
from events.turbo2000.teams import TeamHandedOver
from ledger.core.history import History
from ledger.core.play_ref import PlayRef
from ledger.journal import state as generic
from ledger.journal.journal import Journal, JournalKind, has_file
from ledger.journal.outbox import LetterKind
from ledger.journal.players import Handover
from ledger.journal.state import CommitSummary
from ledger.store.commits import Commit
from ledger.store.private import Private
from ledger.turbo2000.desk import records
from ledger.turbo2000.desk.journal_state import TurboJournalState
from projections.turbo2000.state import State

# The union of every class of record, which msgspec needs to decode them.
RECORDS = reduce(operator.or_, (*generic.RECORDS, *records.RECORDS))
# What the releases before the journal kept in private/.
_OLD_STORES = ("players.json", "sheets", "post/journal.json", "post/letters")


def open_journal(
    history: History[State], private: Private | None, now: datetime, *, afresh: bool = False
) -> Journal[TurboJournalState]:
    """Opens the campaign's journal, and reads its state.

    If private/ has the files of a release before the journal, their contents are first carried over
    into the journal, and the files are removed.
    """
    kind = JournalKind(TurboJournalState, RECORDS, partial(_summary_of, history))
    commits = history.log.commits
    if private is None or not any(map(private.has, _OLD_STORES)):
        return Journal(kind, private, commits, afresh=afresh)
    from ledger.turbo2000.desk import migration

    if not has_file(private, 0):
        migration.write_first_file(history, private, kind, now)
    journal = Journal(kind, private, commits, afresh=afresh)
    migration.remove_old_files(private, journal.state.carried_over)
    return journal


def _summary_of(history: History[State], commit: Commit) -> CommitSummary:
    """Returns what the journal's fold needs to know of a commit."""
    refs = history.refs_in(commit.number)
    kind: LetterKind
    last_play: PlayRef | None
    if commit.header.rounds:
        kind = "gazette" if refs[0].edition == 1 else "correction"
        rounds = commit.header.rounds
        handovers = _handovers_in_rounds(history, refs)
        last_play = refs[-1]
    else:
        kind = "notice"
        last_play = refs[0].after
        rounds = (history.state_after(last_play).open_round,)
        announced = history.play(refs[0]).all(TeamPassedOn)
        handovers = [Handover(event.team, event.round) for event in announced]

    @cache
    def state_after() -> State:
        return history.state_after(last_play)

    return CommitSummary(
        number=commit.number,
        seal=commit.seal,
        time=datetime.fromisoformat(commit.header.time),
        kind=kind,
        rounds=rounds,
        handovers=handovers,
        teams=lambda: state_after().teams,
        teams_ever=lambda: state_after().eternal,
    )


def _handovers_in_rounds(history: History[State], refs: Sequence[PlayRef]) -> list[Handover]:
    handovers = []
    for ref in refs:
        # Few rounds have a handover, and the others need not be decoded.
        if b'"team.handed_over"' in history.read(ref):
            play = history.play(ref)
            handovers += [Handover(event.team, play.round) for event in play.all(TeamHandedOver)]
    return handovers
