"""Starting a campaign in a folder that holds none."""

from collections.abc import Sequence

from msgspec.structs import replace

from events.codec import encode
from events.common import START, CampaignStarted, RoundOpened
from events.errors import PitbookError
from ledger.core.dice import MasterSeed
from ledger.core.game import Game
from ledger.core.history import History
from ledger.core.play import play_round
from ledger.core.seeding import committer
from ledger.core.writer import Clock, Writer
from ledger.files.given import GivenFile
from ledger.store.cache import Cache
from ledger.store.folder import Folder, writing
from ledger.store.private import PLAYERS, SEEDS
from ledger.store.source import LogFolder
from projections.core.fold import S


def start_campaign(
    game: Game[S], folder: Folder, clock: Clock, setup: GivenFile | None, seed: MasterSeed
) -> tuple[History[S], Sequence[str]]:
    """With the setup's warnings."""
    history = History(LogFolder(folder), lambda _: game, Cache(folder.cache))
    _require_vacant(history, folder)
    opening = game.read_setup(setup)
    opened = RoundOpened(START, game.newest_version)
    events = (
        replace(event, seed_by_hand=seed.by_hand) if type(event) is CampaignStarted else event
        for event in opening.events
    )
    played = play_round(game, game.fold.empty(), [opened, *events], committer(seed.secret))
    with writing(folder):
        folder.lay_out()
        with folder.locked():
            _require_vacant(history, folder)
            history.log.refresh()
            writer = Writer(history, folder, clock())
            writer.private.add_master_seed(seed.secret)
            writer.private.register(0, opening.players)
            writer.append(game, {START: encode(played.events)}, played.state)
    return history, opening.warnings


def _require_vacant(history: History[S], folder: Folder) -> None:
    """An `init` that was cut short may be repeated. Anything else is somebody's campaign."""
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
