"""What the game master logs between two rounds: a new master seed, or an announcement."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import asdict

from events.codec import plain
from events.common import Announcement, Reseeded, VersionAnnounced
from ledger.core.dice import MasterSeed
from ledger.core.game import Game, RoundInputs
from ledger.core.history import History
from ledger.core.journaling import preparation
from ledger.core.mail_game import MailGame
from ledger.core.seeding import committer
from ledger.core.writer import Writer
from ledger.files.faults import FaultyFileError, Place, fault_at
from ledger.files.given import GivenFile
from ledger.files.text import stated_reason
from projections.core.fold import S
from projections.core.report import Report, with_warnings
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.hosting.wording import host_wording
from projections.render import layout

VersionObjection = Literal["unknown_version", "older_version", "within_match"]


def reseed(writer: Writer[S], reason: str, seed: MasterSeed) -> Report:
    """Stores a new master seed, and logs the commitment to the open round's new dice."""
    game = writer.history.game
    reason = stated_reason(reason)
    label = writer.history.state().open_round
    sheets_were_in = isinstance(game, MailGame) and game.has_sheets(writer)
    event = Reseeded(label, committer(seed.secret)(label), reason, sheets_were_in, seed.by_hand)
    writer.private.add_master_seed(seed.secret)
    notice = _commit_announcements(writer, [event], RoundInputs())
    if not sheets_were_in:
        return notice
    say = host_wording(writer.history.state().lang)
    return with_warnings(notice, say("master.sheets_were_in"))


def announce(writer: Writer[S], given: GivenFile, reason: str) -> Report:
    """Logs all that a file announces, or nothing if it has a fault."""
    history = writer.history
    game = history.game
    state = history.open_state()
    reason = stated_reason(reason)
    file, keys, inputs = game.read_notice(state, given, reason, writer.now)
    events = [event for event in inputs.events if isinstance(event, Announcement)]
    warnings = list(inputs.warnings)
    if (wanted := keys.rules_version) is not None:
        events.insert(0, VersionAnnounced(state.open_round, wanted, reason))
        if objection := objection_to_version(game, state, wanted):
            facts = {"game": game.name, "known": list(game.versions), "now": state.rules_version}
            file.refuse(("rules_version",), f"announce.{objection}", wanted=wanted, **facts)
        if wanted == history.open_version():
            warnings.append(host_wording(state.lang)("master.same_version", version=wanted))
    version = history.open_version() if wanted is None else wanted
    for name, needed in _house_rules_too_new(history, events, version).items():
        file.refuse(("rules", name), "announce.rule_too_new", version=version, needed=needed)
    file.raise_faults()
    if not events:
        known_keys = list(type(keys).model_fields)
        fault = fault_at(Place(given.name), file.say, "announce.nothing", known=known_keys)
        raise FaultyFileError([fault], file.say)
    if isinstance(game, MailGame):
        warnings += game.warnings_on(writer, events)
    return with_warnings(_commit_announcements(writer, events, inputs), *warnings)


def _house_rules_too_new(
    history: History[S], events: Sequence[Announcement], version: int
) -> dict[str, int]:
    """Returns the house rules that would be set after these events, but which `version` lacks.

    Each has the number of the first version that has it.
    """
    versions = history.game.versions
    if version not in versions or not versions[version].later_house_rules:
        return {}
    rules = history.game.fold.announce(history.open_state(), events).rules
    defaults = type(rules)()
    return {
        name: min(number for number in versions if name not in versions[number].later_house_rules)
        for name in versions[version].later_house_rules
        if getattr(rules, name) != getattr(defaults, name)
    }


def objection_to_version(game: Game[S], state: S, wanted: int) -> VersionObjection | None:
    """Returns why that version of the rules cannot be announced, or None if it can.

    Until a round has been played by a new version, the old one can be announced again.
    """
    if wanted not in game.versions:
        return "unknown_version"
    if wanted < state.rules_version:
        return "older_version"
    if wanted > state.rules_version and not game.can_change_version(state):
        return "within_match"
    return None


def _commit_announcements(
    writer: Writer[S], events: list[Announcement], inputs: RoundInputs
) -> Report:
    """Commits the announcements, and returns the notice for the players."""
    seal = writer.announce(events, preparation(writer.history.game, writer, inputs))
    data: dict[str, object] = {}
    # The data has the fields of all events. Where two have the same field, as a deadline and an
    # extension do, the first event's value is written last and so stays.
    for event in reversed(events):
        data |= asdict(event)
    data |= {"seal": seal, "announced": events}
    return Report(notice_text(events, seal, writer.history.wording()), plain(data))


def notice_text(events: Sequence[Announcement], seal: str, say: Wording) -> str:
    """Returns the text that tells players of these announcements, and ends in their seal."""
    paragraphs = (layout.wrap(in_words(event, say)) for event in events)
    return layout.page(*paragraphs, [say("gazette.proof.seal", seal=seal)])
