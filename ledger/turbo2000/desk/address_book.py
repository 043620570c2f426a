"""`players`: who plays which team, and where letters go."""

from events.errors import PitbookError
from events.names import known_name
from ledger.files.text import one_line
from ledger.journal.players import PlayerChange, PlayerChanged
from ledger.mail.addresses import mail_addresses
from ledger.turbo2000.desk.desk import Desk
from projections.core.report import Report
from projections.render import layout

# Our example commands have these words in the place of an address. Somebody may paste them.
_PLACEHOLDERS = ("ADDRESS", "ADRESSE")


def list_players(desk: Desk, team: str | None = None) -> Report:
    """Lists the player of each team, or only the player of `team`."""
    teams = desk.roster.teams()
    if team:
        teams = [known_name("team", team, teams)]
    joining = desk.roster.joining()
    rows = []
    cells = [("Team", "Player", "Address", "")]
    for name in teams:
        player = desk.roster.player(name)
        is_joining = player.team in joining
        rows.append(
            {
                "team": player.team,
                "player": player.name,
                "address": player.address,
                "joining": is_joining,
                "has_password": bool(player.password),
            }
        )
        cells.append(
            (
                f"{player.team} (joining)" if is_joining else player.team,
                player.name or "?",
                player.address or "?",
                "has a password" if player.password else "",
            )
        )
    lines = layout.table(cells, "<<<<", "") if rows else ["No team has joined yet."]
    return Report(layout.page(lines), rows)


def change_address(desk: Desk, team: str, address: str) -> None:
    """Records a team's new address, which may be a mail address or a postal one."""
    team = known_name("team", team, desk.roster.teams())
    address = one_line(address)
    is_mistyped = "@" in address and not mail_addresses(address)
    if not address or address in _PLACEHOLDERS or is_mistyped:
        raise PitbookError(f"{address!r} is no address. One is written like erika@example.org.")
    # The change must count as later than any sheet that gave another address.
    time = desk.journal.state.time_after_records(team, desk.now)
    desk.write(PlayerChanged(team, PlayerChange(time=time, address=address)))
