"""`admit`: the game master lets a new team join, whose player has sent no sheet."""

from events.errors import FileFault
from events.names import name_key
from ledger.files.faults import Place, fault_at
from ledger.files.given import GivenFile
from ledger.files.text import one_line
from ledger.mail.submission import Submission
from ledger.turbo2000.desk.address_book import is_address
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.errors import RefusedFilesError
from ledger.turbo2000.desk.handing_in import submit
from ledger.turbo2000.desk.incoming import read_incoming
from ledger.turbo2000.rules.teams import objection_to_name
from projections.core.report import Report

# The team on the sheets with which a name or an address is tried out.
_TRIAL_TEAM = "Ford"


def admit(desk: Desk, team: str, player: str, address: str) -> Report:
    """Enters a first sheet without orders for a new team (T6, T50), and returns its receipt."""
    team = one_line(team)
    player = one_line(player)
    address = one_line(address)
    faults = []
    # A sheet for a team that is there already would replace that team's orders.
    names_in_use = [*desk.state.makers, *map(name_key, desk.roster.teams())]
    if objection := objection_to_name(team, names_in_use, desk.state.rules):
        faults.append(_fault(desk, "team", objection, team))
    if not _is_read_as(desk, f"SPIELER: {player}", "player"):
        faults.append(_fault(desk, "player", "bad_player", team))
    if not is_address(address) or not _is_read_as(desk, f"ADRESSE: {address}", "address"):
        faults.append(_fault(desk, "address", "bad_address", team))
    if faults:
        refusal = desk.say.refusal_worded_by(
            lambda say: " ".join(fault.cause_in(say.lang) for fault in faults)
        )
        raise RefusedFilesError(refusal, faults)
    sheet = _first_sheet(desk, team, f"SPIELER: {player}", f"ADRESSE: {address}")
    return submit(desk, [sheet], reason=desk.say("master.admit.reason"), entered=True)


def _first_sheet(desk: Desk, team: str, *lines: str) -> Submission:
    heading = ["ZUGABGABEBLATT", f"RENNSTALL: {team}", f"RENNEN: {desk.state.open_round}"]
    text = "\n".join([*heading, *lines, ""])
    return Submission(GivenFile(desk.say("master.admit.file"), text.encode(errors="replace")))


def _is_read_as(desk: Desk, line: str, field: str) -> bool:
    """Tells whether a line of a sheet gives that detail of the player, and nothing else."""
    [incoming] = read_incoming([_first_sheet(desk, _TRIAL_TEAM, line)])
    if len(incoming.sheets) != 1:
        return False
    [sheet] = incoming.sheets
    has_orders = bool(sheet.orders or sheet.entries)
    return not has_orders and list(sheet.personal) == [field]


def _fault(desk: Desk, key: str, reason: str, team: str) -> FileFault:
    place = Place(desk.say("master.admit.file"), key=(key,))
    limit = desk.state.rules.team_name_length
    return fault_at(place, desk.say, f"master.admit.{reason}", team=team, limit=limit)
