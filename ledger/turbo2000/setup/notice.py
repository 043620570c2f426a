"""The file that `announce` takes in Turbo 2000."""

from collections.abc import Iterator
from datetime import datetime

from events.common import Announcement
from events.names import near_miss, registered
from events.turbo2000 import notices
from ledger.core import drand
from ledger.core.deadlines import is_late
from ledger.core.game import Notice, RoundInputs
from ledger.files.announcement import AnnouncementKeys
from ledger.files.given import GivenFile
from ledger.files.toml_file import Key, Moment, Text, TomlFile
from ledger.turbo2000.setup import doubts
from ledger.turbo2000.setup.tables import Contact, HandoverTable, RaceTable, SiteAddress, race_table
from projections.turbo2000.state import State


class _Handover(HandoverTable):
    reason: Text = ""


class NoticeKeys(AnnouncementKeys):
    deadline: Moment = ""
    contact: Contact | None = None
    site: SiteAddress | None = None
    race: RaceTable | None = None
    calendar: list[RaceTable] = []
    handover: list[_Handover] = []


def read_notice(state: State, given: GivenFile, reason: str, now: datetime) -> Notice:
    file = TomlFile(given)
    keys = file.load(NoticeKeys, race=race_table(state.race))
    deadline = drand.fixed_deadline(keys.deadline, state.beacon_source)
    keys = keys.model_copy(update={"deadline": deadline})
    events, players = list(_announcements(keys, state.open_round, reason)), []
    for index, act in enumerate(keys.handover):
        if team := registered(act.team, state.teams):
            events.append(notices.TeamPassedOn(state.open_round, team, act.reason or reason))
            players.append(act.new_player(team, state.open_round))
        else:
            hint = f" Did you mean {meant}?" if (meant := near_miss(act.team, state.teams)) else ""
            file.fault(("handover", index, "team"), f"there is no team {act.team}.{hint}")
    races: dict[Key, RaceTable] = {("calendar", n): own for n, own in enumerate(keys.calendar)}
    races |= {("race",): keys.race} if keys.race else {}
    warnings = list(doubts.about_deadline(keys.deadline, now))
    for key, table in races.items():
        doubts.check_sections(file, key, table.race(), state.rules)
        warnings += doubts.about_race(file, key, table.race())
    if deadline and drand.is_named(state.beacon_source):
        if is_late(state.deadline, now) or is_late(deadline, now):
            warnings.append("Every audit will caution that you could have known drand's value.")
    elif deadline and state.beacon_source:
        warnings.append(f"The beacon must still come after the deadline: {state.beacon_source}.")
    return Notice(file, keys, RoundInputs(events, players, warnings))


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
