"""Removes the armour: the lines that PGP puts around a signed text (RFC 4880)."""

import re
from collections.abc import Sequence
from typing import Literal

_BEGIN_TEXT = "-----BEGIN PGP SIGNED MESSAGE-----"
_BEGIN_BLOCK = re.compile(r"-----BEGIN PGP [A-Z ]+-----")
_END_BLOCK = re.compile(r"-----END PGP [A-Z ]+-----")
_HEADER = re.compile(r"(?:Hash|Charset|Comment|Version|NotDashEscaped): ")


def without_armour(lines: Sequence[str]) -> list[str]:
    """Returns the lines with those blanked that PGP has put around a signed text.

    They are blanked and not removed, so that the other lines keep their numbers. No signature is
    checked.
    """
    bare_lines = []
    # A "block" is a signature or a key, and "text" is what was signed.
    section: Literal["outside", "headers", "text", "block"] = "outside"
    for line in lines:
        text = line.strip()
        if text == _BEGIN_TEXT:
            section = "headers"
        elif _BEGIN_BLOCK.fullmatch(text):
            section = "block"
        elif section == "headers" and not _HEADER.match(text):
            section = "text"

        if section == "outside":
            bare_lines.append(line)
        elif section == "text":
            # PGP puts a dash and a space before a line that begins with a dash.
            bare_lines.append(line.removeprefix("- "))
        else:
            bare_lines.append("")

        if _END_BLOCK.fullmatch(text):
            section = "outside"
    return bare_lines
