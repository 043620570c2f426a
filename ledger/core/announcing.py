"""What the game master logs between two rounds: a new master seed, or a new rules version."""

from msgspec.structs import asdict

from events.common import Announcement, Reseeded, VersionAnnounced
from events.errors import PitbookError
from ledger.core.dice import MasterSeed
from ledger.core.game import Game
from ledger.core.mail_game import MailGame
from ledger.core.seeding import committer
from ledger.core.writer import Writer
from ledger.files.given import GivenFile
from ledger.files.text import stated_reason
from projections.core.fold import S
from projections.core.report import Report, with_warnings
from projections.core.sentences import in_words
from projections.render import layout


def reseed(writer: Writer[S], reason: str, seed: MasterSeed) -> Report:
    history, game, reason = writer.history, writer.history.game, stated_reason(reason)
    label = history.state().open_round
    sheets_in = (
        isinstance(game, MailGame) and game.desk(history, writer.private, writer.now).has_sheets()
    )
    event = Reseeded(label, committer(seed.secret)(label), reason, sheets_in, seed.by_hand)
    writer.private.add_master_seed(seed.secret)
    doubt = "Sheets were already in, so players must trust that you did not pick these dice."
    return with_warnings(_log(writer, event), *[doubt] * sheets_in)


def announce(writer: Writer[S], given: GivenFile, reason: str) -> Report:
    from ledger.files.announcement import AnnouncementKeys
    from ledger.files.toml_file import TomlFile

    history, file, reason = writer.history, TomlFile(given), stated_reason(reason)
    if (wanted := file.load(AnnouncementKeys).rules_version) is None:
        raise PitbookError(f"{given.name} announces nothing. It can have the key rules_version.")
    state = history.state()
    if objection := objection_to_version(history.game, state, wanted):
        file.fault(("rules_version",), objection)
    file.raise_faults()
    same = [f"The campaign was on version {wanted} already."] * (wanted == history.open_version())
    return with_warnings(_log(writer, VersionAnnounced(state.open_round, wanted, reason)), *same)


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


def _log(writer: Writer[S], event: Announcement) -> Report:
    """The text is a notice for the players."""
    seal, say = writer.announce(event), writer.history.wording()
    text = layout.page(layout.wrap(in_words(event, say)), [say("gazette.proof.seal", seal=seal)])
    return Report(text, asdict(event) | {"seal": seal})
