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
    """A log that a page can read and try sheets on. `now` and `lang` are those of the page."""

    def __init__(self, history: History[CampaignState], now: datetime, lang: str) -> None:
        super().__init__(history)
        self._now = now
        self._lang = lang
        self._open_desk: Desk | None = None

    def _desk(self, command: str, lang: str | None = None, *, log_only: bool = False) -> "Desk":
        """Returns the order desk. It is opened only once, since a form needs it at every edit."""
        from ledger.turbo2000.desk.desk import Desk

        if self._open_desk is None:
            # This raises for a table game, which has no desk.
            self._mail_game(command)
            self._open_desk = Desk(self._history, None, self._now, self._lang)
        return self._open_desk
