"""The game master's sheet (T41). `pitbook form --master` explains its keys."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from msgspec.structs import replace
from pydantic import Field

from events.turbo2000 import master
from events.turbo2000.house_rules import MAX_RATING
from events.turbo2000.terms import Kind
from ledger.core import drand
from ledger.core.game import RoundInputs
from ledger.core.mail_game import Upcoming
from ledger.files.given import GivenFile
from ledger.files.house_rules import settings_in
from ledger.files.toml_file import Key, Moment, Paragraphs, Text, TomlFile, TomlTable, Words
from ledger.turbo2000.setup import doubts
from ledger.turbo2000.setup.keys import DevelopmentTable
from ledger.turbo2000.setup.tables import (
    CountedPart,
    DriverName,
    HandoverTable,
    Money,
    RaceTable,
    Rating,
    RulesTable,
    SignedMoney,
    TeamName,
    counted_part,
)
from projections.core.wording import Wording
from projections.hosting.wording import ENGLISH
from projections.turbo2000.state import State

# A rating or a level of 0 takes the driver or the development out of the game.
RatingOrNone = Annotated[int, Field(ge=0, le=MAX_RATING)]
SignedPoints = Annotated[int, Field(ge=-1_000_000, le=1_000_000)]


class _TeamAct(TomlTable):
    team: TeamName
    reason: Words


class _Credit(_TeamAct):
    limit: Money
    conditions: Text | None = None


class _Conditions(_TeamAct):
    text: Text


class _Correcting(TomlTable):
    reason: Words
    if_possible: bool = False


class _Development(DevelopmentTable):
    level: RatingOrNone


class _Correction(_Correcting):
    team: TeamName
    money: SignedMoney = 0
    give: list[CountedPart] = []
    take: list[CountedPart] = []
    points: dict[Kind, SignedPoints] = {}
    eternal: SignedPoints = 0
    development: dict[Kind, _Development] = {}


class _DriverCorrection(_Correcting):
    name: DriverName
    rating: RatingOrNone | None = None
    points: SignedPoints = 0


class _Dissolution(_Correcting):
    driver: DriverName
    year: Annotated[int, Field(ge=1, le=10_000)]


class _Contract(_Dissolution):
    team: TeamName
    salary: Money


class _Handover(HandoverTable):
    reason: Words


class _NewDriver(TomlTable):
    name: DriverName
    rating: Rating
    reason: Text = ""
    if_possible: bool = False


class _RemovedDriver(TomlTable):
    name: DriverName
    reason: Text = ""


class MasterSheet(TomlTable):
    editorial: Paragraphs = ""
    deadline: Moment = ""
    beacon_source: Text = ""
    rules_reason: Text = ""
    rules: RulesTable = RulesTable()
    race: RaceTable | None = None
    credit: list[_Credit] = []
    conditions: list[_Conditions] = []
    correction: list[_Correction] = []
    driver_correction: list[_DriverCorrection] = []
    contract: list[_Contract] = []
    dissolve: list[_Dissolution] = []
    handover: list[_Handover] = []
    withdrawal: list[_TeamAct] = []
    new_driver: list[_NewDriver] = []
    remove_driver: list[_RemovedDriver] = []


def read_master_sheet(
    given: GivenFile | None, state: State, upcoming: Upcoming | None = None, say: Wording = ENGLISH
) -> RoundInputs:
    """`state` is that of its round."""
    file = TomlFile(given, say)
    sheet = file.load(MasterSheet)
    unsaid = upcoming._asdict() if upcoming else {}
    contact = unsaid.pop("contact", "")
    sheet = sheet.model_copy(
        update=unsaid | sheet.model_dump(include={*unsaid}, exclude_unset=True)
    )
    events = [*_announcements(sheet, file), *_team_acts(sheet, file), *_driver_acts(sheet, file)]
    if contact and not (state.contact or state.is_contact_withdrawn):
        events.append(master.ContactNamed(contact))
    changes = settings_in(sheet.rules)
    doubts.check_prices(file, replace(state.rules, **changes), changes)
    file.raise_faults()
    players = [act.new_player(act.team, state.open_round) for act in sheet.handover]
    warnings = [*doubts.about_race(file, ("race",), sheet.race.race())] if sheet.race else []
    warnings += doubts.about_beacon(file, sheet.beacon_source, sheet.deadline)
    if (free := changes.get("free_drivers")) is not None:
        without = sum(not own for own in state.drivers_by_team(state.year).values())
        warnings += doubts.about_free_drivers(
            file, ("rules", "free_drivers"), free, without, without
        )
    return RoundInputs(events, players, warnings)


def _announcements(sheet: MasterSheet, file: TomlFile) -> Iterator[master.MasterOrder]:
    if sheet.editorial:
        yield master.EditorialWritten(sheet.editorial, line=file.line("editorial"))
    if sheet.deadline:
        yield master.DeadlineSet(
            drand.fixed_deadline(sheet.deadline, sheet.beacon_source), line=file.line("deadline")
        )
    if sheet.beacon_source:
        yield master.BeaconSourceNamed(sheet.beacon_source, line=file.line("beacon_source"))
    if sheet.race:
        yield master.RaceChosen(sheet.race.race(), line=file.line("race"))
    if changes := settings_in(sheet.rules):
        yield master.RulesChange(changes, reason=sheet.rules_reason, line=file.line("rules"))


def _team_acts(sheet: MasterSheet, file: TomlFile) -> Iterator[master.MasterOrder]:
    for index, credit in enumerate(sheet.credit):
        line = file.line("credit", index)
        yield master.CreditGrant(credit.team, credit.limit, reason=credit.reason, line=line)
        if credit.conditions is not None:
            yield master.Conditions(credit.team, credit.conditions, reason=credit.reason, line=line)
    for index, terms in enumerate(sheet.conditions):
        line = file.line("conditions", index)
        yield master.Conditions(terms.team, terms.text, reason=terms.reason, line=line)
    for index, fix in enumerate(sheet.correction):
        wanted = "money, give, take, points, eternal or development"
        yield from _placed(_team_corrections(fix), fix, file, ("correction", index), wanted)
    for index, act in enumerate(sheet.handover):
        yield master.Handover(act.team, reason=act.reason, line=file.line("handover", index))
    for index, leave in enumerate(sheet.withdrawal):
        yield master.Withdrawal(
            leave.team, reason=leave.reason, line=file.line("withdrawal", index)
        )


def _driver_acts(sheet: MasterSheet, file: TomlFile) -> Iterator[master.MasterOrder]:
    for index, new in enumerate(sheet.new_driver):
        line = file.line("new_driver", index)
        yield master.DriverAddition(
            new.name, new.rating, reason=new.reason, line=line, if_possible=new.if_possible
        )
    for index, old in enumerate(sheet.remove_driver):
        line = file.line("remove_driver", index)
        yield master.DriverRemoval(old.name, reason=old.reason, line=line)
    for index, fix in enumerate(sheet.driver_correction):
        key = ("driver_correction", index)
        yield from _placed(_driver_corrections(fix), fix, file, key, "rating or points")
    for index, ending in enumerate(sheet.dissolve):
        dissolved = master.ContractDissolved(ending.driver, ending.year)
        yield from _placed([dissolved], ending, file, ("dissolve", index))
    for index, terms in enumerate(sheet.contract):
        imposed = master.ContractImposed(terms.driver, terms.year, terms.team, terms.salary)
        yield from _placed([imposed], terms, file, ("contract", index))


def _placed(
    acts: Iterable[master.MasterAct], table: _Correcting, file: TomlFile, key: Key, wanted: str = ""
) -> list[master.MasterAct]:
    common = {"line": file.line(*key), "reason": table.reason, "if_possible": table.if_possible}
    if not (placed := [replace(act, **common) for act in acts]):
        file.fault(key, file.say("master.empty_correction", keys=wanted))
    return placed


def _team_corrections(fix: _Correction) -> Iterator[master.MasterAct]:
    if fix.money:
        yield master.MoneyCorrection(fix.team, fix.money)
    for sign, parts in ((1, fix.give), (-1, fix.take)):
        for quantity, part in map(counted_part, parts):
            yield master.PartsCorrection(fix.team, str(part), sign * quantity)
    for kind, points in fix.points.items():
        if points:
            yield master.PointsCorrection(kind, fix.team, points)
    if fix.eternal:
        yield master.PointsCorrection("eternal", fix.team, fix.eternal)
    for kind, due in fix.development.items():
        yield master.DevelopmentCorrection(fix.team, kind, due.level, due.digits or "")


def _driver_corrections(fix: _DriverCorrection) -> Iterator[master.MasterAct]:
    if fix.points:
        yield master.PointsCorrection("F", fix.name, fix.points)
    if fix.rating is not None:
        yield master.RatingCorrection(fix.name, fix.rating)
