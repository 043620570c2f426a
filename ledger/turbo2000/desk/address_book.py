"""`players`: who plays which team, and where letters go."""

from ledger.files.text import one_line
from ledger.journal.players import PlayerChange, PlayerChanged
from ledger.mail.addresses import mail_addresses
from ledger.turbo2000.desk.desk import Desk
from projections.core.known_names import known_name
from projections.core.report import Report
from projections.core.wording.errors import error_for
from projections.render import layout

# Our example commands have these words in the place of an address. Somebody may paste them.
_PLACEHOLDERS = ("ADDRESS", "ADRESSE")


def list_players(desk: Desk, team: str | None = None) -> Report:
    """Lists the player of each team, or only the player of `team`."""
    teams = desk.roster.teams()
    if team:
        teams = [known_name("team", team, teams)]
    joining = desk.roster.joining()
    say = desk.say
    rows = []
    cells = [
        (
            say("master.players.team"),
            say("master.players.player"),
            say("master.players.address"),
            "",
        )
    ]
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
                say("master.players.joining", team=player.team) if is_joining else player.team,
                player.name or "?",
                player.address or "?",
                say("master.players.has_password") if player.password else "",
            )
        )
    lines = layout.table(cells, "<<<<", "") if rows else [say("master.players.nobody")]
    return Report(layout.page(lines), rows)


def change_address(desk: Desk, team: str, address: str) -> None:
    """Records a team's new address, which may be a mail address or a postal one."""
    team = known_name("team", team, desk.roster.teams())
    address = one_line(address)
    is_mistyped = "@" in address and not mail_addresses(address)
    if not address or address in _PLACEHOLDERS or is_mistyped:
        raise error_for("desk.not_an_address", typed=repr(address))
    # The change must count as later than any sheet that gave another address.
    time = desk.journal.state.time_after_records(team, desk.now)
    desk.write(PlayerChanged(team, PlayerChange(time=time, address=address)))
