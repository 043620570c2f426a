"""Whose turn it is in the league, and which controls come first."""

from events.formula_de.terms import PARTS
from ledger.formula_de.rules.dice import D20, GEAR_DICE
from ledger.tabletop.outlook import Hint, Outlook
from projections.core.wording import Wording
from projections.formula_de.state.model import State

# What can happen to a car once it has rolled, with the most usual first.
_VERBS_OF_A_TURN = (
    *("buy", "out", "brake", "over", "hit", "slip", "skid", "soft", "red", "block", "debris"),
    *("lap", "pit", "lane", "track"),
)
_STOPS = (1, 2, 3)
# A forgotten report of more spaces than this has to be typed.
_MOST_SPACES_REPORTED_LATE = 4


def outlook(state: State, say: Wording) -> Outlook:
    if not state.playing:
        return _between_races(state, say)
    race = state.race
    hints = _hints_in_a_race(state, say)
    if not race.rain:
        return Outlook(
            say("control.prompt.weather"),
            main=["weather"],
            usual=["build"],
            usual_title=say("control.before.weather"),
            hints=hints,
            untried=["weather"],
        )
    if not race.round:
        return Outlook(
            say("control.prompt.start"),
            main=["gear"],
            usual=["tyres"],
            usual_title=say("control.before.start"),
            hints=hints,
        )
    return _in_a_round(state, say)._replace(hints=hints)


def _between_races(state: State, say: Wording) -> Outlook:
    offers = [offer for driver in state.drivers.values() for offer in driver.offers]
    offered = list(dict.fromkeys(offer.sponsor for offer in offers))
    durations = {price.races for sponsor in state.sponsors.values() for price in sponsor.prices}
    with_offers = [name for name, driver in state.drivers.items() if driver.offers]
    hints = {
        "races": Hint(sorted(durations)),
        "result.cars": Hint([*state.drivers, "npc"], {"npc": "NPC"}),
        "xp": Hint(least=0),
        "rank": Hint(least=1),
        "race": Hint(least=1),
    }
    for verb in ("sign", "swap"):
        hints[f"{verb}.driver"] = Hint(with_offers)
        hints[f"{verb}.sponsor"] = Hint(offered)
    prompt = "control.prompt.race" if state.drivers else "control.prompt.join"
    return Outlook(
        say(prompt, match=state.next_match),
        usual=["result", "race", "join", "sign", "swap"],
        hints=hints,
        untried=["result", "offer", "deal", "cancel"],
        grave=["close"],
        with_dice=["offer"],
    )


def _in_a_round(state: State, say: Wording) -> Outlook:
    race = state.race
    waiting = [car.name for car in race.to_move]
    main = ["gear", "npc", "fix", "wait"]
    usual = list(_VERBS_OF_A_TURN)
    if waiting:
        prompt = say("view.hint.move", cars=waiting)
    elif not race.running:
        prompt = say("control.prompt.end")
        main = ["end"]
    elif race.track.weather_due:
        prompt = say("control.prompt.weather_due")
        main.append("next")
    else:
        prompt = say("view.hint.round")
    if "end" not in main and any(car.status == "finished" for car in race.cars.values()):
        usual.append("end")
    notes = {
        "reroll": say("control.price", xp=state.rules.reroll_xp),
        "redo": say("control.price", xp=state.rules.redo_xp),
    }
    title = say("control.turn_of", car=race.turn.car) if race.turn else ""
    return Outlook(prompt, waiting, main, usual, title, notes=notes)


def _hints_in_a_race(state: State, say: Wording) -> dict[str, Hint]:
    race = state.race
    spaces = range(1, race.turn.spaces + 1) if race.turn else range(0)
    gear_dice = {
        gear: f"{die.faces[0]}\N{EN DASH}{die.faces[-1]}" for gear, die in GEAR_DICE.items()
    }
    band = Hint(least=1, most=len(D20.faces), is_span=True)
    unplaced = tuple(name for name, car in race.cars.items() if not car.place)
    drivers = [name for name, car in race.cars.items() if not car.npc]
    gears_now = {
        name: say("control.in_gear", gear=car.gear) for name, car in race.cars.items() if car.gear
    }
    hints = {
        "gear.car": Hint(notes=gears_now),
        "circuit": Hint(suggestions=list(state.circuits)),
        "gear": Hint(list(GEAR_DICE), notes=gear_dice),
        "spaces": Hint(spaces),
        "pit.distance": Hint(spaces),
        "npc.distance": Hint(least=1),
        "stops": Hint(_STOPS),
        "rain": band,
        "sun": band,
        "part": Hint(labels={part: say(f"term.wear.{part}") for part in PARTS}),
        "cars": Hint(unplaced, sample=unplaced),
        "late.car": Hint(drivers),
        "report": _late_reports(state, say),
    }
    for part, points in zip(PARTS, state.rules.stock_car, strict=True):
        hints[part] = Hint(sample=points, preset=points, least=state.rules.least_per_part)
    return hints


def _late_reports(state: State, say: Wording) -> Hint:
    """Returns the reports that are most often forgotten, each as its line with its label."""
    labels = {}
    for verb in ("brake", "over"):
        for spaces in range(1, _MOST_SPACES_REPORTED_LATE + 1):
            labels[f"{verb} {spaces}"] = f"{say(f'control.verb.{verb}')}: {spaces}"
    for verb in ("hit", "slip"):
        for car in state.race.cars:
            labels[f"{verb} {car}"] = f"{say(f'control.verb.{verb}')}: {car}"
    for verb in ("skid", "soft", "red", "debris", "lap", "lane", "track"):
        labels[verb] = say(f"control.verb.{verb}")
    return Hint(list(labels), labels)
