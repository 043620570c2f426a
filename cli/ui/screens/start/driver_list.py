"""Reads a list of drivers that is typed or pasted, with one on each line."""

import re
from typing import Any

# "Jim Clark 12", "Clark, 12", "Clark (12)", a row of a spreadsheet, or "Clark-F12" as on a sheet.
_RATING_AT_END = re.compile(r"(?:-F|[\s,;:(])(?P<rating>[0-9]{1,6})\)?\Z", re.IGNORECASE)


def driver_in(line: str) -> dict[str, Any]:
    """Returns the driver on a line as the setup's keys. He need not have a rating."""
    match = _RATING_AT_END.search(line)
    if match is None:
        return {"name": line}
    return {"name": line[: match.start()].rstrip(" \t,;:"), "rating": int(match["rating"])}
