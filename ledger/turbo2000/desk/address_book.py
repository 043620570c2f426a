"""`players`: who plays which team, and where letters go."""

from dataclasses import replace

from ledger.files.text import one_line
from ledger.journal.players import PasswordCleared, PlayerChange, PlayerChanged, Tenure
from ledger.journal.record import Record
from ledger.mail.addresses import first_address, mail_addresses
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


def with_reachability(desk: Desk, players: Report) -> Report:
    """Adds to each row of `list_players` where its letters go, and whether one has come back."""
    failed_addresses = _failed_addresses(desk)
    rows = []
    for row in players.data:
        address = first_address(row["address"])
        rows.append(row | {"mail_address": address, "bounced": address in failed_addresses})
    return replace(players, data=rows)


def _failed_addresses(desk: Desk) -> set[str]:
    """Returns the addresses that a server has lately refused for good, at once or by a bounce."""
    addresses: set[str] = set()
    for mail in desk.journal.state.inbox.mails.values():
        if mail.status == "for you":
            addresses.update(address for _, address in mail.bounced)
    for letter in desk.journal.state.outbox.waiting.values():
        if letter.failure and not letter.failure.again_at:
            addresses.add(letter.failure.to)
    return addresses


def list_former_players(desk: Desk) -> Report:
    """Lists each mail address of the players who have handed over their team, or withdrawn it."""
    rows_by_address = {}
    for tenure in _ended_tenures(desk):
        name = tenure.player(tenure.changes).name
        given_addresses = [tenure.address, *(change.address for change in tenure.changes)]
        for address in mail_addresses(" ".join(given_addresses)):
            if not desk.roster.team_at(address):
                rows_by_address[address] = {"team": tenure.team, "player": name, "address": address}
    rows = list(rows_by_address.values())
    if not rows:
        return Report(layout.page([desk.say("master.players.nobody_left")]), rows)
    columns = ("team", "player", "address")
    cells = [[desk.say(f"master.players.{column}") for column in columns]]
    cells += [list(row.values()) for row in rows]
    return Report(layout.page(layout.table(cells, "<<<", "")), rows)


def _ended_tenures(desk: Desk) -> list[Tenure]:
    ended = []
    for tenures in desk.journal.state.players.tenures.values():
        is_in_the_game = desk.roster.has(tenures[-1].team)
        ended += tenures[:-1] if is_in_the_game else tenures
    return ended


def is_address(text: str) -> bool:
    """Tells whether a line can be a mail address or a postal one."""
    is_mistyped = "@" in text and not mail_addresses(text)
    return bool(text) and text not in _PLACEHOLDERS and not is_mistyped


def change_player(desk: Desk, team: str, address: str | None, *, clear_password: bool) -> None:
    """Records a team's new address, or removes its password, or both. A refusal changes nothing."""
    team = known_name("team", team, desk.roster.teams())
    records: list[Record] = []
    if address is not None:
        records.append(_change_of_address(desk, team, address))
    if clear_password:
        if not desk.roster.player(team).password:
            raise error_for("desk.no_password", team=team)
        records.append(PasswordCleared(team))
    desk.write(*records)


def _change_of_address(desk: Desk, team: str, address: str) -> PlayerChanged:
    address = one_line(address)
    if not is_address(address):
        raise error_for("desk.not_an_address", typed=repr(address))
    # The change must count as later than any sheet that gave another address.
    time = desk.journal.state.time_after_records(team, desk.now)
    return PlayerChanged(team, PlayerChange(time=time, address=address))
