"""Getting a round of drand, from a relay or as typed. Neither is trusted."""

import os
import re
from datetime import datetime
from http.client import HTTPException
from urllib.request import urlopen

from events.errors import PitbookError
from ledger.core import drand
from ledger.mail.tls import TIME_LIMIT_SECONDS, verifying_context

_SIGNATURE = re.compile(r"(?i)(?<![0-9a-f])[0-9a-f]{96}(?![0-9a-f])")
_MAX_ANSWER_BYTES = 10_000


def pulse_for(number: int, typed: str, relay: str | None, now: datetime) -> drand.Pulse:
    """`typed` can be the signature, or all that a relay's page shows."""
    if not typed and now < (time := drand.time_of(number)):
        raise PitbookError(
            f"This round's dice need drand's round {number}, which comes out just after the "
            f"deadline, at {time:%Y-%m-%d %H:%M:%S} UTC."
        )
    relay = relay or os.environ.get("PITBOOK_DRAND_RELAY") or drand.RELAY
    found = _SIGNATURE.search("".join(typed.split("\n")) or _fetch(number, relay))
    pulse = drand.Pulse(number, found[0].lower() if found else "")
    if (is_genuine := pulse.is_genuine()) is None:
        raise PitbookError("To check drand's signature, install the package py-arkworks-bls12381.")
    if not is_genuine:
        given = "The beacon that you gave" if typed else f"What {relay} has sent"
        raise PitbookError(
            f"{given} is not the signature of drand's round {number}, the first after the "
            f"deadline. That has 96 hex digits, and stands at {drand.address_of(number)}"
        )
    return pulse


def _fetch(number: int, relay: str) -> str:
    if not relay.startswith(("https://", "http://")):
        raise PitbookError(f"A relay is a web address like {drand.RELAY}, not {relay}.")
    address = drand.address_of(number, relay)
    try:
        with urlopen(address, timeout=TIME_LIMIT_SECONDS, context=verifying_context()) as answer:
            return str(answer.read(_MAX_ANSWER_BYTES).decode(errors="replace"))
    except (OSError, HTTPException, ValueError) as error:
        getattr(error, "close", lambda: None)()
        raise PitbookError(
            f"drand's round {number} could not be fetched from {relay}: {error}. Its signature "
            f"also stands at {drand.address_of(number)} ."
        ).remedied_by("beacon") from error
