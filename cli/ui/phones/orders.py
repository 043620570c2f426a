"""Takes the orders that phones send."""

import threading
from collections import deque
from typing import Annotated

import msgspec

from cli.ui.phones.door import Admission
from ledger import CampaignChangedError

_MOST_REMEMBERED = 500


class Sending(msgspec.Struct, forbid_unknown_fields=True):
    """What a phone sends with one tap: orders, or else the car whose order is to be taken back."""

    # The phone makes it up, and sends it again for as long as it has no answer.
    id: Annotated[str, msgspec.Meta(min_length=1, max_length=64)]
    round: str
    lines: list[str] = []
    withdraw: int | None = None


class Orders:
    """Remembers the latest sendings, so that one whose answer was lost counts only once."""

    def __init__(self) -> None:
        self._taken: deque[tuple[str, str, str]] = deque(maxlen=_MOST_REMEMBERED)
        self._lock = threading.Lock()

    def take(self, admission: Admission, sending: Sending) -> None:
        """Stores a sending. Raises `CampaignChangedError` if its round is not the open one."""
        player = admission.player
        mark = (admission.match["id"], player, sending.id)
        with self._lock:
            if mark in self._taken:
                return
            # The key was checked for this round. A later one could belong to another match.
            if not admission.can_order or sending.round != admission.match["open_round"]:
                raise CampaignChangedError(sending.round)
            if sending.withdraw is None:
                admission.campaign.give_orders(player, *sending.lines, round=sending.round)
            else:
                admission.campaign.withdraw_order(player, sending.withdraw, round=sending.round)
            self._taken.append(mark)
