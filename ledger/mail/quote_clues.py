"""What a mail program fills in when it announces a quote: the sender, the date and the time."""

import re
from collections.abc import Sequence

ADDRESS = re.compile(r"[^\s@]@[\w-]+\.\w")
# As in "Nora <nora@example.org>". Mail programs write an address so, and people hardly ever do.
BRACKETED_ADDRESS = re.compile(r"[<(\[] ?[^\s<@]+@[^\s>@]+ ?[>)\]<]")
TIME = re.compile(
    r"(?<![\d:])[0-2]?\d(?::|h| h )[0-5]\d(?!\d)"  # 20:00, 20h00
    r"|(?<=kl\. )\d\d?\.\d\d"  # kl. 20.00
    r"|(?<=klo )\d\d?\.\d\d"  # klo 20.00
)
DATE = re.compile(
    r"(?<![\d.])(?:"
    r"\d\d?([./-]) ?\d\d?\1 ?(?:20)?\d\d(?!\d)"  # 07.12.2026, 7/12/26
    r"|20\d\d ?[./\u5e74\ub144-] ?\d\d?\b"  # 2026-12
    r"|20\d\d ?\u5e74"  # 2026, and the Chinese and Japanese sign for a year
    r"|\d\d?(?:\D{3,20}|(?:st|nd|rd|th)?,? )\b20\d\d\b"  # 7 December 2026; 7th, 2026
    r"|20\d\d\. [^\W\d]"  # 2026. december
    r")"
)
# Words between dashes, as in "---- Forwarded message ----".
TITLED_RULE = re.compile(r"[-_=\u2014]{2,} ?[^\W\d][^\d:=]{3,40}? ?[-_=\u2014]{2,}")


def has_date_or_time(text: str) -> bool:
    return bool(DATE.search(text) or TIME.search(text))


def is_full_name(words: Sequence[str]) -> bool:
    """Tells whether there are several words, and each begins with a capital."""
    return len(words) > 1 and all(word[0].isupper() for word in words)
