"""Sheets that are random, but near enough to the state of the game to take effect."""

from ledger.turbo2000.computer_teams.manager import Manager, Paddock
from ledger.turbo2000.computer_teams.profiles import profiles
from ledger.turbo2000.computer_teams.season import sheets_text
from tests.club import driver, orders, race, table, team

FIELD = profiles(5)
SETUP = race(2, grid=3, place_money=[500_000, 300_000], training_places=1) + "".join(
    team(
        p.name,
        stock=["2 Turbo-W10", "2 Turbo-M4", "9 Turbo-R10"],
        makes=p.makes or "",
        address=f"{p.name.lower()}@example.org",
    )
    + driver(f"Pilot {p.name}", 2, p.name)
    for p in FIELD
)


def _answer(name, deal, rng):
    quantity = rng.randint(1, deal.quantity)
    buy, sell = f"Kaufe {quantity} ({deal.goods})", f"Verkaufe {quantity} {name}-{deal.kind}12"
    terms = buy if deal.side == "offer" else sell
    return f"GESCHAEFT: {name} an {deal.team}: {terms} zu {deal.price}"


def _wild_lines(state, name, rng):
    other, kind = rng.choice(list(state.teams)), rng.choice("WMR")
    held = [*state.teams[name].stock, f"{name}-{kind}10"]
    part, amount = rng.choice(held), rng.choice([0, 1, 20, 40, 100, 600, 1000, 2500]) * 1000
    answers = [_answer(name, deal, rng) for poster in state.teams.values() for deal in poster.deals]
    wanted, year = rng.choice(list(state.drivers)), state.year + rng.randint(0, 1)
    lines = [
        f"ELIMINATION: {rng.randint(1, 3)} {part}",
        f"BAU: {kind} {amount}",
        f"ENTWICKLUNG: {kind} {amount}",
        f"GESCHAEFT: {name} an alle: Biete {rng.randint(1, 4)} {part} ab {amount}",
        f"GESCHAEFT: {name} an {other}: Suche 2 {kind}9 bis {amount}",
        f"VERTRAG: {wanted} JAHR: {year} DM 40.000",
        f"TRAINING: Pilot {name} DM {amount}",
    ]
    return rng.sample(answers, min(2, len(answers))) + rng.sample(lines, rng.randint(0, 5))


def sheets_for(state, rng):
    """A file for each team: a computer team's entries, and wild orders."""
    paddock, sheets = Paddock(state), []
    for profile in FIELD:
        if profile.name in state.teams:
            _, entries = Manager(paddock, profile._replace(careless=True), rng).sheets()
            entry_sheets = sheets_text(state, profile.name, [], entries).partition("\n\n")[2]
            sheets.append(
                orders(profile.name, *_wild_lines(state, profile.name, rng)) + entry_sheets
            )
    return sheets


def master_sheet_for(state, rng):
    name = rng.choice(list(state.teams))
    if rng.random() < 0.1 and len(state.teams) > 2:
        return table("[[withdrawal]]", team=name, reason="test")
    if rng.random() < 0.3:
        return table("[[correction]]", team=name, money=-7000, give=["Gift-R11"], reason="test")
    return ""


def notice_for(state, rng):
    mended = table("[race]", name=f"Ring {rng.randrange(99)}", sections=2, place_money=[400_000])
    name = rng.choice(list(state.teams))
    handover = table("[[handover]]", team=name, player="Max", address=f"{name.lower()}@example.org")
    return rng.choice([mended, table("", contact=f"gm{rng.randrange(99)}@example.org"), handover])
