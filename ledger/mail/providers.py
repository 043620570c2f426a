"""The servers of common mail providers, and what each wants before a program may log in."""

import re
from typing import NamedTuple

from projections.core.wording import Wording


class Provider(NamedTuple):
    """A mail provider and its two servers."""

    name: str
    imap: str
    smtp: str
    # What the game master must first do on its web site.
    advice: str
    # If Pitbook cannot log in there at all, the servers are empty and the advice says why.
    usable: bool = True


# By the pattern of its domains. Here, `advice` is a key of the wording's `server.provider`.
_PROVIDERS = {
    r"gmx\.(?:de|net|at|ch|eu|org|li)": Provider("GMX", "imap.gmx.net", "mail.gmx.net", "gmx"),
    r"gmx\.(?:com|us|co\.uk|fr|es)": Provider("GMX", "imap.gmx.com", "mail.gmx.com", "gmx"),
    # GMX and WEB.DE belong to one company, and have the same settings.
    r"web\.de": Provider("WEB.DE", "imap.web.de", "smtp.web.de", "gmx"),
    r"t-online\.de|magenta\.de": Provider(
        "T-Online", "secureimap.t-online.de", "securesmtp.t-online.de", "t_online"
    ),
    r"posteo\.[a-z.]+": Provider("Posteo", "posteo.de", "posteo.de", "posteo"),
    r"mailbox\.org": Provider("mailbox.org", "imap.mailbox.org", "smtp.mailbox.org", "mailbox_org"),
    r"gmail\.com|googlemail\.com": Provider("Gmail", "imap.gmail.com", "smtp.gmail.com", "gmail"),
    r"icloud\.com|me\.com|mac\.com": Provider(
        "iCloud", "imap.mail.me.com", "smtp.mail.me.com", "icloud"
    ),
    r"yahoo\.(?:com|[a-z]{2}|co\.uk|com\.[a-z]{2})|ymail\.com|rocketmail\.com": Provider(
        "Yahoo", "imap.mail.yahoo.com", "smtp.mail.yahoo.com", "yahoo"
    ),
    r"(?:outlook|hotmail|live|msn)\.(?:com|[a-z]{2}|co\.uk)": Provider(
        "Microsoft", "", "", "microsoft", usable=False
    ),
}


def provider_of(address: str, say: Wording) -> Provider:
    """Returns an address's provider. An unknown one's servers are guessed from the domain."""
    domain = address.rpartition("@")[2].strip().lower()
    for pattern, provider in _PROVIDERS.items():
        if re.fullmatch(pattern, domain):
            return provider._replace(advice=say(f"server.provider.{provider.advice}"))
    return Provider(domain, f"imap.{domain}", f"smtp.{domain}", say("server.provider.unknown"))
