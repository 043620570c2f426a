"""The addresses that an earlier state of a site may have had, and that must go on working."""

from collections.abc import Iterator

from events.tabletop import MatchOpened
from projections.core.changes.amendments import changes_path
from projections.core.editions import SiteContents
from projections.replay.page import replay_path
from projections.tabletop.archive import match_path, superseded_path
from projections.tabletop.state import T


def former_addresses(contents: SiteContents[T]) -> Iterator[str]:
    """Yields the addresses of matches that were undone, and of reports that a correction replaced.

    The site may still have a page at some of them.
    """
    for edition in contents.undone:
        for opened in edition.play().all(MatchOpened):
            yield match_path(opened.match)
            yield match_path(opened.match, "txt")
            yield replay_path(opened.match)
    openings = _openings(contents)
    for amendment in contents.amendments:
        # Only the report of a match's last action so far had earlier editions on the site.
        replaced = {
            _match_at(int(pair.old.round), openings): pair.old.number for pair in amendment.pairs
        }
        for match, edition_count in replaced.items():
            if match:
                yield from _addresses_of_corrections(match, edition_count)


def _addresses_of_corrections(match: str, edition_count: int) -> Iterator[str]:
    yield changes_path(match)
    for number in range(1, edition_count + 1):
        yield superseded_path(match, number)
        yield superseded_path(match, number, "txt")


def _openings(contents: SiteContents[T]) -> dict[int, str]:
    """Returns each match that was ever begun, by the number of its first action."""
    openings = {int(action): match for match, action in contents.now.openings.items()}
    for edition in contents.undone:
        for opened in edition.play().all(MatchOpened):
            openings[int(edition.round)] = opened.match
    return openings


def _match_at(action: int, openings: dict[int, str]) -> str:
    """Returns the last match that had begun by an action, or "" if none had."""
    begun = [first_action for first_action in openings if first_action <= action]
    return openings[max(begun)] if begun else ""
