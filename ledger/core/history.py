"""The log as a sequence of rounds, and the state after each."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import chain, takewhile
from typing import TYPE_CHECKING, Generic, Self

import msgspec

from events.base import Event
from events.codec import UnreadableEventError
from events.common import (
    START,
    Announcement,
    LastingAnnouncement,
    Reseeded,
    RoundOpened,
    VersionAnnounced,
)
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

_MILESTONES_KEPT = 12


class PlayRef(msgspec.Struct, eq=False):
    """Where one play lies in the log. `after` is the play whose state it started from.

    The events of a commit that holds no round have one too, with `round` empty.
    """

    round: str
    round_no: int
    edition: int
    commit: Commit
    span: Span
    first_seq: int
    after: "PlayRef | None"

    def __repr__(self) -> str:
        """Without `after`, which would bring the whole log with it."""
        return f"<{self.round or 'notice'} in commit {self.commit.number}>"

    @property
    def key(self) -> str:
        return f"{self.commit.seal}-{self.span.start}"

    def lineage(self) -> Iterator["PlayRef"]:
        """The plays that led to this one, latest first."""
        ref = self
        while ref.after:
            yield (ref := ref.after)


class History(Generic[S]):
    def __init__(
        self, source: CommitSource, game_named: Callable[[str], Game[S]], cache: Cache = NO_CACHE
    ) -> None:
        self.cache, self.game_named = cache, game_named
        self.log = Log(source, cache)
        self.refs: list[PlayRef] = []
        self.in_force: dict[str, PlayRef] = {}
        self._editions: dict[str, list[PlayRef]] = {}
        self._listed: list[Commit] = []
        # A report asks for the states before and after its round, and may do so several times.
        self._latest_snapshots: dict[str, bytes] = {}
        # With no cache, an undo would otherwise fold the whole log again.
        self._milestones: dict[str, bytes] = {}
        # Every round asks for them, so each is read once.
        self._announced: dict[str, list[Announcement]] = {}

    @property
    def game(self) -> Game[S]:
        return self.game_named(self.log.commits[0].header.game)

    @property
    def last(self) -> PlayRef:
        if not self.in_force:
            raise LogError("the log holds no round.")
        return next(reversed(self.in_force.values()))

    def refresh(self, *, only_recent: bool = False) -> Self:
        self.log.refresh(only_recent=only_recent)
        if not self.log.commits:
            self.require_campaign()
        self.list_plays()
        return self

    def require_campaign(self) -> None:
        if self.log.is_empty():
            nothing = PitbookError(f"There is no campaign in {self.log.source.place}.")
            raise nothing.remedied_by("campaign")

    def list_plays(self) -> None:
        commits = self.log.commits
        # Seals are chained, so the last one speaks for all.
        if self._listed and commits[len(self._listed) - 1 : len(self._listed)] != self._listed[-1:]:
            self.refs, self.in_force, self._editions, self._listed = [], {}, {}, []
        if commits[0].header.rounds != (START,):
            raise LogError("commit 0 does not start a campaign.")
        self._list(commits[len(self._listed) :])

    def _list(self, commits: list[Commit]) -> None:
        refs, in_force = self.refs, self.in_force
        first_seq = refs[-1].first_seq + refs[-1].span.events if refs else 1
        for commit in commits:
            for place, label in enumerate(commit.header.rounds or ("",)):
                # Playing a round again supersedes the plays from it on, and so does retracting it.
                while (commit.header.retracted_by(label) or label) in in_force:
                    in_force.popitem()
                after = next(reversed(in_force.values()), None)
                editions, span = self._editions.setdefault(label, []), commit.spans[place]
                edition = len(editions) + 1
                ref = PlayRef(label, len(in_force), edition, commit, span, first_seq, after)
                refs.append(ref)
                editions.append(ref)
                first_seq += span.events
                if label:
                    in_force[label] = ref
        self._listed += commits

    def ref(self, label: str | None = None, edition: int | None = None) -> PlayRef:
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

    def _editions_of(self, typed: str) -> list[PlayRef]:
        for spelling in (typed, meant := re.sub(r"\W+", "/", typed.lower())):
            span = (spelling,) if spelling in self._editions else self.state().span_of(spelling)
            label = span[-1] if span else None
            if label and spelling == typed:
                return self._editions[label]
            if label:
                raise PitbookError(f"There is no round {typed}. Write it as {meant}.")
        raise PitbookError(self.game.reports.no_such_round(typed, self.last.round, self.state()))

    def refs_named(self, label: str | None) -> list[PlayRef]:
        """A round's play, or all those of a match."""
        last = self.ref(label)
        span = self.state().span_of(label) if label and label != last.round else None
        first = self.ref(span[0]) if span else last
        return [*takewhile(lambda e: e is not first, chain([last], last.lineage())), first][::-1]

    def undoable(self, ref: PlayRef) -> PlayRef | None:
        """The round that a retraction after `ref` would take back: never another retraction."""
        plays = (e for e in chain([ref], ref.lineage()) if e.after)
        return next((e for e in plays if not self.retracted_by(e.round)), None)

    def retracted_by(self, label: str) -> str:
        """The round that this one takes back, if it is an undo."""
        return self.editions(label)[0].commit.header.retracted_by(label)

    def ref_with(self, label: str | None, seq: int) -> PlayRef:
        """The play that holds an event, be it in force or superseded. It must be of that round."""
        wanted = self.ref(label)
        holder = next((e for e in self.refs if 0 <= seq - e.first_seq < e.span.events), None)
        if (
            holder
            and holder.round
            and (label is None or holder.round in (e.round for e in self.refs_named(label)))
        ):
            return holder
        elsewhere = f" Event {seq} is in round {holder.round}." if holder and holder.round else ""
        last = wanted.first_seq + wanted.span.events - 1
        raise PitbookError(
            f"Round {wanted.round} has the events {wanted.first_seq} to {last}.{elsewhere}"
        )

    def editions(self, label: str) -> list[PlayRef]:
        return self._editions[label]

    def played_at(self, label: str) -> datetime:
        """When a round was first played, by the game master's clock."""
        return datetime.fromisoformat(self.editions(label)[0].commit.header.time)

    def opened_at(self) -> datetime:
        """When the open round began."""
        return self.played_at(self.last.round)

    def refs_in(self, commit: int) -> list[PlayRef]:
        """The plays of one commit."""
        first = bisect_left(self.refs, commit, key=lambda ref: ref.commit.number)
        return list(takewhile(lambda ref: ref.commit.number == commit, self.refs[first:]))

    def commit_sealed(self, seal: str) -> Commit | None:
        return next((commit for commit in reversed(self.log.commits) if commit.seal == seal), None)

    def is_superseded(self, ref: PlayRef) -> bool:
        return bool(ref.round) and self.in_force.get(ref.round) is not ref

    def all_announcements(self) -> Iterator[Announcement]:
        for ref in self._editions.get("", []):
            if ref.key not in self._announced:
                self._announced[ref.key] = self.play(ref).all(Announcement)
            yield from self._announced[ref.key]

    def announcements(self, label: str) -> list[Announcement]:
        """Those that were logged while that round was open."""
        return [event for event in self.all_announcements() if event.round == label]

    def carried(self, undone: str, label: str) -> list[Announcement]:
        """What the undo `label` must repeat, since the state that it goes back to lacks it."""
        lasting = (own for own in self.all_announcements() if isinstance(own, LastingAnnouncement))
        return [own for own in lasting if undone and int(undone) <= int(own.round) < int(label)]

    def commitment(self) -> str:
        """The one that binds the open round."""
        state = self.state()
        reseeds = [e for e in self.announcements(state.open_round) if isinstance(e, Reseeded)]
        return reseeds[-1].commitment if reseeds else state.commitment

    def up_to(self, label: str | None = None) -> list[PlayRef]:
        last = self.ref(label)
        return [last, *last.lineage()][::-1]

    def read(self, ref: PlayRef) -> bytes:
        return self.log.read(ref.commit, ref.span)

    def _decode(self, ref: PlayRef, lines: bytes) -> list[Event]:
        try:
            return self.game.codec.decode(lines)
        except UnreadableEventError as error:
            raise LogError(
                f"commit {ref.commit.number}, event {ref.first_seq + error.index} cannot be "
                f"read: {error}. Either a newer Pitbook wrote it (then please upgrade), or it was "
                "edited and sealed again."
            ) from error

    def play(self, ref: PlayRef, lines: bytes | None = None) -> Play:
        """`lines` are its own, if the caller has read them already."""
        return Play(
            ref.round,
            ref.edition,
            ref.commit.number,
            ref.commit.seal,
            ref.first_seq,
            self._decode(ref, lines or self.read(ref)),
            lambda: map(self.play, ref.lineage()),
        )

    def plays(self, label: str | None = None) -> Iterator[Play]:
        return (self.play(ref) for ref in self.up_to(label))

    def state_after(self, ref: PlayRef | None) -> S:
        """A state of the caller's own, folded from the nearest snapshot."""
        fold = self.game.fold
        unfolded: list[PlayRef] = []
        snapshot = None
        while ref and not (snapshot := self._snapshot(ref)):
            unfolded.append(ref)
            ref = ref.after
        state = fold.unpack(snapshot) if snapshot else fold.empty()
        for ref in reversed(unfolded):
            fold.apply(state, self.play(ref))
            if ref is unfolded[0] or (self._is_milestone(ref) and self.cache.folder()):
                self.keep_snapshot(ref, state)
        return state

    def state(self, label: str | None = None) -> S:
        return self.state_after(self.ref(label))

    def open_state(self) -> S:
        """The latest, with all that has been announced since."""
        state = self.state()
        return self.game.fold.announce(state, self.announcements(state.open_round))

    def state_before(self, ref: PlayRef) -> S:
        announced = self.announcements(ref.round) if ref.after else ()
        return self.game.fold.announce(self.state_after(ref.after), announced)

    def load(self, ref: PlayRef) -> tuple[S, Play, S]:
        """A play, between the states before and after it."""
        return self.state_before(ref), self.play(ref), self.state_after(ref)

    def rules_version(self, ref: PlayRef) -> int:
        """The one that a round has logged."""
        first_line = self.read(ref).partition(b"\n")[0] + b"\n"
        match self._decode(ref, first_line):
            case [RoundOpened() as opened]:
                return opened.rules_version
        raise LogError(f"commit {ref.commit.number}: a round must begin with round.opened.")

    def version_of(self, ref: PlayRef) -> RulesVersion[S]:
        return self.game.version(self.rules_version(ref))

    def open_version(self) -> int:
        """The rules version of the open round: the last round's, unless another is announced."""
        announced = [
            event.rules_version
            for event in self.all_announcements()
            if isinstance(event, VersionAnnounced) and event.round not in self._editions
        ]
        return announced[-1] if announced else self.rules_version(self.last)

    def gazette(self, ref: PlayRef, lang: str | None = None) -> Report:
        return self.version_of(ref).gazette(*self.load(ref), self.wording(lang, ref))

    def paper(self, ref: PlayRef, lang: str | None = None) -> "Page":
        return self.version_of(ref).paper(*self.load(ref), self.wording(lang, ref))

    def wording(self, lang: str | None = None, ref: PlayRef | None = None) -> Wording:
        """That of a play's rules version, or else of the open round's."""
        version = self.rules_version(ref) if ref and ref.round else self.open_version()
        return self.game.version(version).wording(lang or self.state(START).lang)

    def _snapshot(self, ref: PlayRef) -> bytes | None:
        held = self._latest_snapshots.get(ref.key)
        if held or not self._is_milestone(ref):
            return held
        return self._milestones.get(ref.key) or self.cache.get(ref.key)

    def pass_milestone(self, ref: PlayRef, state: S) -> None:
        if self._is_milestone(ref):
            kept = [*self._milestones.items(), (ref.key, self.game.fold.pack(state))]
            self._milestones = dict(kept[-_MILESTONES_KEPT:])

    def keep_snapshot(self, ref: PlayRef, state: S) -> None:
        packed = self.game.fold.pack(state)
        self._latest_snapshots = dict([*self._latest_snapshots.items(), (ref.key, packed)][-3:])
        if self._is_milestone(ref):
            self.cache.put(ref.key, packed)

    def _is_milestone(self, ref: PlayRef) -> bool:
        return ref.round_no % self.game.ROUNDS_PER_SNAPSHOT == 0
