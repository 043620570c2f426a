"""What the game master logs between two rounds: a new master seed, or a new rules version."""

from pathlib import Path

from msgspec.structs import asdict

from events.codec import encode
from events.common import Announcement, Reseeded, VersionAnnounced
from events.errors import PitbookError
from ledger.core.game import Game
from ledger.core.history import History
from ledger.core.seeding import committer
from ledger.files.text import stated_reason
from ledger.store.folder import writing
from ledger.store.private import Private
from projections.core.fold import S
from projections.core.report import Report, with_warnings
from projections.core.sentences import in_words
from projections.render import layout


def reseed(history: History[S], reason: str, seed: bytes) -> Report:
    folder, reason = history.folder, stated_reason(reason)
    history.refresh()
    with writing(folder):
        folder.lay_out()
        with folder.locked():
            label = history.refresh().state().open_round
            event = Reseeded(label, committer(seed)(label), reason)
            Private(folder.private).add_master_seed(seed)
            return _log(history, event)


def announce(history: History[S], path: Path, reason: str) -> Report:
    from ledger.files.announcement import AnnouncementKeys
    from ledger.files.toml_file import TomlFile

    file, reason = TomlFile(path), stated_reason(reason)
    if (wanted := file.load(AnnouncementKeys).rules_version) is None:
        raise PitbookError(f"{path} announces nothing. It can have the key rules_version.")
    with writing(history.folder), history.folder.locked():
        state = history.refresh().state()
        if objection := objection_to_version(history.game, state, wanted):
            file.fault(("rules_version",), objection)
        file.raise_faults()
        stays = wanted == history.open_version()
        report = _log(history, VersionAnnounced(state.open_round, wanted, reason))
    return (
        with_warnings(report, f"The campaign was on version {wanted} already.") if stays else report
    )


def objection_to_version(game: Game[S], state: S, wanted: int) -> str | None:
    """Until a round is played by the new version, the old one can be announced again."""
    now = state.rules_version
    if wanted not in game.versions:
        known = ", ".join(map(str, game.versions))
        return f"this Pitbook has no version {wanted} of {game.name}, only {known}."
    if wanted < now:
        return f"version {now} has been played, and a campaign cannot go back."
    if wanted > now and not game.can_change_version(state):
        return "the rules cannot change within a match. Finish it first."
    return None


def _log(history: History[S], event: Announcement) -> Report:
    """The text is a notice for the players."""
    seal = history.log.append(history.game.name, (), [encode([event])]).seal
    say = history.wording()
    text = layout.page(layout.wrap(in_words(event, say)), [say("gazette.proof.seal", seal=seal)])
    return Report(text, asdict(event) | {"seal": seal})
