"""A campaign played by computer teams and a computer game master, through the ordinary desk."""

import tomllib
from itertools import count
from random import Random
from typing import NamedTuple

from events.errors import PitbookError
from events.turbo2000.orders import Order
from events.turbo2000.terms import split_round
from ledger.core.dice import MasterSeed
from ledger.core.mail_game import MailGame
from ledger.core.progress import Progress
from ledger.core.starting import removed_if_cancelled, start_campaign
from ledger.core.writer import Clock, Writer, open_writer
from ledger.files.given import GivenFile
from ledger.store.folder import Folder
from ledger.turbo2000.computer_teams.manager import Manager, Paddock
from ledger.turbo2000.computer_teams.profiles import Profile, profiles
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.handing_in import file_away
from ledger.turbo2000.desk.incoming import incoming_from
from ledger.turbo2000.desk.resolving import RoundRequest, resolve_round
from ledger.turbo2000.setup.opening import DEFAULTS
from projections.core.sentences import setting
from projections.turbo2000.reports.sheet_text import order_lines
from projections.turbo2000.state import State
from projections.turbo2000.wording import TurboWording

MAX_TEAMS, MAX_YEARS = 500, 200
_TEAMS_OF_DEFAULT_CALENDAR = 14


def sheets_text(state: State, team: str, orders: list[Order], entries: list[Order]) -> str:
    heading = [f"RENNSTALL: {team}", f"RENNEN: {state.open_round}"]
    lines = ["ZUGABGABEBLATT", f"SPIELER: Computer {team}", *heading]
    if team not in state.teams:
        lines.append(f"ADRESSE: {team.lower()}@example.org")
    lines += [line for order in orders for line in order_lines(order)]
    for entry in entries:
        lines += ["", "RENNMELDEBLATT", *heading, *order_lines(entry)]
    return "\n".join(lines) + "\n"


def _successor(state: State, founder: Profile) -> Profile:
    """When a team has withdrawn, a newcomer of the same sort takes its place."""
    names = (
        founder.name if n == 1 else f"{founder.name[:3]}{founder.number}-{n}" for n in count(1)
    )
    free = (name for name in names if name in state.teams or name not in state.eternal)
    return founder._replace(name=next(free))


def round_of_sheets(state: State, field: list[Profile], seed: str) -> dict[str, str]:
    """Each team's sheets for the open round. A careless team now and then forgets to send any."""
    paddock, sheets = Paddock(state), {}
    for profile in (_successor(state, founder) for founder in field):
        rng = Random(f"{seed} {state.open_round} {profile.name}")
        if not (profile.careless and profile.name in state.teams and rng.random() < 0.1):
            orders, entries = Manager(paddock, profile, rng).sheets()
            sheets[profile.name] = sheets_text(state, profile.name, orders, entries)
    return sheets


def _master_sheet(state: State) -> str:
    """A team beyond its limit gets one chance, and is then withdrawn."""
    year, race = split_round(state.open_round)
    say = TurboWording(state.lang)

    def line(key: str, phrase: str) -> str:
        return f"{key} = {setting(say(f'computer.{phrase}', year=year))}"

    lines = [line("editorial", "new_year")] if race == 1 else []
    limit, year_ends = state.rules.credit_limit, race == state.rules.rounds_per_year
    for team in state.teams.values():
        if team.cash < -limit and team.own_credit_limit is None:
            lines += ["[[credit]]", f'team = "{team.name}"', f"limit = {2 * limit}"]
            lines += [line("conditions", "conditions"), line("reason", "last_chance")]
        elif team.cash < -limit and year_ends:
            lines += ["[[withdrawal]]", f'team = "{team.name}"', line("reason", "bankrupt")]
    return "\n".join(lines)


def _setup(teams: int, lang: str) -> str:
    """The default calendar with a training camp, and grids, prizes and drivers enough for all."""
    defaults = tomllib.loads(DEFAULTS.read_text(encoding="utf-8"))
    scale = -(-teams // _TEAMS_OF_DEFAULT_CALENDAR)
    lines = [
        f'name = "{TurboWording(lang)("computer.campaign")}"',
        f'lang = "{lang}"',
        "[rules]",
        f"free_drivers = {max(6, teams // 2)}",
    ]
    for number, race in enumerate(defaults["race"]):
        money = [amount for amount in race["place_money"] for _ in range(scale)]
        camp = scale if number == 2 else 0
        own = race | {"grid": race["grid"] * scale, "place_money": money, "training_places": camp}
        lines += ["[[race]]", *(f"{key} = {setting(value)}" for key, value in own.items())]
    return "\n".join(lines)


class Simulation(NamedTuple):
    """The campaign that computer teams are to play."""

    teams: int
    years: int
    master_seed: MasterSeed
    lang: str


def simulate(
    game: MailGame[State], folder: Folder, clock: Clock, simulation: Simulation, progress: Progress
) -> None:
    """Starts a campaign, and plays all its rounds. If it is cancelled, the campaign is removed."""
    if not (1 <= simulation.teams <= MAX_TEAMS and 1 <= simulation.years <= MAX_YEARS):
        raise PitbookError(f"A simulation has 1 to {MAX_TEAMS} teams, and 1 to {MAX_YEARS} years.")
    setup = GivenFile("setup", _setup(simulation.teams, simulation.lang).encode())
    with removed_if_cancelled(folder):
        history, _ = start_campaign(game, folder, clock, setup, simulation.master_seed)
        field = profiles(simulation.teams)
        rounds = simulation.years * history.state().rules.rounds_per_year
        for played in range(rounds):
            # The last team of a large field joins late, as newcomers do.
            is_one_to_come = played < 2 and simulation.teams > 7
            with open_writer(history, folder, clock) as writer:
                _play_round(writer, field[:-1] if is_one_to_come else field, simulation.master_seed)
            progress.report("playing", played + 1, rounds)


def _play_round(writer: Writer[State], field: list[Profile], master_seed: MasterSeed) -> None:
    desk = Desk(writer.history, writer.private, writer.now)
    sheets = round_of_sheets(desk.state, field, master_seed.secret.hex())
    file_away(desk, (incoming_from(text, f"{team}.txt") for team, text in sheets.items()))
    master = GivenFile("master", _master_sheet(desk.state).encode())
    resolve_round(writer, RoundRequest(desk.state.open_round, master), require_sheets=False)
