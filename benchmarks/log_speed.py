"""Replay, appending and verify, beside the floor and the peer."""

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
    decoder = msgspec.json.Decoder()
    for path in sorted((folder / "log").iterdir()):
        data = path.read_bytes()
        hashlib.sha256(data).digest()
        decoder.decode_lines(data)


def uncached(folder: Path) -> History[CampaignState]:
    return History(LogFolder(Folder(folder)), game_named)


def replay(folder: Path) -> None:
    uncached(folder).refresh().state()


def verify(folder: Path, since: str | None = None) -> None:
    if not (report := Campaign(folder).verify(since=since)).ok:
        raise RuntimeError(report.text)


def append(plays: Sequence[Play], root: Path) -> None:
    history, folder, now = uncached(root), Folder(root), datetime(2027, 1, 1, tzinfo=UTC)
    folder.log.mkdir(parents=True)
    folder.private.mkdir()
    for play in plays:
        history.log.append(folder, now, "turbo2000", [play.round], [encode(play.events)])


def peer_append(plays: Sequence[Play], path: Path) -> None:
    """Its aggregate recorder keeps no global order, and so is the faster of its two."""
    datastore, encoded = SQLiteDatastore(str(path)), msgspec.json.Encoder().encode
    recorder = SQLiteAggregateRecorder(datastore)
    recorder.create_table()
    for play in plays:
        stream = UUID(int=play.commit)
        recorder.insert_events(
            [StoredEvent(stream, n, "", encoded(event)) for n, event in enumerate(play.events)]
        )
    datastore.close()


def peer_read(path: Path, rounds: int) -> int:
    datastore = SQLiteDatastore(str(path))
    recorder = SQLiteAggregateRecorder(datastore)
    decode = msgspec.json.Decoder(GAME.codec.union).decode
    events = sum(
        len([decode(stored.state) for stored in recorder.select_events(UUID(int=number))])
        for number in range(rounds)
    )
    datastore.close()
    return events


def results(big: Path, scratch: Path) -> Iterator[Result]:
    plays, names = list(uncached(big).refresh().plays()), count()
    ours, peer = best_of(
        lambda: append(plays, scratch / f"ours{next(names)}"),
        lambda: peer_append(plays, scratch / f"peer{next(names)}"),
        repeats=3,
    )
    yield ratio("appending: peer / ours", peer, ours, 5, at_least=True)
    database, rounds = min(scratch.glob("peer?")), len(plays)
    if peer_read(database, rounds) != sum(len(play.events) for play in plays):
        raise RuntimeError("The peer has other events than the log.")
    plays.clear()
    seal_before_last_round = uncached(big).refresh().log.commits[-2].seal
    floor, ours, peer, new_round, audit, loading = best_of(
        lambda: read_floor(big),
        lambda: replay(big),
        lambda: peer_read(database, rounds),
        lambda: verify(big, seal_before_last_round),
        lambda: verify(big),
        # The audit has just emptied the cache.
        lambda: Campaign(big).sql("SELECT 1"),
    )
    yield ratio("cold replay: peer's reading / ours", peer, ours, 3, at_least=True)
    yield ratio("cold replay / floor", ours, floor, 1.5)
    yield ratio("verify / floor", audit, floor, 5)
    yield ratio("verify --since, one round / floor", new_round, floor, 2.5)
    yield ratio("first sql / floor", loading, floor, 5)
