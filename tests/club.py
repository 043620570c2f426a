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
from ledger.turbo2000.desk.state import DeskState
from ledger.turbo2000.desk.waiting import waiting_sheets
from ledger.turbo2000.game import GAME, VERSION_1
from ledger.turbo2000.setup.master_sheet import read_master_sheet
from ledger.turbo2000.sheets.completion import Spellings
from projections.core.plays import Play
from projections.core.sentences import setting
from projections.turbo2000.wording import TurboWording
from tests.histories import NOW

KIT = ["Turbo-W10", "Turbo-M10", "Turbo-R10"]


def table(heading, **keys):
    return "\n".join([heading, *(f"{key} = {setting(value)}" for key, value in keys.items()), ""])


def team(name, cash=2_000_000, stock=(), makes="", **keys):
    development = {kind: {"level": 10} for kind in makes}
    return table(
        "[[team]]", name=name, cash=cash, stock=stock, **{"development": development} | keys
    )


def driver(name, rating=10, team=None, **keys):
    contract = {"team": team, "salary": 40_000} if team else {}
    return table("[[driver]]", name=name, rating=rating, **contract | keys)


def race(sections=1, **keys):
    return table("[[race]]", sections=sections, **keys)


def racer(name, stock=KIT, rating=10, **keys):
    """A team with one car, and a driver of the same name."""
    return team(name, stock=stock, **keys) + driver(name, rating, name)


def orders(team_name, *lines):
    """Its orders start on line 3."""
    return "\n".join(["ZUGABGABEBLATT", f"RENNSTALL: {team_name}", *lines, ""])


def joining(team_name, *lines):
    return orders(team_name, *lines, "SPIELER: Erika Muster", "ADRESSE: erika@example.org")


def entry(team_name, points=(), parts=KIT, d=1, e=1, driver=None, extra=()):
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


def _file(text):
    return GivenFile("file.toml", text.encode())


@cache
def _opening(setup):
    return GAME.read_setup(_file(setup)).events


class Round(Play):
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
        return [die.face for die in self.all(DieRolled) if die.stream == stream]

    def paid(self, reason):
        """By team: what it received for this reason, less what it paid."""
        totals = {}
        for payment in self.all(MoneyPaid):
            for account, sign in ((payment.payer, -1), (payment.payee, 1)):
                if payment.reason == reason and account.startswith("team:"):
                    totals[account[5:]] = totals.get(account[5:], 0) + sign * payment.amount
        return totals


class Club:
    def __init__(self, *tables, round="1/1", **rules):
        tables = "".join(tables)
        tables += race() if "[[race]]" not in tables else ""
        tables += driver("Spare") if "[[driver]]" not in tables else ""
        self.state = GAME.fold.empty()
        setup = f'round = "{round}"\n{table("[rules]", **rules)}{tables}'
        self._decide(RoundOpened(START, 1), _opening(setup))

    def play(self, *sheets, master="", dice=None, calm=True):
        """In a calm race every die that `dice` doesn't give shows 9: no wear, and no mishap."""
        label = self.state.open_round
        given = [incoming_from(text, f"sheet{n}.txt") for n, text in enumerate(sheets)]
        intake = Intake(self.state, DeskState(), NOW).take(given)
        assert not intake.refusals, str(intake.refusals[0])
        records = [taken.submission for taken in intake.taken]
        waiting = waiting_sheets(records, Spellings(self.state)).values()
        inputs = [event for own in waiting for event in own.inputs(label)]
        inputs += read_master_sheet(_file(master), self.state).events if master else []
        faces = {stream: [9] for stream in self._race_streams() if calm} | (dice or {})
        inputs += [TableDiceGiven(stream, tuple(rolls)) for stream, rolls in faces.items()]
        return self._decide(RoundOpened(label, 1, round_seed(bytes(32), label).hex()), inputs)

    def _race_streams(self):
        stages = ["qualifying/engine", "qualifying/risk", "start/engine"]
        stages += [f"section/{n}/risk" for n in range(1, self.state.race.sections + 1)]
        return [f"{stage}/{name}" for stage in stages for name in self.state.drivers]

    def _decide(self, opened, inputs):
        played = play_round(GAME, self.state, [opened, *inputs], lambda label: "c" * 64)
        self.before, self.state = self.state, played.state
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
        return {c.year: (c.team, c.salary) for c in self.state.drivers[name].contracts.values()}
