"""Carrying the files of an earlier release over into the journal.

All goes into the journal's first file, in one write. Until that is there, the old files count.
From then on they don't, and whoever next writes removes them. So a kill can spoil nothing.
"""

import hashlib
from collections.abc import Iterator, Mapping
from datetime import datetime

from msgspec.structs import asdict, replace

from events.errors import PitbookError
from events.names import name_key
from ledger.core.history import History
from ledger.journal.journal import Journal, JournalKind, Step, file_name
from ledger.journal.outbox import LetterOwed
from ledger.journal.players import PlayerChange, PlayerChanged, Tenure
from ledger.journal.record import Record, Written
from ledger.journal.state import CarriedOver, news_letters
from ledger.mail.addresses import mail_addresses
from ledger.store.commits import Commit
from ledger.store.private import Private, encoded
from ledger.store.standing import standing_of
from ledger.turbo2000.desk import old_stores
from ledger.turbo2000.desk.migrating_mail import inbox_records, post_records
from ledger.turbo2000.desk.old_stores import (
    OldAddressChange,
    OldInterpretation,
    OldPlayer,
    OldRetraction,
    OldSubmission,
)
from ledger.turbo2000.desk.records import (
    EntryRetracted,
    Interpretation,
    SheetRecord,
    TakenBack,
    TakenSheets,
    in_order,
)
from ledger.turbo2000.desk.roster import Roster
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
    for record in _SheetsCarrier(desk, Roster(state, desk.players), registered).records(by_round):
        desk.apply(record, Written(now, 0))
        records.append(record)
    records += inbox_records(
        private, by_round, desk, post, state.open_round, history.played_at(desk.played[-1])
    )
    if post:
        records += post_records(private, post, desk, [commit.seal for commit in commits])
        records += _news_to_mail(kind, commits[post.mailed :])
    private.create(file_name(0), encoded([Step(now, len(commits), commits[-1].seal, records)]))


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
    tenures = desk.players.tenures.setdefault(name_key(entry.team), [])
    if entry.since in desk.played:
        place = (desk.played.index(entry.since), entry.handover)
        fitting = [tenure for tenure in tenures if tenure.place <= place]
    else:
        announced = datetime.fromisoformat(history.log.commits[entry.commit].header.time)
        fitting = [t for t in tenures if t.origin == "notice" and t.began == announced]
    if not fitting:
        tenures.insert(0, Tenure(team=entry.team))
    return fitting[-1] if fitting else tenures[0]


class _SheetsCarrier:
    """Turns the files of the rounds into records. The caller applies each before the next."""

    def __init__(self, desk: DeskState, roster: Roster, registered: list[OldPlayer]) -> None:
        self._desk = desk
        self._roster = roster
        self._takeovers = {name_key(entry.team): entry.took_over for entry in registered}

    def records(self, by_round: Mapping[str, list[SheetRecord]]) -> Iterator[Record]:
        retracted = {key for label, old in by_round.items() for key in _retracted(label, old)}
        dated = [replace(record, round=label) for label, old in by_round.items() for record in old]
        for record in in_order(dated):
            if isinstance(record, OldSubmission):
                yield from self._submission(record, is_retracted=record.key in retracted)
            elif isinstance(record, OldInterpretation):
                yield Interpretation(**asdict(record))
            elif isinstance(record, OldRetraction) and record.driver:
                yield EntryRetracted(
                    record.driver, team=record.team, round=record.round, time=record.time
                )
            elif isinstance(record, OldAddressChange) and self._still_counts(record):
                yield PlayerChanged(
                    record.team, PlayerChange(time=record.time, address=record.address)
                )

    def _is_of_former_player(self, record: OldSubmission | OldAddressChange) -> bool:
        takeover = self._takeovers.get(name_key(record.team))
        return bool(takeover and record.commit <= takeover.commit)

    def _still_counts(self, record: OldAddressChange) -> bool:
        is_coming = record.round not in self._desk.played
        return is_coming and self._roster.has(record.team) and not self._is_of_former_player(record)

    def _submission(self, old: OldSubmission, *, is_retracted: bool) -> Iterator[Record]:
        fields = asdict(old)
        del fields["commit"]
        submission = TakenSheets(**fields)
        player = self._roster.player(old.team)
        is_former = self._is_of_former_player(old)
        addresses = [player.former_address] if is_former else [player.address, old.address]
        submission.audience = mail_addresses(" ".join([*addresses, old.unknown_sender]))
        if old.round in self._desk.played:
            if not is_retracted:
                yield submission
            return
        takeover = self._takeovers.get(name_key(old.team))
        is_dropped = is_former and takeover and takeover.round != old.round
        has_left = self._roster.has_left(old.team)
        if is_retracted or is_dropped or has_left:
            # A retraction left the address and the password as the sheet had set them.
            if self._roster.plays(old.team) and not is_former and (old.address or old.password):
                change = PlayerChange(
                    time=old.time, name=old.player, address=old.address, password=old.password
                )
                yield PlayerChanged(old.team, change)
            yield submission.without_player()
            yield TakenBack(old.team, [submission.key])
            return
        submission.joins = not self._roster.has(old.team)
        yield submission.without_player() if is_former else submission


def _retracted(label: str, records: list[SheetRecord]) -> Iterator[str]:
    """The keys of a round's submissions that were taken back."""
    retractions = [r for r in records if isinstance(r, OldRetraction) and not r.driver]
    for record in (record for record in records if isinstance(record, OldSubmission)):
        for retraction in retractions:
            if name_key(retraction.team) != name_key(record.team):
                continue
            is_named = retraction.submission == (record.time, record.mail)
            if is_named or (retraction.submission is None and record.time < retraction.time):
                yield replace(record, round=label).key
