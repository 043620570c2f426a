"""Starting a campaign, playing its open round, and changing its seed: load, decide, append."""

import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any

from events.codec import encode
from events.common import START, LineRejected, Reseeded, RoundOpened
from events.errors import IntegrityError, PitbookError
from ledger.dice import SEED_BYTES, commitment_to, round_seed
from ledger.game import Game
from ledger.history import History
from ledger.intake.dice_file import DiceFile, read_dice_file
from ledger.intake.text import one_line, stated_reason
from ledger.play import play_round
from ledger.rules.proceedings import Proceedings
from ledger.store.folder import Folder, writing
from ledger.store.private import PLAYERS, SEEDS, Private
from projections.plays import Play
from projections.reports import layout
from projections.reports.journal import in_words
from projections.reports.report import Report, with_warnings
from projections.wording import Wording


def master_seed_from(text: str | None) -> bytes:
    if text is None:
        return secrets.token_bytes(SEED_BYTES)
    try:
        seed = bytes.fromhex(text.strip())
    except ValueError:
        seed = b""
    if len(seed) != SEED_BYTES:
        raise PitbookError(f"A seed is {2 * SEED_BYTES} hex digits (0-9, a-f).")
    return seed


def committer(master_seed: bytes) -> Callable[[str], str]:
    return lambda label: commitment_to(round_seed(master_seed, label))


def start_campaign(folder: Folder, game: Game[Any], setup: Path | None, seed: bytes) -> None:
    history = History(folder)
    _require_vacant(history)
    opening = game.read_setup(setup)
    opened = RoundOpened(START, game.rules_version)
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


def _require_vacant(history: History) -> None:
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


def resolve_round(
    history: History,
    label: str,
    *,
    master: Path | None = None,
    beacon: str | None = None,
    dice: Path | None = None,
    dry_run: bool = False,
) -> Report:
    folder, private = history.folder, Private(history.folder.private)
    table = read_dice_file(dice) if dice else DiceFile()
    with writing(folder), folder.locked():
        game, before = history.refresh().game, history.state()
        desk = game.needs(game.by_mail, "resolve").desk
        _require_open(history, label, before.open_round)
        beacon = one_line(beacon or "")
        if dry_run:
            master_seed = master_seed_from(None)
        else:
            _check_beacon(beacon, before.beacon_source)
            master_seed = private.master_seed(label, history.commitment())
        paperwork = desk(history, private).paperwork(master)
        opened = RoundOpened(
            label, game.rules_version, round_seed(master_seed, label).hex(), beacon
        )
        inputs = [*history.reseeds(label), *paperwork.events, *table.events]
        played = play_round(game, before, [opened, *inputs], committer(master_seed))
        wording = history.wording()
        require_master_accepted(played, master, history.wording("en"))
        mismatches = table.mismatches(played.events)
        if dry_run:
            play = Play(label, 1, len(history.log.commits), "", 0, played.events)
            if before.beacon_source and not beacon:
                mismatches.append(f"The real round will need --beacon: {before.beacon_source}.")
            gazette = game.gazette(before, play, played.state, wording)
            return with_warnings(gazette, *mismatches, *paperwork.warnings)
        if mismatches:
            raise PitbookError("\n".join([*mismatches, "The round was not played."]))
        require_sums(game, before, played)
        private.register(len(history.log.commits), paperwork.players)
        entry = history.append(game, {label: encode(played.events)}, played.state)
    play = Play(label, 1, entry.commit.number, entry.commit.seal, entry.first_seq, played.events)
    return with_warnings(game.gazette(before, play, played.state, wording), *paperwork.warnings)


def _require_open(history: History, label: str, open_round: str) -> None:
    if label in history.in_force:
        raise PitbookError(
            f"Round {label} has been played already; the open round is {open_round}. "
            f"`pitbook gazette {label}` prints it again."
        )
    if label != open_round:
        raise PitbookError(f"Round {label} is not open. The open round is {open_round}.")


def _check_beacon(beacon: str, source: str) -> None:
    if source and not beacon:
        raise PitbookError(
            f"The last gazette announced a beacon: {source}. Give its value with --beacon."
        )
    if beacon and not source:
        raise PitbookError(
            "The last gazette announced no beacon, so this round cannot have one. To use one "
            "next round, set beacon_source on the game master's sheet."
        )


def require_master_accepted(played: Proceedings[Any], master: Path | None, say: Wording) -> None:
    """The game master is there to mend his own sheet, so a fault in it stops the round."""
    faults = [
        f"{master}, line {event.line}: {say.remark(event)} ({event.rule})"
        for event in played.events
        if type(event) is LineRejected and event.team is None
    ]
    if faults:
        raise PitbookError("\n".join([*faults, "The round was not played."]))


def require_sums(game: Game[Any], before: Any, played: Proceedings[Any]) -> None:
    """The check that `verify` makes after reading, made before writing."""
    for wrong in game.sums(before, played.events, played.state):
        raise IntegrityError(
            f"Round {before.open_round} does not add up, so it was not stored: {wrong.what} should "
            f"be {wrong.expected}, and is {wrong.found}. Please report this bug in Pitbook."
        )


def reseed(history: History, reason: str, seed: bytes) -> Report:
    folder, reason = history.folder, stated_reason(reason)
    history.refresh()
    with writing(folder):
        folder.lay_out()
        with folder.locked():
            label = history.refresh().state().open_round
            event = Reseeded(label, committer(seed)(label), reason)
            Private(folder.private).add_master_seed(seed)
            commit = history.log.append(history.game.name, (), [encode([event])])
    say = history.wording()
    text = layout.page(
        layout.wrap(in_words(event, say)), [say("gazette.proof.seal", seal=commit.seal)]
    )
    data = {"round": label, "commitment": event.commitment, "reason": reason, "seal": commit.seal}
    return Report(text, data)
