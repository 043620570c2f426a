"""The log as a sequence of rounds, and the state after each."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, takewhile
from typing import TYPE_CHECKING, Generic, Self

from events.base import Event
from events.codec import UnreadableEventError
from events.common import START, Announcement, Reseeded, RoundOpened, VersionAnnounced
from events.errors import LogError, PitbookError
from ledger.core.game import Game, RulesVersion
from ledger.store.cache import NO_CACHE, Cache
from ledger.store.commits import Commit, Span
from ledger.store.log import Log
from ledger.store.source import CommitSource
from projections.core.fold import S
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.wording import Wording

if TYPE_CHECKING:
    from projections.render.document import Page


@dataclass(frozen=True, eq=False, repr=False)
class Entry:
    """Where one play lies in the log. `after` is the play whose state it started from.

    The events of a commit that holds no round make an entry too, with `round` empty.
    """

    round: str
    round_no: int
    edition: int
    commit: Commit
    span: Span
    first_seq: int
    after: "Entry | None"

    @property
    def key(self) -> str:
        return f"{self.commit.seal}-{self.span.start}"

    def lineage(self) -> Iterator["Entry"]:
        """The plays that led to this one, latest first."""
        entry = self
        while entry.after:
            yield (entry := entry.after)


class History(Generic[S]):
    def __init__(
        self, source: CommitSource, game_named: Callable[[str], Game[S]], cache: Cache = NO_CACHE
    ) -> None:
        self.cache, self._game_named = cache, game_named
        self.log = Log(source, cache)
        self.entries: list[Entry] = []
        self.in_force: dict[str, Entry] = {}
        self._editions: dict[str, list[Entry]] = {}
        self._listed: list[Commit] = []
        self._latest_snapshot = ("", b"")
        # Every round asks for them, so each is read once.
        self._announced: dict[str, list[Announcement]] = {}

    @property
    def game(self) -> Game[S]:
        return self._game_named(self.log.commits[0].header.game)

    @property
    def last(self) -> Entry:
        if not self.in_force:
            raise LogError("the log holds no round.")
        return next(reversed(self.in_force.values()))

    def refresh(self) -> Self:
        self.require_campaign()
        self.log.refresh()
        self.list_plays()
        return self

    def require_campaign(self) -> None:
        if not self.log.numbers():
            nothing = PitbookError(f"There is no campaign in {self.log.source.place}.")
            raise nothing.remedied_by("campaign")

    def list_plays(self) -> None:
        commits = self.log.commits
        # Seals are chained, so the last one speaks for all.
        if self._listed and commits[len(self._listed) - 1 : len(self._listed)] != self._listed[-1:]:
            self.entries, self.in_force, self._editions, self._listed = [], {}, {}, []
        if commits[0].header.rounds != (START,):
            raise LogError("commit 0 does not start a campaign.")
        for commit in commits[len(self._listed) :]:
            for label, span in zip(commit.header.rounds or ("",), commit.spans, strict=True):
                self._list(label, commit, span)
            self._listed.append(commit)

    def _list(self, label: str, commit: Commit, span: Span) -> None:
        # Playing a round again supersedes the plays from that round on, and so does retracting it.
        while (commit.header.retracts or label) in self.in_force:
            self.in_force.popitem()
        before = self.entries[-1] if self.entries else None
        editions = self._editions.setdefault(label, [])
        entry = Entry(
            round=label,
            round_no=len(self.in_force),
            edition=len(editions) + 1,
            commit=commit,
            span=span,
            first_seq=before.first_seq + before.span.events if before else 1,
            after=self.last if self.in_force else None,
        )
        self.entries.append(entry)
        editions.append(entry)
        if label:
            self.in_force[label] = entry

    def entry(self, label: str | None = None, edition: int | None = None) -> Entry:
        """A round's play: the one in force, unless an edition is named. By default the last."""
        editions = self._editions_of(label) if label is not None else self.editions(self.last.round)
        found = editions[-1]
        if edition is None:
            return found
        if not 1 <= edition <= len(editions):
            raise PitbookError(
                f"Round {found.round} has no edition {edition}. Its latest is {len(editions)}."
            )
        return editions[edition - 1]

    def _editions_of(self, typed: str) -> list[Entry]:
        for spelling in (typed, meant := re.sub(r"\W+", "/", typed.lower())):
            span = (spelling,) if spelling in self._editions else self.state().span_of(spelling)
            label = span[-1] if span else None
            if label and spelling == typed:
                return self._editions[label]
            if label:
                raise PitbookError(f"There is no round {typed}. Write it as {meant}.")
        raise PitbookError(self.game.no_such_round(typed, self.last.round, self.state()))

    def entries_named(self, label: str | None) -> list[Entry]:
        """A round's play, or all those of a match."""
        last = self.entry(label)
        span = self.state().span_of(label) if label and label != last.round else None
        first = self.entry(span[0]) if span else last
        return [*takewhile(lambda e: e is not first, chain([last], last.lineage())), first][::-1]

    def undoable(self, entry: Entry) -> Entry | None:
        """The round that a retraction after `entry` would take back: never another retraction."""
        plays = (e for e in chain([entry], entry.lineage()) if e.after)
        return next(
            (e for e in plays if not self.editions(e.round)[0].commit.header.retracts), None
        )

    def entry_with(self, label: str | None, seq: int) -> Entry:
        """The play that holds an event, be it in force or superseded. It must be of that round."""
        wanted = self.entry(label)
        holder = next((e for e in self.entries if 0 <= seq - e.first_seq < e.span.events), None)
        if (
            holder
            and holder.round
            and (label is None or holder.round in (e.round for e in self.entries_named(label)))
        ):
            return holder
        elsewhere = f" Event {seq} is in round {holder.round}." if holder and holder.round else ""
        last = wanted.first_seq + wanted.span.events - 1
        raise PitbookError(
            f"Round {wanted.round} has the events {wanted.first_seq} to {last}.{elsewhere}"
        )

    def editions(self, label: str) -> list[Entry]:
        return self._editions[label]

    def commits_by_round(self) -> dict[str, list[int]]:
        return {label: [e.commit.number for e in self.editions(label)] for label in self.in_force}

    def is_superseded(self, entry: Entry) -> bool:
        return bool(entry.round) and self.in_force.get(entry.round) is not entry

    def _all_announcements(self) -> Iterator[Announcement]:
        for entry in self._editions.get("", []):
            if entry.key not in self._announced:
                self._announced[entry.key] = self.play(entry).all(Announcement)
            yield from self._announced[entry.key]

    def announcements(self, label: str) -> list[Announcement]:
        """Those that were logged while that round was open."""
        return [event for event in self._all_announcements() if event.round == label]

    def commitment(self) -> str:
        """The one that binds the open round."""
        state = self.state()
        reseeds = [e for e in self.announcements(state.open_round) if isinstance(e, Reseeded)]
        return reseeds[-1].commitment if reseeds else state.commitment

    def up_to(self, label: str | None = None) -> list[Entry]:
        last = self.entry(label)
        return [last, *last.lineage()][::-1]

    def read(self, entry: Entry) -> bytes:
        return self.log.read(entry.commit, entry.span)

    def _decode(self, entry: Entry, lines: bytes) -> list[Event]:
        try:
            return self.game.codec.decode(lines)
        except UnreadableEventError as error:
            raise LogError(
                f"commit {entry.commit.number}, event {entry.first_seq + error.index} cannot be "
                f"read: {error}. Either a newer Pitbook wrote it (then please upgrade), or it was "
                "edited and sealed again."
            ) from error

    def play(self, entry: Entry) -> Play:
        return Play(
            entry.round,
            entry.edition,
            entry.commit.number,
            entry.commit.seal,
            entry.first_seq,
            self._decode(entry, self.read(entry)),
            lambda: map(self.play, entry.lineage()),
        )

    def plays(self, label: str | None = None) -> Iterator[Play]:
        return (self.play(entry) for entry in self.up_to(label))

    def state_after(self, entry: Entry | None) -> S:
        """A state of the caller's own, folded from the nearest snapshot."""
        fold = self.game.fold
        unfolded: list[Entry] = []
        snapshot = None
        while entry and not (snapshot := self._snapshot(entry)):
            unfolded.append(entry)
            entry = entry.after
        state = fold.unpack(snapshot) if snapshot else fold.empty()
        for entry in reversed(unfolded):
            fold.apply(state, self.play(entry))
            if entry is unfolded[0] or (self._is_milestone(entry) and self.cache.folder()):
                self.keep_snapshot(entry, state)
        return state

    def state(self, label: str | None = None) -> S:
        return self.state_after(self.entry(label))

    def load(self, entry: Entry) -> tuple[S, Play, S]:
        """A play, between the states before and after it."""
        return self.state_after(entry.after), self.play(entry), self.state_after(entry)

    def rules_version(self, entry: Entry) -> int:
        """The one that a round has logged."""
        first_line = self.read(entry).partition(b"\n")[0] + b"\n"
        match self._decode(entry, first_line):
            case [RoundOpened() as opened]:
                return opened.rules_version
        raise LogError(f"commit {entry.commit.number}: a round must begin with round.opened.")

    def version_of(self, entry: Entry) -> RulesVersion[S]:
        return self.game.version(self.rules_version(entry))

    def open_version(self) -> int:
        """The rules version of the open round: the last round's, unless another is announced."""
        announced = [
            event.rules_version
            for event in self._all_announcements()
            if isinstance(event, VersionAnnounced) and event.round not in self._editions
        ]
        return announced[-1] if announced else self.rules_version(self.last)

    def gazette(self, entry: Entry, lang: str | None = None) -> Report:
        return self.version_of(entry).gazette(*self.load(entry), self.wording(lang, entry))

    def paper(self, entry: Entry, lang: str | None = None) -> "Page":
        return self.version_of(entry).paper(*self.load(entry), self.wording(lang, entry))

    def wording(self, lang: str | None = None, entry: Entry | None = None) -> Wording:
        """That of a play's rules version, or else of the open round's."""
        version = self.rules_version(entry) if entry and entry.round else self.open_version()
        return self.game.version(version).wording(lang or self.state(START).lang)

    def _snapshot(self, entry: Entry) -> bytes | None:
        key, packed = self._latest_snapshot
        return packed if key == entry.key else self.cache.get(entry.key)

    def keep_snapshot(self, entry: Entry, state: S) -> None:
        self._latest_snapshot = (entry.key, self.game.fold.pack(state))
        if self._is_milestone(entry):
            self.cache.put(*self._latest_snapshot)

    def _is_milestone(self, entry: Entry) -> bool:
        return entry.round_no % self.game.ROUNDS_PER_SNAPSHOT == 0
