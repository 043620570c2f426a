"""The file that `announce` takes in Turbo 2000."""

from collections.abc import Iterator
from datetime import datetime

from events.common import Announcement
from events.names import near_miss, registered
from events.turbo2000 import notices
from ledger.core import drand
from ledger.core.deadlines import is_late, later_of
from ledger.core.game import Notice, RoundInputs
from ledger.files.announcement import AnnouncementKeys
from ledger.files.given import GivenFile
from ledger.files.toml_file import Key, Moment, Text, TomlFile, TomlTable, Words
from ledger.turbo2000.setup import doubts
from ledger.turbo2000.setup.tables import Contact, HandoverTable, RaceTable, SiteAddress, race_table
from projections.turbo2000.state import State


class _Handover(HandoverTable):
    reason: Text = ""


class _Extension(TomlTable):
    team: Words
    deadline: Moment
    reason: Text = ""


class NoticeKeys(AnnouncementKeys):
    deadline: Moment = ""
    contact: Contact | None = None
    site: SiteAddress | None = None
    race: RaceTable | None = None
    calendar: list[RaceTable] = []
    handover: list[_Handover] = []
    extension: list[_Extension] = []


def read_notice(state: State, given: GivenFile, reason: str, now: datetime) -> Notice:
    file = TomlFile(given)
    keys = file.load(NoticeKeys, race=race_table(state.race))
    deadline = drand.fixed_deadline(keys.deadline, state.beacon_source)
    keys = keys.model_copy(update={"deadline": deadline})
    events = [
        *_announcements(keys, state.open_round, reason),
        *_extensions(keys, file, state, reason),
    ]
    players = []
    for index, act in enumerate(keys.handover):
        if team := _team_at(("handover", index, "team"), act.team, file, state):
            events.append(notices.TeamPassedOn(state.open_round, team, act.reason or reason))
            players.append(act.new_player(team, state.open_round))
    races: dict[Key, RaceTable] = {("calendar", n): own for n, own in enumerate(keys.calendar)}
    races |= {("race",): keys.race} if keys.race else {}
    warnings = list(doubts.about_deadline(keys.deadline, now, file.say))
    warnings += [
        f"The extension for {table.team} is past, so the round will not wait for it."
        for table in keys.extension
        if is_late(table.deadline, now)
    ]
    for key, table in races.items():
        doubts.check_sections(file, key, table.race(), state.rules)
        warnings += doubts.about_race(file, key, table.race())
    if deadline and drand.is_named(state.beacon_source):
        if is_late(state.deadline, now) or is_late(deadline, now):
            warnings.append("Every audit will caution that you could have known drand's value.")
    elif deadline and state.beacon_source:
        warnings.append(f"The beacon must still come after the deadline: {state.beacon_source}.")
    return Notice(file, keys, RoundInputs(events, players, warnings))


def _team_at(key: Key, typed: str, file: TomlFile, state: State) -> str | None:
    """The playing team of that name. If there is none, that is a fault of the file."""
    team = registered(typed, state.teams)
    if not team:
        meant = near_miss(typed, state.teams)
        hint = f" Did you mean {meant}?" if meant else ""
        file.fault(key, f"there is no team {typed}.{hint}")
    return team


def _extensions(
    keys: NoticeKeys, file: TomlFile, state: State, reason: str
) -> Iterator[Announcement]:
    """T49."""
    general = keys.deadline or state.deadline
    for index, table in enumerate(keys.extension):
        team = _team_at(("extension", index, "team"), table.team, file, state)
        key = ("extension", index, "deadline")
        if state.beacon_source:
            file.fault(
                key,
                "a round with a beacon has no extension, since the team could know the dice "
                "(T49). Move everybody's deadline instead.",
            )
        elif not general:
            file.fault(key, f"round {state.open_round} has no deadline that could be extended.")
        elif later_of(general, table.deadline) == general:
            file.fault(key, f"an extension must be later than everybody's deadline, {general}.")
        elif team:
            why = table.reason or reason
            yield notices.ExtensionGranted(state.open_round, team, table.deadline, why)


def _announcements(keys: NoticeKeys, label: str, reason: str) -> Iterator[Announcement]:
    if keys.deadline:
        yield notices.DeadlineMoved(label, keys.deadline, reason)
    if keys.race:
        yield notices.RaceMended(label, keys.race.race(), reason)
    if keys.calendar:
        yield notices.CalendarChanged(label, tuple(own.race() for own in keys.calendar), reason)
    if keys.contact is not None:
        yield notices.ContactGiven(label, keys.contact, reason)
    if keys.site is not None:
        yield notices.SiteGiven(label, keys.site, reason)
