"""FD7: who belongs to the league."""

import re

from events.formula_de import actions, league
from events.names import name_key, registered
from ledger.formula_de.rules.turns import Ref
from ledger.tabletop.rules import require, require_no_match


def require_driver(referee: Ref, name: str) -> None:
    """Refuses a name that is no driver's.

    If a correction has taken away a driver's first race, he joins where the table first named him.
    """
    if name not in referee.state.drivers:
        require(referee.replaying, "FD7", "no_such_driver", driver=name)
        referee.record(league.DriverJoined(name, rule="FD7"))


def join(referee: Ref, action: actions.Join) -> None:
    known = registered(referee.state.name_today(action.name), referee.state.drivers)
    require(action.xp >= 0, "FD26", "too_little_xp", driver=action.name, has=0, price=-action.xp)
    require(not is_npc_name(action.name), "FD21", "name_taken", name=action.name)
    if not known:
        referee.record(league.DriverJoined(action.name, action.xp, rule="FD7"))
    elif known not in referee.state.members and not action.xp:
        referee.record(league.DriverReturned(known, rule="FD7"))
    else:
        require(referee.replaying, "FD7", "name_taken", name=known)
        if action.xp:
            correct_xp(referee, actions.CorrectXp(known, action.xp, action.text))


def rename(referee: Ref, action: actions.Rename) -> None:
    """Renames a driver. His old name stays his, so that old spreadsheets still mean him."""
    state = referee.state
    name = action.name
    require_no_match(state, "FD7")
    require_driver(referee, action.driver)
    holder = registered(state.name_today(name), state.drivers)
    require(
        holder in (None, action.driver) and not is_npc_name(name), "FD7", "name_taken", name=name
    )
    former = tuple(dict.fromkeys((*state.drivers[action.driver].former_names, action.driver)))
    if name != action.driver:
        referee.record(league.DriverRenamed(action.driver, name, former, rule="FD7"))


def correct_xp(referee: Ref, action: actions.CorrectXp) -> None:
    require_driver(referee, name := action.driver)
    has = referee.state.drivers[name].xp
    lost = -action.amount
    require(
        has >= lost or referee.replaying, "FD26", "too_little_xp", driver=name, has=has, price=lost
    )
    amount = max(action.amount, -has)
    referee.record(league.XpCorrected(name, amount, has + amount, action.reason, rule="FD26"))


def leave(referee: Ref, action: actions.Leave) -> None:
    """Lets a driver leave. His record stays, and his XP decays like that of anybody who is away."""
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
