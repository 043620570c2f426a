"""A site's log.zip, opened as the part of `Campaign` that needs nothing but a log."""

from datetime import datetime
from typing import TYPE_CHECKING

from ledger.campaign.reading import Reading
from ledger.campaign.trying import Trying
from ledger.core.history import History
from projections.core.fold import CampaignState

if TYPE_CHECKING:
    from ledger.turbo2000.desk.desk import Desk


class PublishedLog(Reading, Trying):
    """`now` is the time by the page's clock, and `lang` the page's language."""

    def __init__(self, history: History[CampaignState], now: datetime, lang: str) -> None:
        super().__init__(history)
        self._now = now
        self._lang = lang
        self._open_desk: Desk | None = None

    def _desk(self, command: str, lang: str | None = None) -> "Desk":
        """Opens the desk only once: a form checks its sheet at every change, of the same log."""
        from ledger.turbo2000.desk.desk import Desk

        if self._open_desk is None:
            self._mail_game(command)
            self._open_desk = Desk(self._history, None, self._now, self._lang)
        return self._open_desk
