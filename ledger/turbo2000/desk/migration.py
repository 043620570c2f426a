"""Carrying the files of an earlier release over into the journal.

All goes into the journal's first file, in one write. Until that is there, the old files count.
From then on they don't, and whoever next writes removes them. So a kill can spoil nothing.
"""

import hashlib
from collections.abc import Iterator, Mapping
from datetime import datetime

from msgspec.structs import replace

from events.names import name_key
from ledger.core.history import History
from ledger.journal.journal import Journal, JournalKind, Step, file_name
from ledger.journal.outbox import LetterOwed
from ledger.journal.players import Tenure, TenureStart
from ledger.journal.record import Record, Written
from ledger.journal.state import CarriedOver, news_letters
from ledger.store.commits import Commit
from ledger.store.private import Private, encoded
from ledger.store.standing import standing_of
from ledger.turbo2000.desk import old_stores
from ledger.turbo2000.desk.journal_state import TurboJournalState
from ledger.turbo2000.desk.migrating_mail import OpenRound, inbox_records, post_records
from ledger.turbo2000.desk.migrating_sheets import SheetsCarrier
from ledger.turbo2000.desk.old_stores import OldPlayer, OldPost
from projections.core.wording.errors import error_for
from projections.turbo2000.state import State


def write_first_file(
    history: History[State], private: Private, kind: JournalKind[TurboJournalState], now: datetime
) -> None:
    """Writes the contents of an earlier release's files as the journal's first file.

    It does nothing if private/ has no such files.
    """
    if not old_stores.file_names(private):
        return
    # A restored campaign may have been given later commits, which its old files know nothing of.
    standing = standing_of(private)
    commits = history.log.commits[: standing.commits if standing else None]
    # Each commit gets a step, so that the journal can be read even if the last commits are lost.
    steps: list[Step[Record]] = [
        Step(now, commit.number + 1, commit.seal, []) for commit in commits
    ]
    steps[-1].records = _records_for_old_files(history, private, kind, commits, now)
    private.create(file_name(0), encoded(steps))


def _records_for_old_files(
    history: History[State],
    private: Private,
    kind: JournalKind[TurboJournalState],
    commits: list[Commit],
    now: datetime,
) -> list[Record]:
    """Returns the records for the players, the sheets, the inbox and `post`, in that order."""
    journal_state = Journal(kind, None, commits).fold_log_alone()
    last_play = history.refs_in(len(commits) - 1)[-1]
    state = history.state_after(last_play if last_play.round else last_play.after)
    registered = _registered(history, private, len(commits))
    _name_players(journal_state, registered, history)
    post = old_stores.post_entries(private)
    records: list[Record] = [_carried_over(private, journal_state, post)]
    by_round = old_stores.sheets_by_round(private)
    for record in SheetsCarrier(journal_state, state, registered, by_round).records():
        journal_state.apply(record, Written(now, 0))
        records.append(record)
    open_round = OpenRound(state.open_round, history.played_at(journal_state.played[-1]))
    records += inbox_records(private, by_round, journal_state, post, open_round)
    if post:
        records += post_records(private, post, journal_state, [commit.seal for commit in commits])
        records += _news_to_mail(kind, commits[post.mailed :])
    return records


def _carried_over(
    private: Private, journal_state: TurboJournalState, post: OldPost | None
) -> CarriedOver:
    """Returns the record with the old files' hashes, and with who has played each team."""
    tenures = []
    for of_team in journal_state.players.tenures.values():
        tenures += [replace(tenure, changes=[]) for tenure in of_team]
    return CarriedOver(
        files={name: _digest(private, name) for name in old_stores.file_names(private)},
        tenures=tenures,
        told_keys=tuple(post.told) if post else (),
    )


def _news_to_mail(kind: JournalKind[TurboJournalState], commits: list[Commit]) -> Iterator[Record]:
    """Yields the records that queue each team's letter about each of these commits."""
    for commit in commits:
        yield from map(LetterOwed, news_letters(kind.summary_of(commit)))


def remove_old_files(private: Private, carried_over: Mapping[str, str]) -> None:
    """Removes an earlier release's files, once the journal has their contents.

    `carried_over` has the hash that each file had then. A file that is new or has changed since
    makes this raise, since its sheets would be lost.
    """
    for name in old_stores.file_names(private):
        if carried_over.get(name) != _digest(private, name):
            raise error_for("desk.older_file", file=private.root / name)
        private.remove(name)
    for folder in old_stores.FOLDERS:
        private.remove_if_empty(folder)


def _digest(private: Private, name: str) -> str:
    return hashlib.sha256(private.load(name)).hexdigest()[:16]


def _registered(history: History[State], private: Private, commit_count: int) -> list[OldPlayer]:
    """Returns those entries of an earlier release's players.json that count, oldest first.

    An entry counts only if its commit is among the log's first `commit_count`. If a round was
    played several times, only the latest play that has entries counts.
    """
    entries = private.read(old_stores.PLAYERS, OldPlayer)
    commits_by_label: dict[str, list[int]] = {}
    for ref in history.refs:
        if ref.commit.number < commit_count:
            label = ref.round if ref.round else f"notice {ref.commit.number}"
            commits_by_label.setdefault(label, []).append(ref.commit.number)
    registered = []
    for label, numbers in commits_by_label.items():
        logged = [entry for entry in entries if entry.since == label and entry.commit in numbers]
        latest = max((entry.commit for entry in logged), default=0)
        registered += [entry for entry in logged if entry.team and entry.commit == latest]
    return registered


def _name_players(
    journal_state: TurboJournalState, registered: list[OldPlayer], history: History[State]
) -> None:
    """Copies each player's name, address and password from his old entry into his tenure.

    The log says when a team changed hands, but not who its players were.
    """
    for entry in registered:
        tenure = _tenure_of(entry, journal_state, history)
        tenure.name = entry.name
        tenure.address = entry.address
        tenure.password = entry.password


def _tenure_of(
    entry: OldPlayer, journal_state: TurboJournalState, history: History[State]
) -> Tenure:
    """Returns the tenure (a player's time with a team) that an entry of players.json is about.

    If the team has none that fits, one is added before all others.
    """
    tenures = journal_state.players.tenures.setdefault(name_key(entry.team), [])
    if entry.since in journal_state.played:
        place = TenureStart(journal_state.played.index(entry.since), is_at_its_end=entry.handover)
        fitting = [tenure for tenure in tenures if tenure.place <= place]
    else:
        announced = datetime.fromisoformat(history.log.commits[entry.commit].header.time)
        fitting = [
            tenure for tenure in tenures if tenure.origin == "notice" and tenure.began == announced
        ]
    if not fitting:
        tenures.insert(0, Tenure(team=entry.team))
    return fitting[-1] if fitting else tenures[0]
