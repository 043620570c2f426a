"""Carrying the files of an earlier release over into the journal.

All goes into the journal's first file, in one write. Until that is there, the old files count.
From then on they don't, and whoever next writes removes them. So a kill can spoil nothing.
"""

import hashlib
from collections.abc import Iterator, Mapping
from datetime import datetime

from msgspec.structs import replace

from events.errors import PitbookError
from events.names import name_key
from ledger.core.history import History
from ledger.journal.journal import Journal, JournalKind, Step, file_name
from ledger.journal.outbox import LetterOwed
from ledger.journal.players import Place, Tenure
from ledger.journal.record import Record, Written
from ledger.journal.state import CarriedOver, news_letters
from ledger.store.commits import Commit
from ledger.store.private import Private, encoded
from ledger.store.standing import standing_of
from ledger.turbo2000.desk import old_stores
from ledger.turbo2000.desk.migrating_mail import inbox_records, post_records
from ledger.turbo2000.desk.migrating_sheets import SheetsCarrier
from ledger.turbo2000.desk.old_stores import (
    OldPlayer,
)
from ledger.turbo2000.desk.state import DeskState
from projections.turbo2000.state import State


def write_first_file(
    history: History[State], private: Private, kind: JournalKind[DeskState], now: datetime
) -> None:
    names = old_stores.file_names(private)
    if not names:
        return
    # Commits that were copied into a restored campaign are news to its old files.
    standing = standing_of(private)
    commits = history.log.commits[: standing.commits if standing else None]
    desk = Journal(kind, None, commits).fold_log_alone()
    last = history.refs_in(len(commits) - 1)[-1]
    state = history.state_after(last if last.round else last.after)
    registered = _registered(history, private, len(commits))
    _name_players(desk, registered, history)
    post = old_stores.post_entries(private)
    tenures = [tenure for of_team in desk.players.tenures.values() for tenure in of_team]
    carried_over = CarriedOver(
        files={name: _digest(private, name) for name in names},
        tenures=[replace(tenure, changes=[]) for tenure in tenures],
        told_keys=tuple(post.told if post else ()),
    )
    records: list[Record] = [carried_over]
    by_round = old_stores.sheets_by_round(private)
    carrier = SheetsCarrier(desk, state, registered, by_round)
    for record in carrier.records():
        desk.apply(record, Written(now, 0))
        records.append(record)
    records += inbox_records(
        private, by_round, desk, post, state.open_round, history.played_at(desk.played[-1])
    )
    if post:
        records += post_records(private, post, desk, [commit.seal for commit in commits])
        records += _news_to_mail(kind, commits[post.mailed :])
    # With a step for each commit, a log that has lost its last files is folded as far as it goes.
    steps: list[Step[Record]] = [Step(now, c.number + 1, c.seal, []) for c in commits]
    steps[-1].records = records
    private.create(file_name(0), encoded(steps))


def _news_to_mail(kind: JournalKind[DeskState], commits: list[Commit]) -> Iterator[Record]:
    for commit in commits:
        yield from map(LetterOwed, news_letters(kind.summary_of(commit)))


def remove_old_files(private: Private, carried_over: Mapping[str, str]) -> None:
    """Raises for one that was written after the migration, since its sheets would be lost."""
    for name in old_stores.file_names(private):
        if carried_over.get(name) != _digest(private, name):
            raise PitbookError(
                f"{private.root / name} is from an older Pitbook, and is no part of this "
                "campaign's journal. Make sure that no older Pitbook runs here any more. Then move "
                "that file away, and hand in again what that Pitbook has taken."
            )
        private.remove(name)
    for folder in old_stores.FOLDERS:
        private.remove_if_empty(folder)


def _digest(private: Private, name: str) -> str:
    return hashlib.sha256(private.load(name)).hexdigest()[:16]


def _registered(history: History[State], private: Private, commits: int) -> list[OldPlayer]:
    """The entries that count, oldest first: of each round, those of its latest play."""
    entries = private.read(old_stores.PLAYERS, OldPlayer)
    commits_by_label: dict[str, list[int]] = {}
    for ref in (ref for ref in history.refs if ref.commit.number < commits):
        label = ref.round or f"notice {ref.commit.number}"
        commits_by_label.setdefault(label, []).append(ref.commit.number)
    registered = []
    for label, numbers in commits_by_label.items():
        known = [entry for entry in entries if entry.since == label and entry.commit in numbers]
        latest = max((entry.commit for entry in known), default=0)
        registered += [entry for entry in known if entry.team and entry.commit == latest]
    return registered


def _name_players(desk: DeskState, registered: list[OldPlayer], history: History[State]) -> None:
    """The log has given a tenure to each handover. The old entries say who the players are."""
    for entry in registered:
        tenure = _tenure_of(entry, desk, history)
        tenure.name = entry.name
        tenure.address = entry.address
        tenure.password = entry.password


def _tenure_of(entry: OldPlayer, desk: DeskState, history: History[State]) -> Tenure:
    """Finds the tenure that an entry speaks of. One from before any handover is added."""
    tenures = desk.players.tenures.setdefault(name_key(entry.team), [])
    if entry.since in desk.played:
        place = Place(desk.played.index(entry.since), is_at_its_end=entry.handover)
        fitting = [tenure for tenure in tenures if tenure.place <= place]
    else:
        announced = datetime.fromisoformat(history.log.commits[entry.commit].header.time)
        fitting = [t for t in tenures if t.origin == "notice" and t.began == announced]
    if not fitting:
        tenures.insert(0, Tenure(team=entry.team))
    return fitting[-1] if fitting else tenures[0]
