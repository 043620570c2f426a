"""What the game master logs between two rounds: a new master seed, or an announcement."""

from collections.abc import Sequence

from msgspec.structs import asdict

from events.codec import plain
from events.common import Announcement, Reseeded, VersionAnnounced
from events.errors import PitbookError
from ledger.core.dice import MasterSeed
from ledger.core.game import Game, RoundInputs
from ledger.core.journaling import preparation
from ledger.core.mail_game import MailGame
from ledger.core.seeding import committer
from ledger.core.writer import Writer
from ledger.files.given import GivenFile
from ledger.files.text import stated_reason
from projections.core.fold import S
from projections.core.report import Report, with_warnings
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.render import layout


def reseed(writer: Writer[S], reason: str, seed: MasterSeed) -> Report:
    history, game, reason = writer.history, writer.history.game, stated_reason(reason)
    label = history.state().open_round
    sheets_in = isinstance(game, MailGame) and game.has_sheets(writer)
    event = Reseeded(label, committer(seed.secret)(label), reason, sheets_in, seed.by_hand)
    writer.private.add_master_seed(seed.secret)
    doubt = "Sheets were already in, so players must trust that you did not pick these dice."
    return with_warnings(_log(writer, [event], RoundInputs()), *[doubt] * sheets_in)


def announce(writer: Writer[S], given: GivenFile, reason: str) -> Report:
    history, reason = writer.history, stated_reason(reason)
    state = history.open_state()
    file, keys, inputs = history.game.read_notice(state, given, reason, writer.now)
    events = [event for event in inputs.events if isinstance(event, Announcement)]
    warnings = list(inputs.warnings)
    if (wanted := keys.rules_version) is not None:
        events.insert(0, VersionAnnounced(state.open_round, wanted, reason))
        if objection := objection_to_version(history.game, state, wanted):
            file.fault(("rules_version",), objection)
        if wanted == history.open_version():
            warnings.append(f"The campaign was on version {wanted} already.")
    file.raise_faults()
    if not events:
        known = ", ".join(type(keys).model_fields)
        raise PitbookError(f"{given.name} announces nothing. It can have the keys: {known}.")
    if isinstance(history.game, MailGame):
        warnings += history.game.warnings_on(writer, events)
    return with_warnings(_log(writer, events, inputs), *warnings)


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


def _log(writer: Writer[S], events: list[Announcement], inputs: RoundInputs) -> Report:
    """The text is a notice for the players."""
    seal = writer.announce(events, preparation(writer.history.game, writer, inputs))
    say = writer.history.wording()
    # Where two have the same key, as a deadline and an extension do, the first counts.
    data = {key: value for event in reversed(events) for key, value in asdict(event).items()}
    data |= {"seal": seal, "announced": events}
    return Report(notice_text(events, seal, say), plain(data))


def notice_text(events: Sequence[Announcement], seal: str, say: Wording) -> str:
    paragraphs = (layout.wrap(in_words(event, say)) for event in events)
    return layout.page(*paragraphs, [say("gazette.proof.seal", seal=seal)])
