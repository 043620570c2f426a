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
# The first release hashed passwords with PBKDF2. Its salts lack the prefix above.
_PBKDF2_ITERATIONS = 20_000


class Particulars(NamedTuple):
    """What a file or mail can be believed to say of the player. The password is a new one."""

    name: str = ""
    address: str = ""
    password: str = ""


@lru_cache(maxsize=64)
def _hashed(password: str, salt: str) -> str:
    """Returns a password's hash, as "salt$hash". Case and spacing make no difference.

    It is cached, since hashing is slow and each of a team's mails has the same password.
    """
    typed = " ".join(password.casefold().split()).encode(errors="replace")
    if salt.startswith(_SCRYPT):
        key = hashlib.scrypt(typed, salt=salt.encode(), n=2**14, r=8, p=5)
    else:
        key = hashlib.pbkdf2_hmac("sha256", typed, salt.encode(), _PBKDF2_ITERATIONS)
    return f"{salt}${key.hex()}"


def new_hash(password: str) -> str:
    """Hashes a password with a fresh salt."""
    return _hashed(password, _SCRYPT + secrets.token_hex(16))


def _matches(password: str, stored_hash: str) -> bool:
    salt, _, _ = stored_hash.partition("$")
    return hmac.compare_digest(_hashed(password, salt), stored_hash)


def is_other_person(known_name: str, given_name: str) -> bool:
    """Tells whether two names must be those of different people.

    Erika, E. Muster and Muster, Erika are all Erika Muster. Otto Muster is not.
    """
    known_words = re.findall(r"\w+", name_key(known_name))
    given_words = re.findall(r"\w+", name_key(given_name))
    shorter_name, longer_name = sorted([known_words, given_words], key=len)
    return not all(_has_word_like(word, longer_name) for word in shorter_name)


def _has_word_like(wanted: str, words: list[str]) -> bool:
    """Tells whether any of the words begins with `wanted`, or is how `wanted` begins."""
    return any(wanted.startswith(word) or word.startswith(wanted) for word in words)


def objection_to_sender(incoming: Incoming, player: Player) -> RefusalError | None:
    """Returns why a file or mail may not speak for the player's team, or None if it may."""
    team = player.team
    password = incoming.personal(team, "password")
    is_from_former_address = incoming.sender in mail_addresses(player.former_address)
    if is_from_former_address and incoming.sender not in mail_addresses(player.address):
        return RefusalError(incoming.source, "handed_over", team=team)
    if player.password and password:
        if _matches(password, player.password):
            return None
        return RefusalError(incoming.source, "wrong_password", team=team)
    # A text file is the game master's own, and needs no password.
    if player.password and incoming.mail:
        return RefusalError(incoming.source, "no_password", team=team)
    if _is_signed_by_stranger(incoming, player):
        return RefusalError(incoming.source, "name_in_use", team=team)
    return None


def _is_signed_by_stranger(incoming: Incoming, player: Player) -> bool:
    """Tells whether the sheets give both another name and another address than the player's."""
    address = incoming.personal(player.team, "address")
    if not address or not player.address or _is_same_address(address, player.address):
        return False
    return is_other_person(player.name, incoming.personal(player.team, "player"))


def _is_same_address(first: str, second: str) -> bool:
    """Tells whether two addresses share a mail address, or are the same postal address."""
    shared_mailboxes = set(mail_addresses(first)) & set(mail_addresses(second))
    return bool(shared_mailboxes) or name_key(first) == name_key(second)


def is_other_mailbox(first: str, second: str) -> bool:
    """Tells whether letters for these two addresses on record would go to different places."""
    return first_address(first) != first_address(second)


def _address_given(incoming: Incoming, player: Player, *, is_newcomer: bool) -> str:
    """Returns the address that a file or mail gives for the player, or "" if it gives none.

    If it gives only a postal address, a mail address is added: the one on record, or for a newcomer
    the one that he has mailed from.
    """
    address = incoming.personal(player.team, "address")
    if not address or mail_addresses(address):
        return address
    if incoming.mail and is_newcomer:
        return f"{address}, {incoming.sender}"
    return ", ".join([address, *mail_addresses(player.address)[:1]])


def is_from_elsewhere(incoming: Incoming, player: Player, *, is_newcomer: bool) -> bool:
    """Tells whether `incoming` is a mail that was not sent from the player's address.

    A newcomer has none on record, so for him the address on his sheet counts.
    """
    if not incoming.mail:
        return False
    if is_newcomer:
        address = _address_given(incoming, player, is_newcomer=True)
        return incoming.sender not in mail_addresses(address)
    return incoming.sender not in mail_addresses(player.address)


def believed_particulars(incoming: Incoming, player: Player, *, is_newcomer: bool) -> Particulars:
    """Returns the name, address and new password that a file or mail gives for the player.

    All three are empty if it may come from somebody else.
    """
    team = player.team
    name = incoming.personal(team, "player")
    needs_known_sender = not (is_newcomer or player.password)
    if needs_known_sender and is_from_elsewhere(incoming, player, is_newcomer=False):
        return Particulars()
    if objection_to_sender(incoming, player) or is_other_person(player.name, name):
        return Particulars()
    new_password = incoming.personal(team, "new_password")
    if not new_password and not player.password:
        # The first password that a team gives becomes its password.
        new_password = incoming.personal(team, "password")
    address = _address_given(incoming, player, is_newcomer=is_newcomer)
    return Particulars(name, address, new_password)
