"""Which teams the sheets in hand speak of: those that play, newcomers, and mistyped names."""

from collections.abc import Iterable

from events.names import name_key, near_miss
from ledger.turbo2000.desk.incoming import Incoming
from ledger.turbo2000.desk.roster import Roster
from ledger.turbo2000.sheets.completion import Spellings
from ledger.turbo2000.sheets.reading import FilledSheet


def drop_letterheads(incoming: Incoming, roster: Roster) -> None:
    """Removes each sheet that is only a player's name and address, unless no sheet would remain."""
    real_sheets = [sheet for sheet in incoming.sheets if not _is_letterhead(sheet, roster)]
    if real_sheets:
        incoming.sheets = real_sheets


def _is_letterhead(sheet: FilledSheet, roster: Roster) -> bool:
    """Tells whether a playing team's sheet has neither a title nor orders, and so is no sheet.

    From a newcomer, the same lines are a request to join.
    """
    is_empty = not (sheet.orders or sheet.entries)
    return is_empty and sheet.untitled and roster.plays(sheet.team)


def add_newcomers_address(incoming: Incoming, roster: Roster, spellings: Spellings) -> None:
    """Fills in the sender's mail address on a newcomer's sheet that has only his name (T6).

    A team name that looks like a typo for the sender's own team is not a newcomer's.
    """
    if not incoming.sender:
        return
    for sheet in incoming.sheets:
        if "player" not in sheet.personal or incoming.personal(sheet.team, "address"):
            continue
        is_known = roster.has(sheet.team) or roster.has(spellings.team(sheet.team))
        is_typo = near_miss(sheet.team, [roster.team_at(incoming.sender)])
        if not (is_known or is_typo):
            sheet.personal["address"] = incoming.sender


def teams_giving_address(incomings: Iterable[Incoming]) -> list[str]:
    """Returns the teams whose sheets give an address, which is how a newcomer asks to join."""
    teams = []
    for incoming in incomings:
        teams += [sheet.team for sheet in incoming.sheets if "address" in sheet.personal]
    return teams


def mend_team_names(incoming: Incoming, known_keys: set[str], spellings: Spellings) -> None:
    """Corrects each unknown team name that can mean only one of the known teams."""
    for sheet in incoming.sheets:
        meant = spellings.team(sheet.team)
        if name_key(sheet.team) not in known_keys and name_key(meant) in known_keys:
            incoming.typed_team = sheet.team
            sheet.team = meant
