"""Erases a former player's mail and address from private/."""

from typing import Any

from events.base import Event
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
from projections.core.wording import Wording
from projections.render import layout


def erase(
    writer: Writer[CampaignState], typed_address: str, say: Wording, *, dry_run: bool
) -> Report:
    """Erases from private/ the mails, name and address of the person at `typed_address`.

    Raises if he plays a team, or if a team's waiting sheet or player would change. With `dry_run`,
    it only says what it would erase.
    """
    address = _one_address(typed_address, say)
    private = writer.private
    desk = Desk(writer.history, private, writer.now)
    _require_no_player(desk, address, say)
    erasure = erasure_of(desk.journal, address)
    if not (erasure.deleted_mails or erasure.changed_mails or erasure.journal_files):
        raise say.refusal("post.erase.nothing", address=address)
    if _would_change_the_game(erasure, writer):
        raise say.refusal("post.erase.still_counts", address=address)
    count = len(erasure.deleted_mails)
    data = {"address": address, "mails": count, "erased": not dry_run}
    if dry_run:
        text = say("post.erase.preview", address=address, count=count)
        return Report(layout.page(layout.wrap(text)), data | {"summary": text})
    # The cache and the record of the last pass can hold the address too. They go first, because
    # after a crash the command could not be repeated once the journal lacks the address.
    if not private.cache.discard():
        raise say.refusal("post.erase.cache", folder=private.root / CACHE)
    private.remove(last_pass.FILE)
    erasure.carry_out(private)
    text = say("post.erase.done", address=address, count=count)
    return Report(layout.page(layout.wrap(text)), data | {"summary": text})


def _one_address(typed: str, say: Wording) -> str:
    """Returns the mail address in a text. Raises unless the text has exactly one."""
    addresses = mail_addresses(typed)
    if len(addresses) != 1:
        raise say.refusal("post.erase.no_address", typed=repr(typed))
    return addresses[0]


def _require_no_player(desk: Desk, address: str, say: Wording) -> None:
    """Raises if the address belongs to somebody who plays a team."""
    for player in list_players(desk).data:
        if address in mail_addresses(player["address"]):
            raise say.refusal("post.erase.plays", address=address, team=player["team"])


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
