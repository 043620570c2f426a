"""Erases a former player's mail and address from private/."""

from typing import Any

from events.base import Event
from events.errors import PitbookError
from ledger.core.writer import Writer
from ledger.journal.erasing import Erasure, erasure_of
from ledger.mail.addresses import mail_addresses
from ledger.post import last_pass
from ledger.store.cache import NO_CACHE
from ledger.store.private import CACHE, Private, UnsavedPrivate
from ledger.turbo2000.desk.address_book import list_players
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.resolving import waiting_orders
from projections.core.fold import CampaignState
from projections.core.report import Report
from projections.render import layout


def erase(writer: Writer[CampaignState], typed_address: str, *, dry_run: bool) -> Report:
    """Erases from private/ the mails, name and address of the person at `typed_address`.

    Raises if he plays a team, or if a team's waiting sheet or player would change. With `dry_run`,
    it only says what it would erase.
    """
    address = _one_address(typed_address)
    private = writer.private
    desk = Desk(writer.history, private, writer.now)
    _require_no_player(desk, address)
    erasure = erasure_of(desk.journal, address)
    if not (erasure.deleted_mails or erasure.changed_mails or erasure.journal_files):
        raise PitbookError(f"private/ has nothing of {address}.")
    if _would_change_the_game(erasure, writer):
        raise PitbookError(
            f"What came from {address} still counts for a team: as its waiting sheet, or as the "
            "source of its player's name or password. It cannot be erased yet."
        )
    count = len(erasure.deleted_mails)
    data = {"address": address, "mails": count, "erased": not dry_run}
    if dry_run:
        text = f"This erases {address} from private/, with his name and his kept mails ({count})."
        return Report(layout.page(layout.wrap(text)), data)
    # The cache and the record of the last pass can hold the address too. They go first, because
    # after a crash the command could not be repeated once the journal lacks the address.
    if not private.cache.discard():
        raise PitbookError(f"Please delete the folder {private.root / CACHE}, and try again.")
    private.remove(last_pass.FILE)
    erasure.carry_out(private)
    text = (
        f"Erased {address} from private/, with his kept mails ({count}). Your mailbox, your "
        "earlier backups, and the files that you have written yourself are not changed."
    )
    return Report(layout.page(layout.wrap(text)), data)


def _one_address(typed: str) -> str:
    """Returns the mail address in a text. Raises unless the text has exactly one."""
    addresses = mail_addresses(typed)
    if len(addresses) != 1:
        raise PitbookError(f"{typed!r} is no mail address. One is written like erika@example.org.")
    return addresses[0]


def _require_no_player(desk: Desk, address: str) -> None:
    """Raises if the address belongs to somebody who plays a team."""
    for player in list_players(desk).data:
        if address in mail_addresses(player["address"]):
            raise PitbookError(
                f"{address} is the address of {player['team']}. Only a former player can be "
                "erased: first hand the team over or withdraw it, or retract a newcomer's sheet."
            )


def _would_change_the_game(erasure: Erasure, writer: Writer[CampaignState]) -> bool:
    """Tries the erasure in memory, and tells whether it changes the players or their orders."""
    erased = UnsavedPrivate(writer.private.root)
    # The cached state is that from before the erasure, so it must not be used.
    erased.cache = NO_CACHE
    erasure.carry_out(erased)
    return _players_and_orders(writer, erased) != _players_and_orders(writer, writer.private)


def _players_and_orders(
    writer: Writer[CampaignState], private: Private
) -> tuple[list[dict[str, Any]], list[Event]]:
    desk = Desk(writer.history, private, writer.now)
    return list_players(desk).data, waiting_orders(desk)
