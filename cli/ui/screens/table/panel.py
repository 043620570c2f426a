"""A game's own part of the screen "Table". The package `games` says how to write one."""

from collections.abc import Collection
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Panel:
    """What a game adds to the shared controls just now. Its HTML comes from `render_template`."""

    # It stands above the shared buttons, and is left out while the dice are asked for.
    html: str = ""
    # It takes the place of the state's picture.
    picture: str = ""
    # The verbs that the panel has controls for. The shared buttons leave them out.
    own_verbs: Collection[str] = ()
    # The verbs whose shared buttons are folded away with the rare ones.
    folded_verbs: Collection[str] = ()
    # The names of style sheets and scripts in `cli/ui/static`.
    static_files: Collection[str] = ()
