"""FD7: who belongs to the league."""

import re

from events.formula_de import actions, league
from events.names import name_key, registered
from ledger.formula_de.rules.turns import Ref
from ledger.tabletop.rules import require, require_no_match


def require_driver(referee: Ref, name: str) -> None:
    """If a correction has taken away his first race, he joins where the table first named him."""
    if name not in referee.state.drivers:
        require(referee.replaying, "FD7", "no_such_driver", driver=name)
        referee.record(league.DriverJoined(name, rule="FD7"))


def join(referee: Ref, action: actions.Join) -> None:
    known = registered(action.name, referee.state.drivers)
    require(not is_npc_name(action.name), "FD21", "name_taken", name=action.name)
    if not known:
        referee.record(league.DriverJoined(action.name, rule="FD7"))
    elif known not in referee.state.members:
        referee.record(league.DriverReturned(known, rule="FD7"))
    else:
        require(referee.replaying, "FD7", "name_taken", name=known)


def leave(referee: Ref, action: actions.Leave) -> None:
    """His record stays, and his XP decays like that of anybody who is away."""
    require_no_match(referee.state, "FD7")
    if action.driver in referee.state.members:
        referee.record(league.DriverLeft(action.driver, rule="FD7"))
    else:
        require(referee.replaying, "FD7", "no_such_driver", driver=action.driver)


def rank(referee: Ref, action: actions.Rank) -> None:
    require_driver(referee, action.driver)
    require(action.rank >= 1, "FD7", "at_least_one")
    referee.record(league.DriverRanked(action.driver, action.rank, rule="FD7"))


def is_npc_name(name: str) -> bool:
    return bool(re.fullmatch(r"npc(?:[\W_0-9].*)?", name_key(name)))
