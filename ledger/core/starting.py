"""Starting a campaign in a folder that holds none."""

from pathlib import Path

from events.codec import encode
from events.common import START, RoundOpened
from events.errors import PitbookError
from ledger.core.game import Game
from ledger.core.history import History
from ledger.core.play import play_round
from ledger.core.seeding import committer
from ledger.store.folder import Folder, writing
from ledger.store.private import PLAYERS, SEEDS, Private
from projections.core.fold import S


def start_campaign(folder: Folder, game: Game[S], setup: Path | None, seed: bytes) -> None:
    history = History(folder, lambda _: game)
    _require_vacant(history)
    opening = game.read_setup(setup)
    opened = RoundOpened(START, game.newest_version)
    played = play_round(game, game.fold.empty(), [opened, *opening.events], committer(seed))
    with writing(folder):
        folder.lay_out()
        with folder.locked():
            _require_vacant(history)
            history.log.refresh()
            private = Private(folder.private)
            private.add_master_seed(seed)
            private.register(0, opening.players)
            history.append(game, {START: encode(played.events)}, played.state)


def _require_vacant(history: History[S]) -> None:
    """An `init` that was cut short may be repeated. Anything else is somebody's campaign."""
    folder = history.folder
    if folder.root.is_file():
        raise PitbookError(f"{folder.root} is a file. Name a folder for the campaign.")
    if history.log.numbers():
        raise PitbookError(f"{folder.root} already holds a campaign. Choose another folder.")
    leftovers = {path.name for path in folder.private.glob("[!.]*")} - {"lock", SEEDS, PLAYERS}
    if leftovers:
        raise PitbookError(
            f"{folder.private} holds files from before, perhaps of a campaign whose log/ is "
            "missing. Put that log back, or choose another folder."
        )
