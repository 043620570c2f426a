"""A campaign played by computer teams and a computer game master, through the ordinary desk."""

from random import Random
from typing import NamedTuple

from events.turbo2000.orders import Order
from ledger.core.dice import MasterSeed
from ledger.core.history import History
from ledger.core.mail_game import MailGame
from ledger.core.progress import Progress
from ledger.core.starting import removed_if_cancelled, start_campaign
from ledger.core.writer import Clock, Writer, open_writer
from ledger.files.given import GivenFile
from ledger.store.folder import Folder
from ledger.turbo2000.computer_teams.game_master import master_sheet_text, setup_text
from ledger.turbo2000.computer_teams.manager import Manager, Move
from ledger.turbo2000.computer_teams.paddock import Paddock
from ledger.turbo2000.computer_teams.profiles import Profile, profiles
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.handing_in import file_away
from ledger.turbo2000.desk.incoming import incoming_from
from ledger.turbo2000.desk.resolving import RoundRequest, resolve_round
from projections.core.wording.errors import error_for
from projections.turbo2000.reports.sheet_text import order_lines
from projections.turbo2000.state import State

MAX_TEAMS = 500
MAX_YEARS = 200
_CHANCE_TO_FORGET_SHEETS = 0.1
# The last team of a large field joins late, as newcomers do.
_LARGE_FIELD = 8
_ROUNDS_BEFORE_LATECOMER = 2


class Simulation(NamedTuple):
    """The campaign that computer teams are to play."""

    teams: int
    years: int
    master_seed: MasterSeed
    lang: str
    # The deadline of the round that is left open, as an ISO day.
    last_deadline: str = ""


def simulate(
    game: MailGame[State], folder: Folder, clock: Clock, simulation: Simulation, progress: Progress
) -> History[State]:
    """Starts a campaign, plays all its rounds, and returns it. If cancelled, it is removed."""
    if not (1 <= simulation.teams <= MAX_TEAMS and 1 <= simulation.years <= MAX_YEARS):
        raise error_for("campaign.simulation_size", teams=MAX_TEAMS, years=MAX_YEARS)
    setup = GivenFile("setup", setup_text(simulation.teams, simulation.lang).encode())
    with removed_if_cancelled(folder):
        history, _ = start_campaign(game, folder, clock, setup, simulation.master_seed)
        field = profiles(simulation.teams)
        rounds = simulation.years * history.state().rules.rounds_per_year
        for played in range(rounds):
            deadline = simulation.last_deadline if played == rounds - 1 else ""
            with open_writer(history, folder, clock) as writer:
                _play_round(writer, _teams_present(field, played), simulation.master_seed, deadline)
            progress.report("playing", played + 1, rounds)
    return history


def _teams_present(field: list[Profile], rounds_played: int) -> list[Profile]:
    """Returns the teams that play this round. In a large field, the last team joins late."""
    if len(field) >= _LARGE_FIELD and rounds_played < _ROUNDS_BEFORE_LATECOMER:
        return field[:-1]
    return field


def _play_round(
    writer: Writer[State], field: list[Profile], master_seed: MasterSeed, next_deadline: str
) -> None:
    """Hands in the teams' sheets, and resolves the open round."""
    desk = Desk(writer.history, writer.private, writer.now)
    sheets = round_of_sheets(desk.state, field, master_seed.secret.hex())
    file_away(desk, (incoming_from(text, f"{team}.txt") for team, text in sheets.items()))
    master = GivenFile("master", master_sheet_text(desk.state, next_deadline).encode())
    resolve_round(writer, RoundRequest(desk.state.open_round, master), require_sheets=False)


def round_of_sheets(state: State, field: list[Profile], seed: str) -> dict[str, str]:
    """Returns the text of each team's sheets for the open round, by the team's name.

    A careless team now and then forgets to send any.
    """
    paddock = Paddock(state)
    sheets = {}
    for founder in field:
        profile = _founder_or_successor(state, founder)
        rng = Random(f"{seed} {state.open_round} {profile.name}")
        may_forget = profile.careless and profile.name in state.teams
        if may_forget and rng.random() < _CHANCE_TO_FORGET_SHEETS:
            continue
        move = Manager(paddock, profile, rng).decide()
        sheets[profile.name] = _sheets_text(state, profile.name, move)
    return sheets


def _founder_or_successor(state: State, founder: Profile) -> Profile:
    """Returns the team that plays in a founder's place: itself, unless it has withdrawn.

    A team that withdraws is replaced by one that plays in the same way. The successors of Elster,
    team 5, are called Els5-2, Els5-3 and so on.
    """
    name = founder.name
    generation = 1
    while _has_withdrawn(state, name):
        generation += 1
        name = f"{founder.name[:3]}{founder.number}-{generation}"
    return founder._replace(name=name)


def _has_withdrawn(state: State, team: str) -> bool:
    # The eternal table keeps every team that has ever played.
    return team in state.eternal and team not in state.teams


def _sheets_text(state: State, team: str, move: Move) -> str:
    """Returns a team's order sheet and its entry sheets, as a player would type them."""
    lines = ["ZUGABGABEBLATT", f"SPIELER: Computer {team}", *_heading(state, team)]
    if team not in state.teams:
        lines.append(f"ADRESSE: {team.lower()}@example.org")
    for order in move.orders:
        lines += order_lines(order)
    if move.entries:
        lines.append("")
    return "\n".join(lines) + "\n" + entry_sheets_text(state, team, move.entries)


def entry_sheets_text(state: State, team: str, entries: list[Order]) -> str:
    """Returns an entry sheet for each entry, with an empty line between them."""
    sheets = []
    for entry in entries:
        lines = ["RENNMELDEBLATT", *_heading(state, team), *order_lines(entry)]
        sheets.append("\n".join(lines) + "\n")
    return "\n".join(sheets)


def _heading(state: State, team: str) -> list[str]:
    return [f"RENNSTALL: {team}", f"RENNEN: {state.open_round}"]
