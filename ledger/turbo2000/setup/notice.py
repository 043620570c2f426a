"""The file that `announce` takes in Turbo 2000."""

from collections.abc import Iterator
from datetime import datetime

from events.common import Announcement
from events.names import near_miss, registered
from events.turbo2000 import notices
from events.turbo2000.terms import Race
from ledger.core import drand
from ledger.core.deadlines import is_late, later_of
from ledger.core.game import Notice, RoundInputs
from ledger.files.announcement import AnnouncementKeys
from ledger.files.faults import Key
from ledger.files.given import GivenFile, GivenKeys
from ledger.files.toml_file import TomlFile, TomlTable
from ledger.files.toml_values import Moment, Text, Words
from ledger.turbo2000.setup import doubts
from ledger.turbo2000.setup.tables import Contact, HandoverTable, RaceTable, SiteAddress, race_table
from projections.hosting.wording.files import file_wording
from projections.turbo2000.state import State
from projections.turbo2000.wording import TurboWording


class _Handover(HandoverTable):
    topic = "announced_handover"

    reason: Text = ""


class _Extension(TomlTable):
    topic = "extension"

    team: Words
    deadline: Moment
    reason: Text = ""


class NoticeKeys(AnnouncementKeys):
    topic = "notice"
    tables_of_changes = ("race",)

    deadline: Moment = ""
    contact: Contact | None = None
    site: SiteAddress | None = None
    race: RaceTable | None = None
    calendar: list[RaceTable] = []
    handover: list[_Handover] = []
    extension: list[_Extension] = []


def read_notice(state: State, given: GivenFile, reason: str, now: datetime) -> Notice:
    """Reads a notice: the file in which the game master announces changes to the open round.

    A fault that pydantic finds is raised at once. Others are only noted in the `TomlFile` of the
    result, and the caller must raise them. `reason` counts for each change, but a handover or an
    extension can give its own.
    """
    file = TomlFile(given, file_wording(TurboWording))
    keys = file.load(NoticeKeys, race=race_table(state.race))
    deadline = drand.fixed_deadline(keys.deadline, state.beacon_source)
    keys = keys.model_copy(update={"deadline": deadline})
    events = [
        *_announcements(keys, state.open_round, reason),
        *_extensions(keys, file, state, reason),
    ]
    players = []
    for index, handover in enumerate(keys.handover):
        if team := _playing_team(handover.team, state, file, ("handover", index, "team")):
            events.append(notices.TeamPassedOn(state.open_round, team, handover.reason or reason))
            players.append(handover.new_player(team, state.open_round))
    for key, race in _races_by_key(keys).items():
        doubts.check_sections(file, key, race, state.rules)
    file.warning_say = file_wording(TurboWording, state.lang)
    file.warnings_have_place = not isinstance(given, GivenKeys)
    warnings = list(_warnings(keys, file, state, now))
    return Notice(file, keys, RoundInputs(events, players, warnings))


def _announcements(keys: NoticeKeys, label: str, reason: str) -> Iterator[Announcement]:
    """Yields what the notice announces for all teams in the round `label`."""
    if keys.deadline:
        yield notices.DeadlineMoved(label, keys.deadline, reason)
    if keys.race:
        yield notices.RaceMended(label, keys.race.as_race(), reason)
    if keys.calendar:
        calendar = tuple(table.as_race() for table in keys.calendar)
        yield notices.CalendarChanged(label, calendar, reason)
    if keys.contact is not None:
        yield notices.ContactGiven(label, keys.contact, reason)
    if keys.site is not None:
        yield notices.SiteGiven(label, keys.site, reason)


def _extensions(
    keys: NoticeKeys, file: TomlFile, state: State, reason: str
) -> Iterator[Announcement]:
    """Yields an event for each team's later deadline that rule T49 allows.

    For any other extension in the notice, it notes a fault.
    """
    common_deadline = keys.deadline or state.deadline
    for index, extension in enumerate(keys.extension):
        team = _playing_team(extension.team, state, file, ("extension", index, "team"))
        key = ("extension", index, "deadline")
        if state.beacon_source:
            file.refuse(key, "setup.extension.with_beacon")
        elif not common_deadline:
            file.refuse(key, "setup.extension.no_deadline", round=state.open_round)
        elif later_of(common_deadline, extension.deadline) == common_deadline:
            file.refuse(key, "setup.extension.too_early", deadline=common_deadline)
        elif team:
            yield notices.ExtensionGranted(
                state.open_round, team, extension.deadline, extension.reason or reason
            )


def _playing_team(typed_name: str, state: State, file: TomlFile, key: Key) -> str | None:
    """Returns the team of that name. If none is playing, notes a fault and returns None."""
    team = registered(typed_name, state.teams)
    if not team:
        meant = near_miss(typed_name, state.teams)
        file.refuse(key, "setup.team.not_playing", name=typed_name, meant=meant)
    return team


def _races_by_key(keys: NoticeKeys) -> dict[Key, Race]:
    """Returns every race in the notice, by the key of its table."""
    races: dict[Key, Race] = {}
    for index, table in enumerate(keys.calendar):
        races["calendar", index] = table.as_race()
    if keys.race:
        races[("race",)] = keys.race.as_race()
    return races


def _warnings(keys: NoticeKeys, file: TomlFile, state: State, now: datetime) -> Iterator[str]:
    """Yields a warning for each thing in the notice that is allowed, but probably not meant."""
    yield from doubts.about_deadline(keys.deadline, now, file.warning_say)
    for extension in keys.extension:
        if is_late(extension.deadline, now):
            yield file.warning_say("setup.warning.extension_past", team=extension.team)
    for key, race in _races_by_key(keys).items():
        yield from doubts.about_race(file, key, race)
    moves_deadline_of_beacon = keys.deadline and state.beacon_source
    if not moves_deadline_of_beacon:
        return
    if not drand.is_named(state.beacon_source):
        yield file.warning_say("setup.warning.beacon_after_deadline", source=state.beacon_source)
    elif is_late(state.deadline, now) or is_late(keys.deadline, now):
        yield file.warning_say("setup.warning.drand_known")
