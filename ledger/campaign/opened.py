"""What all parts of `Campaign` share: its folder, its history, and the way to write."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from events.common import START
from events.errors import UNFORESEEN
from ledger.campaign import clock
from ledger.campaign.paths import PathLike
from ledger.core.history import History
from ledger.core.mail_game import Desk, MailGame, as_mail_game
from ledger.core.writer import Writer, open_writer
from ledger.games import game_named
from ledger.store.cache import Cache
from ledger.store.folder import Folder
from ledger.store.private import UnsavedPrivate
from ledger.store.source import LogFolder
from projections.core.fold import CampaignState, S

C = TypeVar("C", bound="OpenedCampaign")
P = ParamSpec("P")
R = TypeVar("R")


def reads(
    method: Callable[Concatenate[C, P], R],
) -> Callable[Concatenate[C, P], R]:
    """Reports take the log for sound. When one stumbles, an audit tells a forgery from a bug."""

    @wraps(method)
    def guarded(campaign: C, /, *args: P.args, **kwargs: P.kwargs) -> R:
        with campaign._blaming_a_forged_log():
            return method(campaign, *args, **kwargs)

    return guarded


def tell(warn: Callable[[str], None] | None, warnings: Iterable[str]) -> None:
    for warning in warnings:
        if warn:
            warn(warning)


class OpenedCampaign:
    def __init__(self, folder: PathLike) -> None:
        """Opens the campaign in `folder`. For reading, its log/ is enough."""
        self._folder = Folder(Path(folder))
        self._history = self._cached()
        self._history.require_campaign()

    @property
    def kind(self) -> str:
        """How its game is played: by "mail", at a "table", or at a table and as a "league"."""
        return self._history.refresh().game.KIND

    @property
    def open_round(self) -> str:
        """The round that is to be played next."""
        return self._history.refresh().state().open_round

    @property
    def rounds(self) -> list[str]:
        """The rounds played so far, in order."""
        return [label for label in self._history.refresh().in_force if label != START]

    def _cached(self) -> History[CampaignState]:
        return History(LogFolder(self._folder), game_named, Cache(self._folder.cache))

    def _uncached(self) -> History[CampaignState]:
        return History(LogFolder(self._folder), game_named)

    @contextmanager
    def _blaming_a_forged_log(self) -> Iterator[None]:
        try:
            yield
        except UNFORESEEN:
            from ledger.audit.verify import require_sound

            require_sound(self._uncached())
            raise

    @contextmanager
    def _writer(self, history: History[S]) -> Iterator[Writer[S]]:
        with open_writer(history, self._folder, clock.now) as writer:
            yield writer
            if isinstance(history.game, MailGame) and self._folder.post_settings.exists():
                from ledger.post.hosts import note_manual_write

                note_manual_write(history.game, writer, self._folder)

    def _desk(self, command: str) -> Desk:
        """For reading. Whatever it has to change in private/ stays in memory."""
        private = UnsavedPrivate(self._folder.private) if self._folder.private.is_dir() else None
        return self._mail_game(command).desk(self._history, private, clock.now())

    def _mail_game(self, command: str) -> MailGame[CampaignState]:
        return as_mail_game(self._history.refresh().game, command)
