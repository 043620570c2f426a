"""The servers of common mail providers, and what each wants before a program may log in."""

import re
from typing import NamedTuple


class Provider(NamedTuple):
    """A mail provider and its two servers."""

    name: str
    imap: str
    smtp: str
    # What the game master must first do on its web site.
    advice: str
    # If Pitbook cannot log in there at all, the servers are empty and the advice says why.
    usable: bool = True


# GMX and WEB.DE belong to one company, and have the same settings.
_UNITED_INTERNET = (
    "First allow mail programs: in the mailbox on its web site, open the mail settings (E-Mail-"
    'Einstellungen), then "POP3/IMAP", and allow access. If you log in with two factors, also make '
    'an app password under your account\'s "Sicherheit" ("Anwendungsspezifische Passwörter").'
)
# By the pattern of its domains.
_PROVIDERS = {
    r"gmx\.(?:de|net|at|ch|eu|org|li)": Provider(
        "GMX", "imap.gmx.net", "mail.gmx.net", _UNITED_INTERNET
    ),
    r"gmx\.(?:com|us|co\.uk|fr|es)": Provider(
        "GMX", "imap.gmx.com", "mail.gmx.com", _UNITED_INTERNET
    ),
    r"web\.de": Provider("WEB.DE", "imap.web.de", "smtp.web.de", _UNITED_INTERNET),
    r"t-online\.de|magenta\.de": Provider(
        "T-Online",
        "secureimap.t-online.de",
        "securesmtp.t-online.de",
        "First allow mail programs: in the settings of the E-Mail Center on its web site, make an "
        'app password, which it calls "Passwort für E-Mail-Programme". Your usual one won\'t work.',
    ),
    r"posteo\.[a-z.]+": Provider(
        "Posteo",
        "posteo.de",
        "posteo.de",
        "Use your Posteo password, or an app password from its settings. If you have blocked mail "
        "programs there, allow them again.",
    ),
    r"mailbox\.org": Provider(
        "mailbox.org",
        "imap.mailbox.org",
        "smtp.mailbox.org",
        "Use your usual password. If you log in with two factors, make an app password for mail "
        "in its security settings.",
    ),
    r"gmail\.com|googlemail\.com": Provider(
        "Gmail",
        "imap.gmail.com",
        "smtp.gmail.com",
        "Your usual password won't work. Turn on 2-Step Verification in your Google account, and "
        "then make an app password at https://myaccount.google.com/apppasswords",
    ),
    r"icloud\.com|me\.com|mac\.com": Provider(
        "iCloud",
        "imap.mail.me.com",
        "smtp.mail.me.com",
        "Your usual password won't work. Make an app password at https://account.apple.com under "
        '"Sign-In and Security", "App-Specific Passwords".',
    ),
    r"yahoo\.(?:com|[a-z]{2}|co\.uk|com\.[a-z]{2})|ymail\.com|rocketmail\.com": Provider(
        "Yahoo",
        "imap.mail.yahoo.com",
        "smtp.mail.yahoo.com",
        'Your usual password won\'t work. Make an app password on the page "Account security" of '
        "your Yahoo account.",
    ),
    r"(?:outlook|hotmail|live|msn)\.(?:com|[a-z]{2}|co\.uk)": Provider(
        "Microsoft",
        "",
        "",
        "It lets programs log in only by OAuth, which Pitbook cannot use. Give the campaign an "
        "address with another provider.",
        usable=False,
    ),
}


def provider_of(address: str) -> Provider:
    """Returns an address's provider. An unknown one's servers are guessed from the domain."""
    domain = address.rpartition("@")[2].strip().lower()
    for pattern, provider in _PROVIDERS.items():
        if re.fullmatch(pattern, domain):
            return provider
    advice = (
        "Its help on setting up a mail program names the servers. Some providers must first be "
        "told to allow mail programs, and many want an app password, made in their security "
        "settings."
    )
    return Provider(domain, f"imap.{domain}", f"smtp.{domain}", advice)
