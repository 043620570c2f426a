"""The Autoscooter board, drawn, with its cars and everybody's chips."""

from collections.abc import Mapping

from events.autoscooter import HEADINGS
from events.autoscooter.board import HEXES, ROUNDS, numbers_left
from projections.autoscooter.picture import picture_of, player_colour
from projections.autoscooter.state import State
from projections.core.wording import Wording
from projections.render.document import Board, Drawing, Prose, TableBlock, present, section, text
from projections.tabletop.view import Row, View, listing, result

_ARROWS = dict(zip(HEADINGS, "\u2197\u2192\u2198\u2199\u2190\u2196", strict=True))

_BOARD_WIDTH = 28
_BOARD_HEIGHT = 15


def scene(state: State, say: Wording) -> View:
    """Shows the board with its cars, a table of those that are driven, and everybody's chips."""
    if not state.cars:
        return _before_the_start(state, say)
    signs = {}
    for number, car in state.cars.items():
        signs[car.hex] = f"{number}{_ARROWS[car.heading]}" if car.owner else "###"
    rows: list[Row] = [
        {
            "car": number,
            "player": car.owner,
            "hex": car.hex,
            "heading": car.heading,
            "speed": car.speed,
            "numbers": numbers_left(number, car.used),
        }
        for number, car in state.driven.items()
    ]
    chips = [f"{name} {count}" for name, count in state.chips.items()]
    chips_line = Prose(text(say("view.chips", chips=chips, box=state.box)))
    title = say("view.ride", match=state.match, round=state.round, rounds=ROUNDS)
    board = Board(picture_of(state, say), [_board_as_text(signs)])
    ride = section(title, board, _table_of_cars(rows, state, say), chips_line)
    last_result = result(state, say)
    data = {"round": state.round, "cars": rows, "chips": state.chips, "box": state.box}
    hint = say("view.hint.order" if state.playing else "view.hint.start")
    return View(data | last_result.data, present(ride, *last_result.blocks), hint)


def _table_of_cars(rows: list[Row], state: State, say: Wording) -> TableBlock | None:
    """Returns the table of the driven cars, in which each player has his colour on the board."""
    table = listing(rows, say)
    if table:
        for car, (_, player_cell, *_) in zip(state.driven.values(), table.rows, strict=True):
            player_cell[0].colour = player_colour(state, car.owner)
    return table


def _before_the_start(state: State, say: Wording) -> View:
    """Shows where the cars will start. An empty hex shows its name, and a shared one `1+2`."""
    signs = {name: name.lower() for name in HEXES}
    first_car_on: dict[str, int] = {}
    for number, start in state.starts.items():
        if start.hex in first_car_on:
            signs[start.hex] = f"{first_car_on[start.hex]}+{number}"
        else:
            first_car_on[start.hex] = number
            signs[start.hex] = f"{number}{_ARROWS[start.heading]}"
    rows = [
        {"car": number, "hex": start.hex, "heading": start.heading}
        for number, start in state.starts.items()
    ]
    data = {"round": 0, "cars": rows, "chips": {}, "box": 0, "result": []}
    board = Board(picture_of(state, say), [_board_as_text(signs)])
    return View(data, present(section(say("view.starts"), board)), say("view.hint.start"))


def _board_as_text(signs: Mapping[str, str]) -> Drawing:
    """Draws the board. `signs` gives up to three characters to show in a hex, by its name."""
    canvas = [[" "] * _BOARD_WIDTH for _ in range(_BOARD_HEIGHT)]
    for name, (row, across) in HEXES.items():
        top = 2 * row
        left = 2 * across + 2
        row_letter = name[0]
        canvas[top + 1][0] = row_letter
        canvas[top][left + 1 : left + 4] = "/ \\"
        canvas[top + 1][left : left + 5] = f"|{signs.get(name, ''):^3}|"
        canvas[top + 2][left + 1 : left + 4] = "\\ /"
    return Drawing(["".join(line).rstrip() for line in canvas])
