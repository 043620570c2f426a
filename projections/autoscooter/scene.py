"""The Autoscooter board, drawn, with its cars and everybody's chips."""

from collections.abc import Mapping

from events.autoscooter import HEADINGS
from events.autoscooter.board import HEXES, ROUNDS, numbers_left
from projections.autoscooter.state import State
from projections.core.wording import Wording
from projections.render.document import Drawing, Prose, present, section, text
from projections.tabletop.view import View, listing, result

_ARROWS = dict(zip(HEADINGS, "\u2197\u2192\u2198\u2199\u2190\u2196", strict=True))


def board(contents: Mapping[str, str]) -> Drawing:
    """Three letters fit into a hex."""
    canvas = [[" "] * 28 for _ in range(15)]
    for name, (row, across) in HEXES.items():
        top, left = 2 * row, 2 * across + 2
        canvas[top + 1][0] = name[0]
        canvas[top + 1][left : left + 5] = f"|{contents.get(name, ''):^3}|"
        canvas[top][left + 1 : left + 4] = "/ \\"
        canvas[top + 2][left + 1 : left + 4] = "\\ /"
    return Drawing(["".join(line).rstrip() for line in canvas])


def scene(state: State, say: Wording) -> View:
    if not state.cars:
        return _before_the_start(state, say)
    drawn = board(
        {
            car.hex: f"{n}{_ARROWS[car.heading]}" if car.owner else "###"
            for n, car in state.cars.items()
        }
    )
    rows = [
        {"car": n, "player": car.owner, "hex": car.hex, "heading": car.heading, "speed": car.speed}
        | {"numbers": numbers_left(n, car.used)}
        for n, car in state.driven.items()
    ]
    chips = [f"{name} {count}" for name, count in state.chips.items()]
    purse = Prose(text(say("view.chips", chips=chips, box=state.box)))
    title = say("view.ride", match=state.match, round=state.round, rounds=ROUNDS)
    last = result(state, say)
    data = {"round": state.round, "cars": rows, "chips": state.chips, "box": state.box}
    return View(
        data | last.data,
        present(section(title, drawn, listing(rows, say), purse), *last.blocks),
        say("view.hint.order" if state.playing else "view.hint.start"),
    )


def _before_the_start(state: State, say: Wording) -> View:
    cars, signs = state.starts, dict[str, str]()
    for n, car in cars.items():
        shared = signs.get(car.hex)
        signs[car.hex] = f"{shared[0]}+{n}" if shared else f"{n}{_ARROWS[car.heading]}"
    drawn = board({name: name.lower() for name in HEXES} | signs)
    rows = [{"car": n, "hex": car.hex, "heading": car.heading} for n, car in cars.items()]
    data = {"round": 0, "cars": rows, "chips": {}, "box": 0, "result": []}
    return View(data, present(section(say("view.starts"), drawn)), say("view.hint.start"))
