"""What a tap on the grid offers is what the rules then do, and asking for it stores nothing."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger import PitbookError
from tests.needs import scaled
from tests.paths import EXAMPLES
from tests.table import GameTable

MARKET = (EXAMPLES / "wide-turns/setup.toml").read_text(encoding="utf-8")
CART = "1 2 at 0 0 north hp 30 hardness 5 cmb 1 skill 30 speed 60 acceleration 30"


@pytest.fixture
def market(new_table):
    return new_table("wide-turns", MARKET)


def grid_of(table, **selection):
    return table.book.tapped_grid({"round": table.book.open_round, **selection}).data


def squares_of(grid):
    return {(square["x"], square["y"]) for row in grid["rows"] for square in row}


def test_an_empty_grid_has_squares_to_tap_and_more_beyond_them(new_table):
    table = new_table("wide-turns")
    grid = grid_of(table, tap="3,-2")
    assert {(-4, -4), (4, 4)} <= squares_of(grid)
    assert grid["empty_square"] == {"x": 3, "y": -2}
    assert (8, 0) in squares_of(grid_of(table, middle=grid["middles_around"]["east"]))


def test_there_is_room_around_the_pieces_and_a_far_one_is_shown_when_it_is_new(market):
    assert {(-7, -2), (5, 11)} <= squares_of(grid_of(market))
    market("creature Hermit medium at 500 500 cmd 3")
    assert (500, 500) in squares_of(grid_of(market))
    assert (0, 0) in squares_of(grid_of(market, piece="Wagon"))


def test_taps_on_one_square_select_each_of_its_pieces_and_then_none(market):
    market("creature Cat tiny at 0 0 cmd 3")
    selected = [""]
    for _ in range(3):
        selected.append(grid_of(market, piece=selected[-1], tap="0,0")["selection"]["piece"])
    assert selected[1:] == ["Cat", "Wagon", ""]


@pytest.mark.parametrize("dice", ["seed", "table"])
def test_a_preview_stores_nothing_and_names_those_whom_the_turn_then_catches(new_table, dice):
    table = new_table("wide-turns", f'dice = "{dice}"\n{MARKET}')
    table("start combat")
    revision = table.book.revision
    preview = grid_of(table, piece="Wagon", side="left")["preview"]
    assert table.book.revision == revision
    table(f"{preview['line']} = 20")
    (area,) = table.last("area.found")
    assert [target["name"] for target in preview["targets"]] == list(area.targets)
    assert [target["name"] for target in preview["targets"] if target["is_rammed"]] == ["Stall"]
    assert preview["dc"] == table.last("dc.set")[0].dc


def test_a_preview_says_why_the_turn_cannot_be_made_yet(market):
    assert grid_of(market, piece="Wagon", side="left")["preview"]["refused_because"] == "no_match"
    market("start; speed Wagon 0")
    assert grid_of(market, piece="Wagon", side="left")["preview"]["refused_because"] == "standing"
    assert grid_of(market, piece="Goblin", side="left")["preview"] is None


def test_each_piece_in_the_way_gets_only_the_manoeuvres_that_the_rules_allow(market):
    market("start; turn Wagon left = 20")
    waiting = grid_of(market)["turn"]["waiting"]
    assert {target["name"]: list(target["lines"]) for target in waiting} == {
        "Goblin": ["overrun", "rush", "rush_and_hurt"],
        "Guard": ["overrun", "rush", "rush_and_hurt"],
        "Horse": ["overrun", "rush", "rush_and_hurt", "aside"],
        "Stall": ["ram"],
    }
    market("undo; turn Wagon left noswift = 20")
    assert list(grid_of(market)["turn"]["waiting"][0]["lines"]) == ["overrun"]


@pytest.mark.parametrize(
    ("lines", "piece"),
    [
        ("turn Wagon left = 1", "Wagon"),
        ("turn Wagon left = 20; aside Horse", "Horse"),
        ("turn Wagon left = 20; rush Guard = 20", "Guard"),
    ],
)
def test_a_piece_that_has_to_be_moved_is_selected_for_it(market, lines, piece):
    market(f"start combat; {lines}")
    selection = market.book.tapped_grid().data["selection"]
    move = grid_of(market, **selection | {"tap": "1,7"})["move"]
    assert move["line"] == f"put {piece} 1 7"


@pytest.mark.parametrize("name", ["Old Cart", "Cart 4", "left", "Cart;", "<b>'"])
def test_a_line_means_the_selected_piece_whatever_its_name(new_table, name):
    table = new_table("wide-turns")
    for vehicle in ("Cart", name):
        table.book.act(f'vehicle "{vehicle}" {CART}')
    for piece in ("Cart", name):
        table.book.act(grid_of(table, piece=piece, square="4,4", heading="east")["move"]["line"])
        assert table.last("piece.moved")[0].piece == piece


@pytest.mark.parametrize("selection", [{"tap": "x"}, {"side": "up"}, {"middle": "1,99999"}])
def test_a_selection_that_is_none_is_refused(market, selection):
    with pytest.raises(PitbookError, match="nothing that can be selected"):
        market.book.tapped_grid(selection)


def test_another_game_has_no_grid_to_tap(new_table):
    with pytest.raises(PitbookError):
        new_table("stokk-kar").book.tapped_grid()


@pytest.fixture(scope="module")
def stopped(tmp_path_factory):
    table = GameTable(tmp_path_factory.mktemp("stopped"), "wide-turns", MARKET)
    table("remove Goblin; remove Guard; remove Horse; remove Stall; put Well -1 5; start")
    table("turn Wagon left = 20; ram Well")
    return table


@settings(max_examples=scaled(15, 200), deadline=None, derandomize=True)
@given(
    x=st.integers(-6, 6),
    y=st.integers(0, 10),
    heading=st.sampled_from(["north", "east", "south", "west"]),
)
def test_any_tap_gives_a_resting_place_that_the_rules_accept(stopped, x, y, heading):
    rest = grid_of(stopped, tap=f"{x},{y}", heading=heading)["turn"]["rest"]
    stopped(rest["line"])
    (ended,) = stopped.last("turn.ended")
    stopped("undo")
    assert (ended.x, ended.y, ended.heading) == (rest["x"], rest["y"], heading)
