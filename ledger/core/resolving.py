"""Playing the open round of a game by mail: load, decide, append."""

from pathlib import Path

from events.codec import encode
from events.errors import PitbookError
from ledger.core.history import History
from ledger.core.mail_game import MailGame
from ledger.core.play import require_sums
from ledger.core.seeding import master_seed_from, play_seeded, promised_master_seed
from ledger.files.dice_file import DiceFile, read_dice_file
from ledger.files.text import one_line
from ledger.store.folder import writing
from ledger.store.private import Private
from projections.core.fold import S
from projections.core.plays import Play
from projections.core.report import Report, with_warnings


def resolve_round(
    game: MailGame[S],
    history: History[S],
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
        before = history.refresh().state()
        _require_open(history, label, before.open_round)
        beacon = one_line(beacon or "")
        if dry_run:
            master_seed = master_seed_from(None)
        else:
            _check_beacon(beacon, before.beacon_source)
            master_seed = promised_master_seed(private, label, history.commitment())
        paperwork = game.desk(history, private).paperwork(master)
        inputs = [*paperwork.events, *table.events]
        played = play_seeded(history, before, label, master_seed, inputs, beacon)
        version, wording = game.version(played.state.rules_version), history.wording()
        game.require_master_accepted(played.events, master, history.wording("en"))
        mismatches = table.mismatches(played.events)
        if dry_run:
            play = Play(label, 1, len(history.log.commits), "", 0, played.events)
            if before.beacon_source and not beacon:
                mismatches.append(f"The real round will need --beacon: {before.beacon_source}.")
            gazette = version.gazette(before, play, played.state, wording)
            return with_warnings(gazette, *mismatches, *paperwork.warnings)
        if mismatches:
            raise PitbookError("\n".join([*mismatches, "The round was not played."]))
        require_sums(game, before, played)
        private.register(len(history.log.commits), paperwork.players)
        entry = history.append(game, {label: encode(played.events)}, played.state)
    play = Play(label, 1, entry.commit.number, entry.commit.seal, entry.first_seq, played.events)
    return with_warnings(version.gazette(before, play, played.state, wording), *paperwork.warnings)


def _require_open(history: History[S], label: str, open_round: str) -> None:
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
