"""Turns the game master's logged orders back into the keys of his sheet."""

from collections.abc import Sequence
from typing import Any

from events.codec import plain
from events.turbo2000 import master
from ledger.turbo2000.setup.tables import race_table
from projections.turbo2000.reports.sheet_text import counted

Keys = dict[str, Any]


def master_keys(orders: Sequence[master.MasterOrder]) -> Keys:
    """Returns the keys of a sheet that gives these orders.

    A handover lacks its player and address, which the log does not have.
    """
    keys: Keys = {}
    previous = None
    for order in orders:
        is_term_of_credit = isinstance(previous, master.CreditGrant) and previous.line == order.line
        if isinstance(order, master.Conditions) and is_term_of_credit:
            keys["credit"][-1]["conditions"] = order.text
        elif isinstance(order, master.MasterAct) and not isinstance(order, master.RulesChange):
            name, table = _table_for(order)
            if order.if_possible:
                table["if_possible"] = True
            keys.setdefault(name, []).append(table | {"reason": order.reason})
        else:
            keys |= _announced_by(order)
        previous = order
    return keys


def _announced_by(order: master.MasterOrder) -> Keys:
    match order:
        case master.EditorialWritten():
            return {"editorial": order.text}
        case master.DeadlineSet():
            return {"deadline": order.deadline}
        case master.BeaconSourceNamed():
            return {"beacon_source": order.source}
        case master.RaceChosen():
            return {"race": race_table(order.race)}
        case master.RulesChange():
            return {"rules": plain(order.changes), "rules_reason": order.reason}
    # The contact is no key of the sheet. An amendment keeps it by itself.
    return {}


def _table_for(act: master.MasterAct) -> tuple[str, Keys]:
    """Returns the name and the keys of the table that gives one act, without its reason."""
    if isinstance(act, master.TeamAct):
        name, keys = _team_table(act)
        return name, {"team": act.team, **keys}
    match act:
        case master.PointsCorrection(championship="F"):
            return "driver_correction", {"name": act.name, "points": act.points}
        case master.PointsCorrection(championship="eternal"):
            return "correction", {"team": act.name, "eternal": act.points}
        case master.PointsCorrection():
            return "correction", {"team": act.name, "points": {act.championship: act.points}}
        case master.RatingCorrection():
            return "driver_correction", {"name": act.driver, "rating": act.rating}
        case master.ContractImposed():
            terms = {"team": act.team, "salary": act.salary}
            return "contract", {"driver": act.driver, "year": act.contract_year, **terms}
        case master.ContractDissolved():
            return "dissolve", {"driver": act.driver, "year": act.contract_year}
        case master.DriverAddition():
            return "new_driver", {"name": act.driver, "rating": act.rating}
        case master.DriverRemoval():
            return "remove_driver", {"name": act.driver}
    raise TypeError(f"no table of the game master's sheet gives {act!r}")


def _team_table(act: master.TeamAct) -> tuple[str, Keys]:
    match act:
        case master.CreditGrant():
            return "credit", {"limit": act.limit}
        case master.Conditions():
            return "conditions", {"text": act.text}
        case master.MoneyCorrection():
            return "correction", {"money": act.amount}
        case master.PartsCorrection():
            key = "give" if act.quantity > 0 else "take"
            return "correction", {key: [counted(abs(act.quantity), act.part)]}
        case master.DevelopmentCorrection():
            digits = {"digits": act.digits} if act.digits else {}
            return "correction", {"development": {act.kind: {"level": act.level, **digits}}}
        case master.Handover():
            return "handover", {}
        case master.Withdrawal():
            return "withdrawal", {}
    raise TypeError(f"no table of the game master's sheet gives {act!r}")
