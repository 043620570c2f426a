"""The game master's sheet (T41). `pitbook form --master` explains its keys."""

from collections.abc import Iterator

from events.turbo2000 import master
from ledger.core.game import RoundInputs
from ledger.files.given import GivenFile
from ledger.files.house_rules import settings_in
from ledger.files.toml_file import Moment, Paragraphs, Text, TomlFile, TomlTable, Words
from ledger.store.private import Player
from ledger.turbo2000.setup.tables import (
    CountedPart,
    DriverName,
    Money,
    RaceTable,
    Rating,
    RulesTable,
    SignedMoney,
    TeamName,
    counted_part,
)


class _TeamAct(TomlTable):
    team: TeamName
    reason: Words


class _Credit(_TeamAct):
    limit: Money
    conditions: Text | None = None


class _Conditions(_TeamAct):
    text: Text


class _Correction(_TeamAct):
    money: SignedMoney = 0
    give: list[CountedPart] = []
    take: list[CountedPart] = []


class _Handover(_TeamAct):
    player: Words
    address: Words


class _NewDriver(TomlTable):
    name: DriverName
    rating: Rating
    reason: Text = ""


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
    handover: list[_Handover] = []
    withdrawal: list[_TeamAct] = []
    new_driver: list[_NewDriver] = []
    remove_driver: list[_RemovedDriver] = []


def read_master_sheet(given: GivenFile, round_label: str) -> RoundInputs:
    file = TomlFile(given)
    sheet = file.load(MasterSheet)
    events = [*_announcements(sheet, file), *_team_acts(sheet, file), *_driver_acts(sheet, file)]
    file.raise_faults()
    players = [
        Player(act.team, round_label, act.player, act.address, handover=True)
        for act in sheet.handover
    ]
    return RoundInputs(events, players)


def _announcements(sheet: MasterSheet, file: TomlFile) -> Iterator[master.MasterOrder]:
    if sheet.editorial:
        yield master.EditorialWritten(sheet.editorial, line=file.line("editorial"))
    if sheet.deadline:
        yield master.DeadlineSet(sheet.deadline, line=file.line("deadline"))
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
        line = file.line("correction", index)
        if not (fix.money or fix.give or fix.take):
            file.fault(("correction", index), "a correction needs money, give or take.")
        if fix.money:
            yield master.MoneyCorrection(fix.team, fix.money, reason=fix.reason, line=line)
        for sign, parts in ((1, fix.give), (-1, fix.take)):
            for quantity, part in map(counted_part, parts):
                yield master.PartsCorrection(
                    fix.team, str(part), sign * quantity, reason=fix.reason, line=line
                )
    for index, act in enumerate(sheet.handover):
        yield master.Handover(act.team, reason=act.reason, line=file.line("handover", index))
    for index, leave in enumerate(sheet.withdrawal):
        yield master.Withdrawal(
            leave.team, reason=leave.reason, line=file.line("withdrawal", index)
        )


def _driver_acts(sheet: MasterSheet, file: TomlFile) -> Iterator[master.MasterOrder]:
    for index, new in enumerate(sheet.new_driver):
        line = file.line("new_driver", index)
        yield master.DriverAddition(new.name, new.rating, reason=new.reason, line=line)
    for index, old in enumerate(sheet.remove_driver):
        line = file.line("remove_driver", index)
        yield master.DriverRemoval(old.name, reason=old.reason, line=line)
