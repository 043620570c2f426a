"""Starting a campaign in a folder that holds none."""

from collections.abc import Sequence

from msgspec.structs import replace

from events.codec import encode
from events.common import START, CampaignStarted, RoundOpened
from events.errors import PitbookError
from ledger.core.dice import MasterSeed
from ledger.core.game import Game
from ledger.core.history import History
from ledger.core.journaling import preparation
from ledger.core.play import play_round
from ledger.core.seeding import committer
from ledger.core.writer import Clock, Writer
from ledger.files.given import GivenFile
from ledger.journal import journal
from ledger.store.cache import Cache
from ledger.store.folder import Folder, writing
from ledger.store.private import SEEDS, Private
from ledger.store.source import LogFolder
from projections.core.fold import S

# An earlier release can have left it, if its `init` was cut short.
_OLD_PLAYERS = "players.json"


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
            writer.private.remove(_OLD_PLAYERS)
            prepare = preparation(game, writer, opening)
            writer.append(game, {START: encode(played.events)}, played.state, prepare=prepare)
    return history, opening.warnings


def _require_vacant(history: History[S], folder: Folder) -> None:
    """An `init` that was cut short may be repeated. Anything else is somebody's campaign."""
    if folder.root.is_file():
        raise PitbookError(f"{folder.root} is a file. Name a folder for the campaign.")
    if history.log.numbers():
        raise PitbookError(f"{folder.root} already holds a campaign. Choose another folder.")
    names = {path.name for path in folder.private.glob("[!.]*")}
    leftovers = names - {"lock", SEEDS, _OLD_PLAYERS, journal.FOLDER}
    if leftovers or journal.has_seen_a_commit(Private(folder.private)):
        raise PitbookError(
            f"{folder.private} holds files from before, perhaps of a campaign whose log/ is "
            "missing. Put that log back, or choose another folder."
        )
