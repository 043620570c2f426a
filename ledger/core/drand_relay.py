"""Getting a round of drand, from a relay or as typed. Neither is trusted."""

import os
import re
from datetime import datetime
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import urlopen

from ledger.core import drand
from ledger.mail.tls import TIME_LIMIT_SECONDS, verifying_context
from projections.core.wording import Wording

_SIGNATURE = re.compile(r"(?i)(?<![0-9a-f])[0-9a-f]{96}(?![0-9a-f])")
_MAX_ANSWER_BYTES = 10_000


def pulse_for(
    number: int, typed: str, relay: str | None, now: datetime, say: Wording
) -> drand.Pulse:
    """Returns drand's round with this number, and raises unless its signature is genuine.

    `typed` is the signature alone, or all that a relay's page shows. If it is empty, the round is
    fetched from the relay.
    """
    if not typed and now < (time := drand.time_of(number)):
        shown = f"{time:%Y-%m-%d %H:%M:%S}"
        raise say.refusal("server.drand.too_early", number=number, time=shown)
    relay = relay or os.environ.get("PITBOOK_DRAND_RELAY") or drand.RELAY
    text = typed.replace("\n", "") if typed else _fetch(number, relay, say)
    signature = _SIGNATURE.search(text)
    pulse = drand.Pulse(number, signature[0].lower() if signature else "")
    if (is_genuine := pulse.is_genuine()) is None:
        raise say.refusal("server.drand.no_package")
    if not is_genuine:
        # As an error, this part of the sentence is worded in each language too.
        given = say.refusal("server.drand.typed" if typed else "server.drand.sent", relay=relay)
        facts = {"given": given, "number": number, "address": drand.address_of(number)}
        raise say.refusal("server.drand.not_genuine", **facts)
    return pulse


def _fetch(number: int, relay: str, say: Wording) -> str:
    """Returns the text that a relay sends for drand's round with this number."""
    if not relay.startswith(("https://", "http://")):
        raise say.refusal("server.drand.bad_relay", example=drand.RELAY, relay=relay)
    address = drand.address_of(number, relay)
    try:
        with urlopen(address, timeout=TIME_LIMIT_SECONDS, context=verifying_context()) as answer:
            return str(answer.read(_MAX_ANSWER_BYTES).decode(errors="replace"))
    except (OSError, HTTPException, ValueError) as error:
        if isinstance(error, HTTPError):
            error.close()
        facts = {"number": number, "relay": relay, "address": drand.address_of(number)}
        refusal = say.refusal("server.drand.unfetched", error=error, **facts)
        raise refusal.remedied_by("beacon") from error
