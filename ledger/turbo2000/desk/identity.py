"""Whether a sheet comes from the team's player: his name, his address, and his password."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from events.names import name_key
from ledger.files.faults import RefusalError
from ledger.mail.addresses import mail_addresses
from ledger.store.private import Player
from ledger.turbo2000.desk.letters import Letter
from ledger.turbo2000.desk.sheet_store import (
    AddressChange,
    Bounce,
    SheetRecord,
    TakenSheets,
    in_order,
)

_SCRYPT = "scrypt:"
# Of the first release's hashes.
_PBKDF2_ITERATIONS = 20_000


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


def updated(player: Player, records: Iterable[SheetRecord]) -> Player:
    """A sheet can change a player's address and password. Only a handover changes the player."""
    for record in in_order(records):
        if isinstance(record, TakenSheets):
            player = replace(
                player,
                name=player.name or record.player,
                address=record.address or player.address,
                password=record.password or player.password,
            )
        elif isinstance(record, AddressChange):
            player = replace(player, address=record.address)
    return player


def telling(records: Iterable[SheetRecord]) -> list[SheetRecord]:
    """The few that `updated` goes by, however many a team has."""
    ordered = in_order(records)
    named, addressed, locked = (
        [own for own in ordered if getattr(own, key, "") and type(own) is not Bounce]
        for key in ("player", "address", "password")
    )
    return [*named[:1], *addressed[-1:], *locked[-1:]]


def is_former(address: str, player: Player) -> bool:
    """Whether it is that of the player whom this one took over from."""
    former = mail_addresses(player.took_over.former_address) if player.took_over else []
    return address in former and address not in mail_addresses(player.address)


def admit(letter: Letter, team: str, player: Player) -> None:
    """Raises unless the letter may speak for the team. A text file is the game master's own."""
    if letter.mail and is_former(letter.mail.sender, player):
        raise RefusalError(letter.source, "handed_over", team=team)
    password = letter.personal(team, "password")
    if player.password and password and not _matches(password, player.password):
        raise RefusalError(letter.source, "wrong_password", team=team)
    if player.password and not password and letter.mail:
        raise RefusalError(letter.source, "no_password", team=team)
    name, address = letter.personal(team, "player"), letter.personal(team, "address")
    moved = address and player.address and not _same_address(address, player.address)
    if moved and is_another(player.name, name) and not (player.password and password):
        raise RefusalError(letter.source, "name_in_use", team=team)


def _same_address(one: str, other: str) -> bool:
    shared = set(mail_addresses(one)) & set(mail_addresses(other))
    return bool(shared) or name_key(one) == name_key(other)


def _address_given(letter: Letter, team: str, player: Player, *, joining: bool) -> str:
    """A postal address is completed by a mail address: the one on record, or a newcomer's own."""
    address = letter.personal(team, "address")
    if not address or mail_addresses(address):
        return address
    if letter.mail and joining and not player.address:
        return f"{address}, {letter.mail.sender}"
    return ", ".join([address, *mail_addresses(player.address)[:1]])


def _password_wanted(letter: Letter, team: str, player: Player) -> str:
    first = "" if player.password else letter.personal(team, "password")
    return letter.personal(team, "new_password") or first


def vouch(submission: TakenSheets, letter: Letter, player: Player, *, joining: bool) -> str:
    """Notes what the letter says of the player, if its sender can be believed.

    Returns the password that it sets, if any.
    """
    team, mail = submission.team, letter.mail
    name = letter.personal(team, "player")
    address = _address_given(letter, team, player, joining=joining)
    newcomer = joining and not player.address
    if mail and mail.sender not in mail_addresses(address if newcomer else player.address):
        submission.unknown_sender = mail.sender or "?"
        # `admit` has checked the password.
        if not (player.password or newcomer):
            return ""
    if is_another(player.name, name):
        return ""
    submission.player, submission.address = submission.player or name, submission.address or address
    return _password_wanted(letter, team, player)
