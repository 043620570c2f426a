"""Sorts the actions that amendments have played again by the matches that they belong to."""

from bisect import bisect_right
from collections import defaultdict
from typing import Generic, NamedTuple

from events.common import Amended
from projections.core.changes.amendments import corrected_rounds
from projections.core.editions import EditionPair, LoggedAmendment, SiteContents
from projections.core.plays import Play
from projections.tabletop.archive import last_actions
from projections.tabletop.state import T


class MatchChange(NamedTuple, Generic[T]):
    """The part of an amendment that concerns one match."""

    amendment: LoggedAmendment[T]
    # The match's own actions that were played again.
    during: list[EditionPair[T]]
    # Those after its end, up to the next match.
    afterwards: list[EditionPair[T]]


def is_corrected(play: Play) -> bool:
    """Tells whether an amendment changed this action's inputs, and not only played it again."""
    return any(play.round in corrected_rounds(note) for note in play.all(Amended))


class CorrectedMatches(Generic[T]):
    """Knows which of a site's matches were corrected or played again, and by which amendments.

    `changes` has those amendments by match, the latest first. `reports` has each match's report,
    in the edition that is in force.
    """

    def __init__(self, contents: SiteContents[T]) -> None:
        state = contents.now
        self._last_actions = last_actions(state)
        self._matches = sorted(self._last_actions, key=lambda match: int(state.openings[match]))
        self._first_actions = [int(state.openings[match]) for match in self._matches]
        self._corrected_by_commit: dict[int, list[str]] = {}
        self.changes: dict[str, list[MatchChange[T]]] = {}
        self._in_force = {edition.round: edition for edition in contents.editions}
        self.reports = {match: self._in_force[label] for match, label in self._last_actions.items()}
        for amendment in reversed(contents.amendments):
            for match, change in self._split(amendment).items():
                if self._still_counts(change):
                    self.changes.setdefault(match, []).append(change)

    @property
    def key(self) -> str:
        """A text that changes whenever an action could come to belong to another match."""
        return str(self._first_actions)

    def match_of(self, label: str) -> str:
        """Returns the last match that had begun by the action `label`, or "" if none had."""
        begun = bisect_right(self._first_actions, int(label))
        return self._matches[begun - 1] if begun else ""

    def _split(self, amendment: LoggedAmendment[T]) -> dict[str, MatchChange[T]]:
        """Returns an amendment's part for each match that it has reached."""
        changes: dict[str, MatchChange[T]] = defaultdict(lambda: MatchChange(amendment, [], []))
        for pair in amendment.pairs:
            match = self.match_of(pair.new.round)
            if not match:
                continue
            if int(pair.new.round) <= int(self._last_actions[match]):
                changes[match].during.append(pair)
            else:
                changes[match].afterwards.append(pair)
        return changes

    def corrected_by(self, amendment: LoggedAmendment[T]) -> list[str]:
        """Returns the matches whose inputs an amendment has changed."""
        if amendment.commit not in self._corrected_by_commit:
            matches = []
            for match, change in self._split(amendment).items():
                if self._still_counts(change) and _has_corrected_action(change):
                    matches.append(match)
            self._corrected_by_commit[amendment.commit] = matches
        return self._corrected_by_commit[amendment.commit]

    def _still_counts(self, change: MatchChange[T]) -> bool:
        """Tells whether any of a match's actions that were played again has escaped an undo."""
        return any(pair.new.round in self._in_force for pair in change.during)


def _has_corrected_action(change: MatchChange[T]) -> bool:
    return any(is_corrected(pair.new.play()) for pair in change.during)
