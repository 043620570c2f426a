"""The log as a sequence of rounds, and the state after each."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import chain, takewhile
from typing import TYPE_CHECKING, Generic, Self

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
from events.errors import LogError
from ledger.core.game import Game, RulesVersion
from ledger.core.play_ref import PlayRef
from ledger.store.cache import NO_CACHE, Cache
from ledger.store.commits import Commit
from ledger.store.log import Log
from ledger.store.source import CommitSource
from projections.core.fold import S
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.wording import Wording
from projections.core.wording.errors import error_for

if TYPE_CHECKING:
    from projections.render.document import Page

_MILESTONES_KEPT = 12
_LATEST_SNAPSHOTS_KEPT = 3


class History(Generic[S]):
    """Finds the plays in a log, and folds the state after any of them.

    A play is one edition of a round. It is in force until an amendment or an undo supersedes it.
    """

    def __init__(
        self, source: CommitSource, game_named: Callable[[str], Game[S]], cache: Cache = NO_CACHE
    ) -> None:
        self.cache = cache
        self.game_named = game_named
        self.log = Log(source, cache)
        self.refs: list[PlayRef] = []
        self.in_force: dict[str, PlayRef] = {}
        self._editions: dict[str, list[PlayRef]] = {}
        self._listed: list[Commit] = []
        # A report asks for the states before and after its round, and may do so several times.
        self._latest_snapshots: dict[str, bytes] = {}
        # The states after milestones: see `_is_milestone`. An audit has no cache, and without these
        # it would fold the whole log again at every undo.
        self._milestones: dict[str, bytes] = {}
        # The announcements of each commit that has any. Every round asks for them, so they are
        # kept.
        self._announced: dict[str, list[Announcement]] = {}

    @property
    def game(self) -> Game[S]:
        return self.game_named(self.log.commits[0].header.game)

    @property
    def last(self) -> PlayRef:
        if not self.in_force:
            raise error_for("history.no_round", LogError)
        return next(reversed(self.in_force.values()))

    def refresh(self, *, only_recent: bool = False) -> Self:
        """Reads what was added to the log since the last call, and returns this history."""
        self.log.refresh(only_recent=only_recent)
        if not self.log.commits:
            self.require_campaign()
        self.list_plays()
        return self

    def require_campaign(self) -> None:
        if self.log.is_empty():
            nothing = error_for("history.no_campaign", place=self.log.source.place)
            raise nothing.remedied_by("campaign")

    def list_plays(self) -> None:
        """Brings `refs` and `in_force` up to date with the commits that the log has read."""
        commits = self.log.commits
        listed_count = len(self._listed)
        # Seals are chained, so if the last listed commit is still there, all before it are too.
        log_was_replaced = listed_count > 0 and (
            len(commits) < listed_count or commits[listed_count - 1] != self._listed[-1]
        )
        if log_was_replaced:
            self.refs = []
            self.in_force = {}
            self._editions = {}
            self._listed = []
        if commits[0].header.rounds != (START,):
            raise error_for("history.no_start", LogError)
        self._add_plays_of(commits[len(self._listed) :])

    def _add_plays_of(self, commits: list[Commit]) -> None:
        """Adds a `PlayRef` for each play in these new commits, and updates which are in force."""
        refs = self.refs
        in_force = self.in_force
        first_seq = refs[-1].first_seq + refs[-1].span.events if refs else 1
        for commit in commits:
            # A commit of announcements names no round, and is listed under the empty name.
            for place, label in enumerate(commit.header.rounds or ("",)):
                # A round that is played again or undone goes out of force, with all rounds after
                # it.
                superseded_from = commit.header.retracted_by(label) or label
                while superseded_from in in_force:
                    in_force.popitem()
                after = next(reversed(in_force.values()), None)
                editions = self._editions.setdefault(label, [])
                edition = len(editions) + 1
                span = commit.spans[place]
                ref = PlayRef(label, len(in_force), edition, commit, span, first_seq, after)
                refs.append(ref)
                editions.append(ref)
                first_seq += span.events
                if label:
                    in_force[label] = ref
        self._listed += commits

    def ref(self, label: str | None = None, edition: int | None = None) -> PlayRef:
        """Returns a round's play: by default the last round's, in its latest edition."""
        editions = self.editions(self.last.round) if label is None else self._editions_of(label)
        latest = editions[-1]
        if edition is None:
            return latest
        if not 1 <= edition <= len(editions):
            name = label or latest.round
            raise error_for("history.no_edition", round=name, edition=edition, latest=len(editions))
        return editions[edition - 1]

    def _editions_of(self, typed: str) -> list[PlayRef]:
        """Returns the editions of the round whose name was typed, or raises if there is none."""
        if label := self._round_named(typed):
            return self._editions[label]
        meant = re.sub(r"\W+", "/", typed.lower())
        if self._round_named(meant):
            raise error_for("history.misspelt_round", typed=typed, meant=meant)
        raise self.game.reports.no_such_round(typed, self.last.round, self.state())

    def _round_named(self, name: str) -> str | None:
        """Returns the round of that name or, for the name of a match, its last round."""
        if name in self._editions:
            return name
        match_span = self.state().span_of(name)
        return match_span[-1] if match_span else None

    def refs_named(self, label: str | None, edition: int | None = None) -> list[PlayRef]:
        """Returns the play of the round `label` or, if that names a match, its plays in order."""
        last = self.ref(label, edition)
        match_span = self.state().span_of(label) if label and label != last.round else None
        if not match_span:
            return [last]
        refs = []
        for ref in chain([last], last.lineage()):
            refs.append(ref)
            if ref.round == match_span[0]:
                break
        return refs[::-1]

    def undoable(self, ref: PlayRef) -> PlayRef | None:
        """Returns the play that would be cancelled if an undo came after `ref`, or None.

        That is the latest play up to `ref` which is neither an undo nor the opening.
        """
        for earlier in chain([ref], ref.lineage()):
            if earlier.after and not self.retracted_by(earlier.round):
                return earlier
        return None

    def retracted_by(self, label: str) -> str:
        """Returns the round that the round `label` undoes, or "" if `label` is no undo."""
        return self.editions(label)[0].commit.header.retracted_by(label)

    def ref_with(self, label: str | None, seq: int, edition: int | None = None) -> PlayRef:
        """Returns the play that holds the event number `seq`, even a superseded play.

        If `label` names a round or a match, it raises unless the event belongs to that. With
        `edition`, the event must also belong to that edition.
        """
        holder = next((ref for ref in self.refs if ref.round and ref.holds(seq)), None)
        if holder and label is None:
            label = holder.round
        wanted = self.ref(label, edition)
        named_refs = self.refs_named(label, edition)
        if holder and any(ref.round == holder.round for ref in named_refs):
            if edition is None or any(ref is holder for ref in named_refs):
                return holder
            raise error_for(
                "history.event_in_other_edition",
                event=seq,
                round=holder.round,
                edition=holder.edition,
            )
        last_seq = wanted.first_seq + wanted.span.events - 1
        raise error_for(
            "history.event_elsewhere" if holder else "history.no_such_event",
            round=wanted.round,
            first=wanted.first_seq,
            last=last_seq,
            event=seq,
            holder=holder.round if holder else None,
        )

    def editions(self, label: str) -> list[PlayRef]:
        return self._editions[label]

    def played_at(self, label: str) -> datetime:
        """Returns when a round was first played, by the game master's clock."""
        return datetime.fromisoformat(self.editions(label)[0].commit.header.time)

    def opened_at(self) -> datetime:
        """Returns when the open round began."""
        return self.played_at(self.last.round)

    def refs_in(self, commit: int) -> list[PlayRef]:
        """Returns the plays of one commit."""
        first = bisect_left(self.refs, commit, key=lambda ref: ref.commit.number)
        return list(takewhile(lambda ref: ref.commit.number == commit, self.refs[first:]))

    def commit_sealed(self, seal: str) -> Commit | None:
        return next((commit for commit in reversed(self.log.commits) if commit.seal == seal), None)

    def is_superseded(self, ref: PlayRef) -> bool:
        """Tells whether an amendment or an undo has put a play out of force."""
        return bool(ref.round) and self.in_force.get(ref.round) is not ref

    def all_announcements(self) -> Iterator[Announcement]:
        for ref in self._editions.get("", []):
            if ref.key not in self._announced:
                self._announced[ref.key] = self.play(ref).all(Announcement)
            yield from self._announced[ref.key]

    def announcements(self, label: str) -> list[Announcement]:
        """Returns the announcements that were logged while that round was open."""
        return [event for event in self.all_announcements() if event.round == label]

    def carried(self, undone: str, label: str) -> list[Announcement]:
        """Returns the lasting announcements that an undo must repeat, so that they are not lost.

        `label` is the undo's own round, and `undone` is the round that it cancels, or "" for none.
        The undo goes back to the state before `undone`, which lacks all that was announced since.
        """
        if not undone:
            return []
        return [
            event
            for event in self.all_announcements()
            if isinstance(event, LastingAnnouncement)
            and int(undone) <= int(event.round) < int(label)
        ]

    def commitment(self) -> str:
        """Returns the hash that the open round's seed must have. A new master seed replaces it."""
        state = self.state()
        for event in reversed(self.announcements(state.open_round)):
            if isinstance(event, Reseeded):
                return event.commitment
        return state.commitment

    def up_to(self, label: str | None = None) -> list[PlayRef]:
        """Returns the plays from the opening to that round, by default to the last."""
        last = self.ref(label)
        return [last, *last.lineage()][::-1]

    def read(self, ref: PlayRef) -> bytes:
        return self.log.read(ref.commit, ref.span)

    def _decode(self, ref: PlayRef, lines: bytes) -> list[Event]:
        try:
            return self.game.codec.decode(lines)
        except UnreadableEventError as error:
            raise error_for(
                "history.unreadable_event",
                LogError,
                commit=ref.commit.number,
                event=ref.first_seq + error.index,
                cause=error,
            ) from error

    def play(self, ref: PlayRef, lines: bytes | None = None) -> Play:
        """Reads a play's events. A caller who has its `lines` already can pass them."""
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
        """Returns the state after a play, or the empty state for None. The caller may change it.

        It starts from the nearest snapshot, and folds only the plays after that.
        """
        fold = self.game.fold
        unfolded: list[PlayRef] = []
        snapshot = None
        while ref and not (snapshot := self._snapshot(ref)):
            unfolded.append(ref)
            ref = ref.after
        state = fold.unpack(snapshot) if snapshot else fold.empty()
        for ref in reversed(unfolded):
            fold.apply(state, self.play(ref))
            is_the_wanted_state = ref is unfolded[0]
            if is_the_wanted_state or (self._is_milestone(ref) and self.cache.folder()):
                self.keep_snapshot(ref, state)
        return state

    def state(self, label: str | None = None) -> S:
        """Returns the state after a round, by default after the last."""
        return self.state_after(self.ref(label))

    def open_state(self) -> S:
        """Returns the latest state, with all that has been announced since."""
        state = self.state()
        return self.game.fold.announce(state, self.announcements(state.open_round))

    def state_before(self, ref: PlayRef) -> S:
        """Returns the state that a play started from, with what was announced for its round."""
        announced = self.announcements(ref.round) if ref.after else ()
        return self.game.fold.announce(self.state_after(ref.after), announced)

    def load(self, ref: PlayRef) -> tuple[S, Play, S]:
        """Returns the state before a play, the play itself, and the state after it."""
        return self.state_before(ref), self.play(ref), self.state_after(ref)

    def rules_version(self, ref: PlayRef) -> int:
        """Returns the version of the rules that a round was played by."""
        first_line = self.read(ref).partition(b"\n")[0] + b"\n"
        match self._decode(ref, first_line):
            case [RoundOpened() as opened]:
                return opened.rules_version
        raise error_for("history.not_opened", LogError, commit=ref.commit.number)

    def version_of(self, ref: PlayRef) -> RulesVersion[S]:
        return self.game.version(self.rules_version(ref))

    def open_version(self) -> int:
        """Returns the open round's rules version: the last round's, unless one is announced."""
        announced = [
            event.rules_version
            for event in self.all_announcements()
            # A round without editions is not played yet, so it is the open round.
            if isinstance(event, VersionAnnounced) and event.round not in self._editions
        ]
        return announced[-1] if announced else self.rules_version(self.last)

    def gazette(self, ref: PlayRef, lang: str | None = None) -> Report:
        return self.version_of(ref).gazette(*self.load(ref), self.wording(lang, ref))

    def paper(self, ref: PlayRef, lang: str | None = None) -> "Page":
        """Returns a play's gazette as blocks, for HTML and PDF."""
        return self.version_of(ref).paper(*self.load(ref), self.wording(lang, ref))

    def wording(self, lang: str | None = None, ref: PlayRef | None = None) -> Wording:
        """Returns the wording of a play's rules version, or else of the open round's."""
        version = self.rules_version(ref) if ref and ref.round else self.open_version()
        return self.game.version(version).wording(lang or self.state(START).lang)

    def _snapshot(self, ref: PlayRef) -> bytes | None:
        """Returns the packed state after a play, if memory or the cache has it."""
        if snapshot := self._latest_snapshots.get(ref.key):
            return snapshot
        if not self._is_milestone(ref):
            return None
        return self._milestones.get(ref.key) or self.cache.get(ref.key)

    def pass_milestone(self, ref: PlayRef, state: S) -> None:
        """Keeps the state after a play in memory, if a cache would keep that state."""
        if self._is_milestone(ref):
            self._milestones[ref.key] = self.game.fold.pack(state)
            _drop_oldest(self._milestones, _MILESTONES_KEPT)

    def keep_snapshot(self, ref: PlayRef, state: S) -> None:
        """Keeps the state after a play in memory and, for a milestone, in the cache."""
        packed = self.game.fold.pack(state)
        self._latest_snapshots[ref.key] = packed
        _drop_oldest(self._latest_snapshots, _LATEST_SNAPSHOTS_KEPT)
        if self._is_milestone(ref):
            self.cache.put(ref.key, packed)

    def _is_milestone(self, ref: PlayRef) -> bool:
        """Tells whether a play is a milestone: one of those whose state a cache keeps."""
        return ref.round_no % self.game.ROUNDS_PER_SNAPSHOT == 0


def _drop_oldest(snapshots: dict[str, bytes], most: int) -> None:
    while len(snapshots) > most:
        del snapshots[next(iter(snapshots))]
