"""A report is named for its match, and the site has the last report of each."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property

from events.common import START
from projections.core.archive import Archive, SiteGazette
from projections.tabletop.state import T, TableState


def match_path(match: str, suffix: str = "html") -> str:
    return f"gazettes/{match.replace('/', '-')}.{suffix}"


def reported_actions(state: TableState) -> dict[str, str]:
    """Gives the last action of each match that has a result or is being played."""
    last_actions = dict(state.endings)
    if state.playing:
        last_actions[state.match] = state.action
    return last_actions


class MatchArchive(Archive[T]):
    @cached_property
    def _matches(self) -> list[tuple[int, int, str]]:
        """The first and the last action of each match, and its name. They are in order."""
        last_actions = self.now.abandoned | reported_actions(self.now)
        return sorted(
            (int(self.now.openings[match]), int(last), match)
            for match, last in last_actions.items()
        )

    def _match_at(self, label: str) -> tuple[str, bool]:
        """Gives the match that an action is part of, if any, and whether it is its last."""
        if label.isdecimal():
            action = int(label)
            begun = bisect_right(self._matches, action, key=lambda match: match[0])
            if begun:
                _, last, match = self._matches[begun - 1]
                if action <= last:
                    return match, action == last
        return "", False

    def match_title(self, label: str) -> str:
        match, _ = self._match_at(label)
        return self.say("view.match", match=match) if match else ""

    def is_interim(self, label: str) -> bool:
        _, is_last = self._match_at(label)
        return not is_last and label not in (START, self.now.action)

    def title(self, label: str) -> str:
        if label == START:
            return self.say("audit.title.opening")
        match, is_last = self._match_at(label)
        if not match:
            return self.say("audit.title.action", round=label)
        is_running = self.now.playing and match == self.now.match
        if is_last and not is_running:
            return self.match_title(label)
        return self.say("audit.title.interim", match=self.match_title(label), round=label)

    def first_path(self, label: str, after: T) -> str:
        return match_path(after.match)

    def on_site(self, editions: Mapping[str, int]) -> Iterator[SiteGazette]:
        for match, label in reported_actions(self.now).items():
            yield SiteGazette(match_path(match), label, editions[label])
