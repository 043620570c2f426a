"""The lines that PGP puts around a signed text (RFC 4880)."""

import re
from collections.abc import Sequence

_BEGIN_TEXT = "-----BEGIN PGP SIGNED MESSAGE-----"
_BEGIN_BLOCK = re.compile(r"-----BEGIN PGP [A-Z ]+-----")
_END_BLOCK = re.compile(r"-----END PGP [A-Z ]+-----")
_HEADER = re.compile(r"(?:Hash|Charset|Comment|Version|NotDashEscaped): ")


def without_armour(lines: Sequence[str]) -> list[str]:
    """Blanks the armour, so that the other lines keep their numbers. No signature is checked."""
    bare = []
    place = "outside"
    for line in lines:
        text = line.strip()
        if text == _BEGIN_TEXT:
            place = "headers"
        elif _BEGIN_BLOCK.fullmatch(text):
            place = "block"
        elif place == "headers" and not _HEADER.match(text):
            place = "text"
        if place == "outside":
            bare.append(line)
        elif place == "text":
            # PGP puts these two before a line that begins with a dash.
            bare.append(line.removeprefix("- "))
        else:
            bare.append("")
        if _END_BLOCK.fullmatch(text):
            place = "outside"
    return bare
