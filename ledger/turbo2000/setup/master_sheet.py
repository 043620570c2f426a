"""Reads the game master's sheet (T41) into his orders for a round."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from events.turbo2000 import master
from ledger.core import drand
from ledger.core.game import RoundInputs
from ledger.core.mail_game import Upcoming
from ledger.files.given import GivenFile, GivenKeys, StoredFile
from ledger.files.house_rules import settings_in
from ledger.files.toml_file import TomlFile
from ledger.turbo2000.setup import doubts
from ledger.turbo2000.setup.master_keys import Correcting, Correction, DriverCorrection, MasterSheet
from ledger.turbo2000.setup.tables import counted_part
from projections.core.wording import Wording
from projections.hosting.wording import ENGLISH
from projections.hosting.wording.files import file_wording
from projections.turbo2000.state import State
from projections.turbo2000.wording import TurboWording


def read_master_sheet(
    given: GivenFile | None, state: State, upcoming: Upcoming | None = None, say: Wording = ENGLISH
) -> RoundInputs:
    """Returns the game master's orders for the open round, or raises the faults of his sheet.

    `upcoming` fills in what the sheet does not say about the next round. Faults and warnings are in
    the language of `say`.
    """
    file = TomlFile(given, file_wording(TurboWording, say.lang))
    file.warnings_have_place = not isinstance(given, GivenKeys | StoredFile)
    sheet = file.load(MasterSheet)
    if upcoming:
        sheet = _filled_in(sheet, upcoming)
    orders = [*_announcements(sheet, file), *_team_acts(sheet, file), *_driver_acts(sheet, file)]
    is_contact_settled = bool(state.contact) or state.is_contact_withdrawn
    if upcoming and upcoming.contact and not is_contact_settled:
        orders.append(master.ContactNamed(upcoming.contact))
    changes = settings_in(sheet.rules)
    doubts.check_prices(file, replace(state.rules, **changes), changes)
    file.raise_faults()
    players = [handover.new_player(handover.team, state.open_round) for handover in sheet.handover]
    return RoundInputs(orders, players, list(_warnings(sheet, file, state)))


def _filled_in(sheet: MasterSheet, upcoming: Upcoming) -> MasterSheet:
    """Returns the sheet with the upcoming deadline and beacon, where it leaves those keys out."""
    additions = {}
    if "deadline" not in sheet.model_fields_set:
        additions["deadline"] = upcoming.deadline
    if "beacon_source" not in sheet.model_fields_set:
        additions["beacon_source"] = upcoming.beacon_source
    return sheet.model_copy(update=additions)


def _warnings(sheet: MasterSheet, file: TomlFile, state: State) -> Iterator[str]:
    """Yields a warning for each thing on the sheet that is allowed, but probably not meant."""
    if sheet.race:
        yield from doubts.about_race(file, ("race",), sheet.race.as_race())
    yield from doubts.about_beacon(file, sheet.beacon_source, sheet.deadline)
    if "free_drivers" in sheet.rules.model_fields_set:
        drivers_by_team = state.drivers_by_team(state.year)
        teams_without_driver = [team for team, drivers in drivers_by_team.items() if not drivers]
        yield from doubts.about_free_drivers(
            file,
            ("rules", "free_drivers"),
            free=sheet.rules.free_drivers,
            wanted=len(teams_without_driver),
            teams_without_driver=len(teams_without_driver),
        )


def _announcements(sheet: MasterSheet, file: TomlFile) -> Iterator[master.MasterOrder]:
    """Yields the editorial, and what the sheet announces for the next round."""
    if sheet.editorial:
        yield master.EditorialWritten(sheet.editorial, line=file.line("editorial"))
    if sheet.deadline:
        deadline = drand.fixed_deadline(sheet.deadline, sheet.beacon_source)
        yield master.DeadlineSet(deadline, line=file.line("deadline"))
    if sheet.beacon_source:
        yield master.BeaconSourceNamed(sheet.beacon_source, line=file.line("beacon_source"))
    if sheet.race:
        yield master.RaceChosen(sheet.race.as_race(), line=file.line("race"))
    if changes := settings_in(sheet.rules):
        yield master.RulesChange(changes, reason=sheet.rules_reason, line=file.line("rules"))


def _team_acts(sheet: MasterSheet, file: TomlFile) -> Iterator[master.MasterOrder]:
    """Yields the orders about teams, and notes a fault for a correction that corrects nothing."""
    for index, credit in enumerate(sheet.credit):
        line = file.line("credit", index)
        yield master.CreditGrant(credit.team, credit.limit, reason=credit.reason, line=line)
        if credit.conditions is not None:
            yield master.Conditions(credit.team, credit.conditions, reason=credit.reason, line=line)
    for index, terms in enumerate(sheet.conditions):
        line = file.line("conditions", index)
        yield master.Conditions(terms.team, terms.text, reason=terms.reason, line=line)
    for index, correction in enumerate(sheet.correction):
        acts = list(_team_corrections(correction))
        if not acts:
            file.refuse(("correction", index), "setup.empty.correction")
        yield from _with_reason(acts, correction, file.line("correction", index))
    for index, handover in enumerate(sheet.handover):
        line = file.line("handover", index)
        yield master.Handover(handover.team, reason=handover.reason, line=line)
    for index, withdrawal in enumerate(sheet.withdrawal):
        line = file.line("withdrawal", index)
        yield master.Withdrawal(withdrawal.team, reason=withdrawal.reason, line=line)


def _driver_acts(sheet: MasterSheet, file: TomlFile) -> Iterator[master.MasterOrder]:
    """Yields the orders about drivers, and notes a fault for a correction that corrects nothing."""
    for index, newcomer in enumerate(sheet.new_driver):
        yield master.DriverAddition(
            newcomer.name,
            newcomer.rating,
            reason=newcomer.reason,
            line=file.line("new_driver", index),
            if_possible=newcomer.if_possible,
        )
    for index, removal in enumerate(sheet.remove_driver):
        line = file.line("remove_driver", index)
        yield master.DriverRemoval(removal.name, reason=removal.reason, line=line)
    for index, correction in enumerate(sheet.driver_correction):
        acts = list(_driver_corrections(correction))
        if not acts:
            file.refuse(("driver_correction", index), "setup.empty.driver_correction")
        yield from _with_reason(acts, correction, file.line("driver_correction", index))
    for index, dissolution in enumerate(sheet.dissolve):
        dissolved = master.ContractDissolved(dissolution.driver, dissolution.year)
        yield from _with_reason([dissolved], dissolution, file.line("dissolve", index))
    for index, terms in enumerate(sheet.contract):
        imposed = master.ContractImposed(terms.driver, terms.year, terms.team, terms.salary)
        yield from _with_reason([imposed], terms, file.line("contract", index))


def _with_reason(
    acts: Iterable[master.MasterAct], table: Correcting, line: int
) -> Iterator[master.MasterAct]:
    """Yields each act with the reason, the line and the `if_possible` of the table it came from."""
    for act in acts:
        yield replace(act, line=line, reason=table.reason, if_possible=table.if_possible)


def _team_corrections(correction: Correction) -> Iterator[master.MasterAct]:
    """Yields one act for each thing that a [[correction]] changes."""
    team = correction.team
    if correction.money:
        yield master.MoneyCorrection(team, correction.money)
    for text in correction.give:
        quantity, part = counted_part(text)
        yield master.PartsCorrection(team, str(part), quantity)
    for text in correction.take:
        quantity, part = counted_part(text)
        yield master.PartsCorrection(team, str(part), -quantity)
    for kind, points in correction.points.items():
        if points:
            yield master.PointsCorrection(kind, team, points)
    if correction.eternal:
        yield master.PointsCorrection("eternal", team, correction.eternal)
    for kind, development in correction.development.items():
        yield master.DevelopmentCorrection(team, kind, development.level, development.digits or "")


def _driver_corrections(correction: DriverCorrection) -> Iterator[master.MasterAct]:
    """Yields one act for each thing that a [[driver_correction]] changes."""
    if correction.points:
        yield master.PointsCorrection("F", correction.name, correction.points)
    if correction.rating is not None:
        yield master.RatingCorrection(correction.name, correction.rating)
