"""Times replay, appending and verify, and holds them against the floor and the peer.

The floor is the least that any reader of the log must do. The peer is the library `eventsourcing`,
with the same events in SQLite.
"""

import hashlib
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from uuid import UUID

import msgspec
from eventsourcing.persistence import StoredEvent
from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteDatastore

from benchmarks.measuring import Result, best_of, ratio
from events.codec import encode
from ledger import Campaign
from ledger.core.history import History
from ledger.games import game_named
from ledger.store.folder import Folder
from ledger.store.source import LogFolder
from ledger.turbo2000.game import GAME
from projections.core.fold import CampaignState
from projections.core.plays import Play


def read_floor(folder: Path) -> None:
    """Reads, hashes and parses every file of the log: the least that any reader must do."""
    decoder = msgspec.json.Decoder()
    for path in sorted((folder / "log").iterdir()):
        data = path.read_bytes()
        hashlib.sha256(data).digest()
        decoder.decode_lines(data)


def uncached_history(folder: Path) -> History[CampaignState]:
    return History(LogFolder(Folder(folder)), game_named)


def replay(folder: Path) -> None:
    """Folds the whole log into its latest state, without a cache."""
    uncached_history(folder).refresh().state()


def verify(folder: Path, since: str | None = None) -> None:
    report = Campaign(folder).verify(since=since)
    if not report.ok:
        raise RuntimeError(report.text)


def append(plays: Sequence[Play], root: Path) -> None:
    """Writes the plays into a new log, with a commit for each."""
    history = uncached_history(root)
    folder = Folder(root)
    now = datetime(2027, 1, 1, tzinfo=UTC)
    folder.log.mkdir(parents=True)
    folder.private.mkdir()
    for play in plays:
        header = history.log.next_header(now, "turbo2000", [play.round])
        history.log.write(folder, header, [encode(play.events)])


def peer_append(plays: Sequence[Play], path: Path) -> None:
    """Writes the plays into a new SQLite file with `eventsourcing`, a transaction for each.

    It uses that library's aggregate recorder, which keeps no global order and so is the faster of
    its two recorders.
    """
    datastore = SQLiteDatastore(str(path))
    encode_event = msgspec.json.Encoder().encode
    recorder = SQLiteAggregateRecorder(datastore)
    recorder.create_table()
    for play in plays:
        stream = UUID(int=play.commit)
        stored_events = [
            StoredEvent(stream, index, "", encode_event(event))
            for index, event in enumerate(play.events)
        ]
        recorder.insert_events(stored_events)
    datastore.close()


def peer_read(path: Path, rounds: int) -> int:
    """Reads and decodes all events that `peer_append` wrote, and returns their number."""
    datastore = SQLiteDatastore(str(path))
    recorder = SQLiteAggregateRecorder(datastore)
    decode = msgspec.json.Decoder(GAME.codec.union).decode
    event_count = 0
    for number in range(rounds):
        events = [decode(stored.state) for stored in recorder.select_events(UUID(int=number))]
        event_count += len(events)
    datastore.close()
    return event_count


def results(campaign: Path, scratch: Path) -> Iterator[Result]:
    """Times writing the log against the library `eventsourcing`, and then reading it."""
    plays = list(uncached_history(campaign).refresh().plays())
    # Each repeat writes to a new place.
    numbers = count()
    our_time, peer_time = best_of(
        lambda: append(plays, scratch / f"ours{next(numbers)}"),
        lambda: peer_append(plays, scratch / f"peer{next(numbers)}"),
        repeats=3,
    )
    yield ratio("appending: peer / ours", peer_time, our_time, limit=5, at_least=True)

    peer_database = min(scratch.glob("peer?"))
    rounds = len(plays)
    if peer_read(peer_database, rounds) != sum(len(play.events) for play in plays):
        raise RuntimeError("The peer has other events than the log.")
    # So many objects in memory would slow down what follows.
    plays.clear()
    yield from _reading_results(campaign, peer_database, rounds)


def _reading_results(campaign: Path, peer_database: Path, rounds: int) -> Iterator[Result]:
    """Times replay, `verify` and a first query, against `read_floor` and `peer_read`."""
    seal_before_last_round = uncached_history(campaign).refresh().log.commits[-2].seal
    works = {
        "floor": lambda: read_floor(campaign),
        "replay": lambda: replay(campaign),
        "peer": lambda: peer_read(peer_database, rounds),
        "verify one round": lambda: verify(campaign, since=seal_before_last_round),
        "verify": lambda: verify(campaign),
        # `verify` has just emptied the cache, so this loads the whole log.
        "first sql": lambda: Campaign(campaign).sql("SELECT 1"),
    }
    times = dict(zip(works, best_of(*works.values()), strict=True))
    floor = times["floor"]
    yield ratio(
        "cold replay: peer's reading / ours", times["peer"], times["replay"], limit=3, at_least=True
    )
    yield ratio("cold replay / floor", times["replay"], floor, limit=1.5)
    yield ratio("verify / floor", times["verify"], floor, limit=5)
    yield ratio("verify --since, one round / floor", times["verify one round"], floor, limit=2.5)
    yield ratio("first sql / floor", times["first sql"], floor, limit=5)
