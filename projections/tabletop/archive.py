"""Names a table game's reports for their matches. The site has the last report of each."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from events.common import START
from projections.core.archive import Archive, SiteGazette
from projections.tabletop.state import T, TableState


def match_path(match: str, suffix: str = "html") -> str:
    """Returns where the site has a match's report."""
    return f"gazettes/{match.replace('/', '-')}.{suffix}"


def superseded_path(match: str, edition: int, suffix: str = "html") -> str:
    """Returns where the site has an edition of a match's report that a correction has replaced."""
    return match_path(f"{match}-edition-{edition}", suffix)


def reported_actions(state: TableState) -> dict[str, str]:
    """Returns the last action of each match that has a result or is being played."""
    last_actions = dict(state.endings)
    if state.playing:
        last_actions[state.match] = state.action
    return last_actions


def last_actions(state: TableState) -> dict[str, str]:
    """Returns the last action of every match, abandoned ones too, in the order of the matches."""
    # A league's race can be abandoned and then be run again under the same name.
    actions = state.abandoned | reported_actions(state)
    return dict(sorted(actions.items(), key=lambda item: int(item[1])))


class _Match(NamedTuple):
    first_action: int
    last_action: int
    name: str


class MatchArchive(Archive[T]):
    @cached_property
    def _matches(self) -> list[_Match]:
        """All matches, in the order in which they began."""
        return sorted(
            _Match(int(self.now.openings[match]), int(last), match)
            for match, last in last_actions(self.now).items()
        )

    def _latest_match(self, label: str) -> _Match | None:
        """Returns the last match that had begun by the action `label`, or None if none had."""
        if not label.isdecimal():
            return None
        begun = bisect_right(self._matches, int(label), key=lambda match: match.first_action)
        return self._matches[begun - 1] if begun else None

    def match_of(self, label: str) -> str:
        """Returns the name of the match that an action is in, or "" for one between matches."""
        match = self._latest_match(label)
        return match.name if match and int(label) <= match.last_action else ""

    def match_title(self, label: str) -> str:
        """Returns the title of the match that an action is in, or "" for one between matches."""
        if label == START:
            return self.title(label)
        match = self.match_of(label)
        return self.say("view.match", match=match) if match else ""

    def is_interim(self, label: str) -> bool:
        """Tells whether the report after an action is only a step towards a later report.

        That is true of every action but the log's opening, its latest action, and a match's last.
        """
        if label in (START, self.now.action):
            return False
        match = self._latest_match(label)
        return not match or int(label) != match.last_action

    def title(self, label: str) -> str:
        """Returns the title of the report after the action `label`.

        Only a match's final report has just the name of the match. The reports during and between
        matches also have the action's number.
        """
        if label == START:
            return self.say("audit.title.opening")
        match = self._latest_match(label)
        if not match:
            return self.say("audit.title.action", round=label)
        match_title = self.say("view.match", match=match.name)
        if int(label) > match.last_action:
            return self.say("audit.title.after", match=match_title, round=label)
        is_running = self.now.playing and match.name == self.now.match
        if is_running or int(label) < match.last_action:
            return self.say("audit.title.interim", match=match_title, round=label)
        return match_title

    def first_path(self, label: str, after: T) -> str:
        return match_path(after.match)

    def on_site(self, editions: Mapping[str, int]) -> Iterator[SiteGazette]:
        """Yields every edition of each match's report.

        That of an abandoned match is left out, since the sites of earlier releases lack it.
        """
        for match, label in reported_actions(self.now).items():
            for superseded in range(1, editions[label]):
                yield SiteGazette(superseded_path(match, superseded), label, superseded)
            yield SiteGazette(match_path(match), label, editions[label])

    def former_paths(self, label: str, edition: int, after: T) -> list[str]:
        """Returns the match's address, and that of its superseded edition of this number.

        A correction during a match puts a report there, which a later correction may replace.
        """
        return [match_path(after.match), superseded_path(after.match, edition)]
