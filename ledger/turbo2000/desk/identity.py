"""Whether a sheet comes from the team's player: his name, his address, and his password."""

import hashlib
import hmac
import re
import secrets
from functools import lru_cache
from typing import NamedTuple

from events.names import name_key
from ledger.files.faults import RefusalError
from ledger.journal.players import Player
from ledger.mail.addresses import first_address, mail_addresses
from ledger.turbo2000.desk.incoming import Incoming

_SCRYPT = "scrypt:"
# Of the first release's hashes.
_PBKDF2_ITERATIONS = 20_000


class Particulars(NamedTuple):
    """What a file or mail can be believed to say of the player. The password is a new one."""

    name: str = ""
    address: str = ""
    password: str = ""


@lru_cache(maxsize=64)
def _hashed(password: str, salt: str) -> str:
    """Remembered, since each of a team's mails has the same one."""
    typed = " ".join(password.casefold().split()).encode(errors="replace")
    if salt.startswith(_SCRYPT):
        key = hashlib.scrypt(typed, salt=salt.encode(), n=2**14, r=8, p=5)
    else:
        key = hashlib.pbkdf2_hmac("sha256", typed, salt.encode(), _PBKDF2_ITERATIONS)
    return f"{salt}${key.hex()}"


def new_hash(password: str) -> str:
    return _hashed(password, _SCRYPT + secrets.token_hex(16))


def _matches(password: str, stored: str) -> bool:
    return hmac.compare_digest(_hashed(password, stored.partition("$")[0]), stored)


def is_another(known: str, given: str) -> bool:
    """Erika, E. Muster and Muster, Erika are all Erika Muster. Otto Muster is not."""
    few, many = sorted((re.findall(r"\w+", name_key(name)) for name in (known, given)), key=len)

    def alike(word: str, other: str) -> bool:
        return word.startswith(other) or other.startswith(word)

    return not all(any(alike(word, other) for other in many) for word in few)


def objection(incoming: Incoming, player: Player) -> RefusalError | None:
    """Why it may not speak for the player's team, if so. A text file is the game master's own."""
    team = player.team
    password = incoming.personal(team, "password")
    name = incoming.personal(team, "player")
    address = incoming.personal(team, "address")
    is_former = incoming.sender in mail_addresses(player.former_address)
    is_elsewhere = address and player.address and not _same_address(address, player.address)
    if is_former and incoming.sender not in mail_addresses(player.address):
        reason = "handed_over"
    elif player.password and password and not _matches(password, player.password):
        reason = "wrong_password"
    elif player.password and not password and incoming.mail:
        reason = "no_password"
    elif is_elsewhere and is_another(player.name, name) and not (player.password and password):
        reason = "name_in_use"
    else:
        return None
    return RefusalError(incoming.source, reason, team=team)


def _same_address(one: str, other: str) -> bool:
    shared = set(mail_addresses(one)) & set(mail_addresses(other))
    return bool(shared) or name_key(one) == name_key(other)


def is_other_mailbox(one: str, other: str) -> bool:
    """Whether letters for these two addresses on record would go to different places."""
    return first_address(one) != first_address(other)


def _address_given(incoming: Incoming, player: Player, *, is_newcomer: bool) -> str:
    """A postal address is completed by a mail address: the one on record, or a newcomer's own."""
    address = incoming.personal(player.team, "address")
    if not address or mail_addresses(address):
        return address
    if incoming.mail and is_newcomer:
        return f"{address}, {incoming.sender}"
    return ", ".join([address, *mail_addresses(player.address)[:1]])


def is_from_elsewhere(incoming: Incoming, player: Player, *, is_newcomer: bool) -> bool:
    """Whether it is a mail from another address than the team's, or than a newcomer gives."""
    if not incoming.mail:
        return False
    if is_newcomer:
        address = _address_given(incoming, player, is_newcomer=True)
        return incoming.sender not in mail_addresses(address)
    return incoming.sender not in mail_addresses(player.address)


def particulars(incoming: Incoming, player: Player, *, is_newcomer: bool) -> Particulars:
    """What it changes in the list of players. A sender who is not proven changes nothing."""
    team = player.team
    name = incoming.personal(team, "player")
    is_proven = (
        is_newcomer or player.password or not is_from_elsewhere(incoming, player, is_newcomer=False)
    )
    if not is_proven or objection(incoming, player) or is_another(player.name, name):
        return Particulars()
    first_password = "" if player.password else incoming.personal(team, "password")
    return Particulars(
        name,
        _address_given(incoming, player, is_newcomer=is_newcomer),
        incoming.personal(team, "new_password") or first_password,
    )
