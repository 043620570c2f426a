"""A campaign in memory, for tests of the rules: a setup file and sheets go in, events come out."""

from functools import cache

from events.common import START, DieRolled, RoundOpened, TableDiceGiven
from events.turbo2000.money import MoneyPaid
from events.turbo2000.race import CarFinished
from events.turbo2000.remarks import LineRejected, NoticeGiven
from ledger.core.dice import round_seed
from ledger.core.play import play_round
from ledger.files.given import GivenFile
from ledger.turbo2000.desk.incoming import incoming_from
from ledger.turbo2000.desk.intake import Intake
from ledger.turbo2000.desk.journal_state import TurboJournalState
from ledger.turbo2000.desk.waiting import waiting_sheets
from ledger.turbo2000.game import GAME, VERSION_1
from ledger.turbo2000.setup.master_sheet import read_master_sheet
from ledger.turbo2000.sheets.completion import Spellings
from projections.core.plays import Play
from projections.core.sentences import as_toml
from projections.turbo2000.wording import TurboWording
from tests.histories import NOW

KIT = ["Turbo-W10", "Turbo-M10", "Turbo-R10"]
# A die that shows this causes no wear and no mishap.
_HARMLESS_FACE = 9


def table(heading, **keys):
    """Returns a TOML table. With an empty heading, its keys are at the top level."""
    lines = [f"{key} = {as_toml(value)}" for key, value in keys.items()]
    return "\n".join([heading, *lines, ""])


def team(name, cash=2_000_000, stock=(), makes="", **keys):
    """Returns a setup's table for a team. `makes` has the kinds of part that it has developed."""
    keys.setdefault("development", {kind: {"level": 10} for kind in makes})
    return table("[[team]]", name=name, cash=cash, stock=stock, **keys)


def driver(name, rating=10, team=None, **keys):
    """Returns a setup's table for a driver, who is free unless he has a `team`."""
    contract = {"team": team, "salary": 40_000} if team else {}
    return table("[[driver]]", name=name, rating=rating, **(contract | keys))


def race(sections=1, **keys):
    return table("[[race]]", sections=sections, **keys)


def racer(name, stock=KIT, rating=10, **keys):
    """Returns a setup's tables for a team with one car, and a driver of the same name."""
    return team(name, stock=stock, **keys) + driver(name, rating, name)


def orders(team_name, *lines):
    """Returns an order sheet. Its orders start on line 3."""
    return "\n".join(["ZUGABGABEBLATT", f"RENNSTALL: {team_name}", *lines, ""])


def joining(team_name, *lines):
    """Returns the order sheet of a newcomer, which gives a player's name and address."""
    return orders(team_name, *lines, "SPIELER: Erika Muster", "ADRESSE: erika@example.org")


def entry(team_name, points=(), parts=KIT, d=1, e=1, driver=None, extra=()):
    """Returns an entry sheet. The driver has the team's name, unless another is given.

    `points` begins with qualifying. As on the sheet, `d` is the boost and `e` the daring.
    `extra` has more lines to add.
    """
    chassis, engine, tyres = parts
    stages = ["QUALIFIKATION", *(f"RENNABSCHNITT {n}" for n in range(1, 10))]
    return "\n".join(
        [
            "RENNMELDEBLATT",
            f"RENNSTALL: {team_name}",
            f"W: {chassis}",
            f"M: {engine} +d {d}",
            f"R: {tyres}",
            f"F: {driver or team_name} +e {e}",
            *(f"{stage}: {spent}" for stage, spent in zip(stages, points, strict=False)),
            *extra,
            "",
        ]
    )


def _toml_file(text):
    return GivenFile("file.toml", text.encode())


@cache
def _opening_events(setup):
    return GAME.read_setup(_toml_file(setup)).events


class Round(Play):
    """A played round, with shortcuts to what tests ask about it."""

    @property
    def rejected(self):
        return [(event.team, event.rule, event.reason) for event in self.all(LineRejected)]

    @property
    def notices(self):
        return [(event.team, event.rule, event.reason) for event in self.all(NoticeGiven)]

    @property
    def finishers(self):
        return [(event.driver, event.distance) for event in self.all(CarFinished)]

    def faces(self, stream):
        """Returns what the dice of one stream showed."""
        return [die.face for die in self.all(DieRolled) if die.stream == stream]

    def paid(self, reason):
        """Returns, by team, what it received for this reason less what it paid."""
        totals = {}
        for payment in self.all(MoneyPaid):
            if payment.reason != reason:
                continue
            payer, payee = payment.account_holders
            if payer:
                totals[payer] = totals.get(payer, 0) - payment.amount
            if payee:
                totals[payee] = totals.get(payee, 0) + payment.amount
        return totals


class Club:
    """A campaign that starts from these tables of a setup file, and these house rules.

    A race and a driver are added if the tables have none. After each round, `last` is that round,
    and `before` and `state` are the states on either side of it.
    """

    def __init__(self, *tables, round="1/1", **rules):
        setup = f'round = "{round}"\n' + table("[rules]", **rules) + "".join(tables)
        if "[[race]]" not in setup:
            setup += race()
        if "[[driver]]" not in setup:
            setup += driver("Spare")
        self.state = GAME.fold.empty()
        self._decide(RoundOpened(START, 1), _opening_events(setup))

    def play(self, *sheets, master="", dice=None, calm=True):
        """Plays the open round. `dice` has the faces that are to come up, by stream.

        In a calm race, all other dice for wear and risk are harmless.
        """
        label = self.state.open_round
        inputs = self._inputs_from(sheets)
        if master:
            inputs += read_master_sheet(_toml_file(master), self.state).events
        faces = self._harmless_dice() if calm else {}
        faces.update(dice or {})
        inputs += [TableDiceGiven(stream, tuple(rolls)) for stream, rolls in faces.items()]
        return self._decide(RoundOpened(label, 1, round_seed(bytes(32), label).hex()), inputs)

    def _inputs_from(self, sheets):
        """Returns the input events for the texts of these sheets. None of them may be refused."""
        incoming = [incoming_from(text, f"sheet{n}.txt") for n, text in enumerate(sheets)]
        intake = Intake(self.state, TurboJournalState(), NOW).take(incoming)
        assert not intake.refusals, str(intake.refusals[0])
        submissions = [taken.submission for taken in intake.taken]
        inputs = []
        for team_sheets in waiting_sheets(submissions, Spellings(self.state)).values():
            inputs += team_sheets.inputs(self.state.open_round)
        return inputs

    def _harmless_dice(self):
        """Returns a harmless face for each driver's streams of wear and risk."""
        stages = ["qualifying/engine", "qualifying/risk", "start/engine"]
        stages += [f"section/{n}/risk" for n in range(1, self.state.race.sections + 1)]
        faces = {}
        for stage in stages:
            for name in self.state.drivers:
                faces[f"{stage}/{name}"] = [_HARMLESS_FACE]
        return faces

    def _decide(self, opened, inputs):
        """Runs the rules on a round's inputs, with a made-up commitment and seal."""
        played = play_round(GAME, self.state, [opened, *inputs], lambda label: "c" * 64)
        self.before = self.state
        self.state = played.state
        self.last = Round(opened.round, 1, 1, "5" * 64, 1, played.events)
        return self.last

    def gazette(self, lang="en"):
        return VERSION_1.gazette(self.before, self.last, self.state, TurboWording(lang))

    def cash(self, name):
        return self.state.teams[name].cash

    def stock(self, name):
        return self.state.teams[name].stock

    def rating(self, name):
        return self.state.drivers[name].rating

    def contracts(self, name):
        """Returns a driver's team and salary, by year."""
        contracts = self.state.drivers[name].contracts.values()
        return {contract.year: (contract.team, contract.salary) for contract in contracts}
