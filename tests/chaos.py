"""Sheets that are random, but near enough to the state of the game to take effect."""

from ledger.turbo2000.computer_teams.manager import Manager
from ledger.turbo2000.computer_teams.paddock import Paddock
from ledger.turbo2000.computer_teams.profiles import profiles
from ledger.turbo2000.computer_teams.season import entry_sheets_text
from tests.club import driver, orders, race, table, team


def _team_with_driver(profile):
    name = profile.name
    stock = ["2 Turbo-W10", "2 Turbo-M4", "9 Turbo-R10"]
    team_table = team(name, stock=stock, makes=profile.makes or "", address=_address_of(name))
    return team_table + driver(f"Pilot {name}", 2, name)


def _address_of(team_name):
    return f"{team_name.lower()}@example.org"


FIELD = profiles(5)
_RACE = race(2, grid=3, place_money=[500_000, 300_000], training_places=1)
SETUP = _RACE + "".join(_team_with_driver(profile) for profile in FIELD)


def sheets_for(state, rng):
    """Returns the sheets of each team: random orders, and a careless computer team's entries."""
    paddock = Paddock(state)
    sheets = []
    for profile in FIELD:
        if profile.name in state.teams:
            move = Manager(paddock, profile._replace(careless=True), rng).decide()
            order_sheet = orders(profile.name, *_random_orders(state, profile.name, rng))
            entry_sheets = entry_sheets_text(state, profile.name, move.entries)
            sheets.append(order_sheet + entry_sheets)
    return sheets


def _random_orders(state, name, rng):
    """Returns up to two answers to posted deals, and up to five other lines of an order sheet."""
    partner = rng.choice(list(state.teams))
    kind = rng.choice("WMR")
    part = rng.choice([*state.teams[name].stock, f"{name}-{kind}10"])
    amount = rng.choice([0, 1, 20, 40, 100, 600, 1000, 2500]) * 1000
    answers = []
    for poster in state.teams.values():
        answers += [_answer_to(deal, name, rng) for deal in poster.deals]
    wanted_driver = rng.choice(list(state.drivers))
    year = state.year + rng.randint(0, 1)
    lines = [
        f"ELIMINATION: {rng.randint(1, 3)} {part}",
        f"BAU: {kind} {amount}",
        f"ENTWICKLUNG: {kind} {amount}",
        f"GESCHAEFT: {name} an alle: Biete {rng.randint(1, 4)} {part} ab {amount}",
        f"GESCHAEFT: {name} an {partner}: Suche 2 {kind}9 bis {amount}",
        f"VERTRAG: {wanted_driver} JAHR: {year} DM 40.000",
        f"TRAINING: Pilot {name} DM {amount}",
    ]
    return rng.sample(answers, min(2, len(answers))) + rng.sample(lines, rng.randint(0, 5))


def _answer_to(deal, name, rng):
    """Returns a line in which a team buys from an offer, or sells to a request."""
    quantity = rng.randint(1, deal.quantity)
    if deal.side == "offer":
        terms = f"Kaufe {quantity} ({deal.goods})"
    else:
        terms = f"Verkaufe {quantity} {name}-{deal.kind}12"
    return f"GESCHAEFT: {name} an {deal.team}: {terms} zu {deal.price}"


def master_sheet_for(state, rng):
    """Returns a master sheet that is mostly empty, but may withdraw or correct a random team."""
    name = rng.choice(list(state.teams))
    if rng.random() < 0.1 and len(state.teams) > 2:
        return table("[[withdrawal]]", team=name, reason="test")
    if rng.random() < 0.3:
        return table("[[correction]]", team=name, money=-7000, give=["Gift-R11"], reason="test")
    return ""


def notice_for(state, rng):
    """Returns a notice that changes the race or the contact address, or hands a team over."""
    new_race = table("[race]", name=f"Ring {rng.randrange(99)}", sections=2, place_money=[400_000])
    name = rng.choice(list(state.teams))
    handover = table("[[handover]]", team=name, player="Max", address=_address_of(name))
    new_contact = table("", contact=f"gm{rng.randrange(99)}@example.org")
    return rng.choice([new_race, new_contact, handover])
