"""Decides what a phone's key is good for at this moment."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from cli.ui.phones.keys import Keys, Place
from ledger import Campaign

# A phone that is awake asks every second.
_SECONDS_UNTIL_AWAY = 6


class NotAdmittedError(Exception):
    """The key is unknown or was replaced, or is for another match or another campaign."""


class Admission(NamedTuple):
    """A phone that was let in, and how the campaign stood then."""

    campaign: Campaign
    # It is empty for a phone that only follows.
    player: str
    # What `Campaign.latest_match` returns.
    match: dict[str, Any]
    revision: str

    @property
    def can_order(self) -> bool:
        return bool(self.player and self.match["playing"])

    @property
    def stamp(self) -> str:
        """A text that changes with what this phone may see. Only a seat learns of secret orders."""
        return self.revision if self.can_order else str(self.match["last_seal"])


def place_in(folder: Path, match: dict[str, Any], player: str) -> Place:
    """Returns a player's seat in a campaign's latest match or, for no player, the onlookers'."""
    return Place(str(folder), match["id"] if player else match["first_seal"], player)


class Door:
    def __init__(self, keys: Keys, open_folder: Callable[[], Path | None]) -> None:
        self._keys = keys
        self._open_folder = open_folder
        # Nearly every request finds the campaign as it was, and need not fold it again.
        self._latest: tuple[Path, str, dict[str, Any]] | None = None
        self._last_seen: dict[str, float] = {}

    def admit(self, key: str) -> Admission:
        place = self._keys.place_of(key)
        folder = self._open_folder()
        if place is None or folder is None or place.folder != str(folder):
            raise NotAdmittedError
        campaign = Campaign(folder)
        revision = campaign.revision()
        match = self._match_of(campaign, folder, revision)
        if place != place_in(folder, match, place.player):
            raise NotAdmittedError
        self._last_seen[key] = time.monotonic()
        return Admission(campaign, place.player, match, revision)

    def is_connected(self, place: Place) -> bool:
        """Tells whether a phone has just used this place's key."""
        seen_at = self._last_seen.get(self._keys.key_for(place) or "")
        return seen_at is not None and time.monotonic() - seen_at < _SECONDS_UNTIL_AWAY

    def was_used(self, place: Place) -> bool:
        """Tells whether a phone has this place's key, even if it is asleep now."""
        return self._keys.key_for(place) in self._last_seen

    def _match_of(self, campaign: Campaign, folder: Path, revision: str) -> dict[str, Any]:
        latest = self._latest
        if latest is None or latest[:2] != (folder, revision):
            latest = (folder, revision, campaign.latest_match())
            self._latest = latest
        return latest[2]
