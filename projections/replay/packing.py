"""Packs a replay whose steps differ mostly in their names and figures, as those of a race do.

A step's JSON text is split into a pattern, and the values that fill its gaps. `page.js` joins them
again, and gets exactly the same text.
"""

import re
import string
from typing import Any

import msgspec

from projections.replay.model import Replay

# JSON text never has a bare tab.
_GAP = "\t"
# A number must survive being written without leading zeros, and being read by JavaScript.
_NUMBER = "[1-9][0-9]{0,8}|0"


def packed(replay: Replay) -> dict[str, Any]:
    """Returns a replay's fields, with `patterns` and `names` added, and its steps as numbers.

    A step is the index of its pattern, and then a value for each gap. A negative value stands for
    one of the names, counted from the end of their list.
    """
    names = _names_in(replay)
    name_values = {name: value for value, name in enumerate(names, -len(names))}
    filling = re.compile(f"({'|'.join([*map(re.escape, names), _NUMBER])})")
    patterns: dict[str, int] = {}
    steps = []
    for step in replay.steps:
        # `split` alternates between the pattern's pieces and what fills its gaps.
        pieces = filling.split(msgspec.json.encode(step).decode())
        pattern = patterns.setdefault(_GAP.join(pieces[::2]), len(patterns))
        steps.append([pattern, *(name_values.get(piece) or int(piece) for piece in pieces[1::2])])
    fields = msgspec.structs.asdict(replay)
    return fields | {"steps": steps, "patterns": list(patterns), "names": names}


def _names_in(replay: Replay) -> list[str]:
    """Returns the actors' names, and the addresses of reasons without their last number.

    The longest come first, since one may begin with another.
    """
    names = {actor.name for actor in replay.actors}
    names.update(step.reasons.rstrip(string.digits) for step in replay.steps)
    return sorted(filter(None, names), key=lambda name: (-len(name), name))
