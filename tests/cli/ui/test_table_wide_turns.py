"""The grid of wide turns on the screen "Table", without any script."""

from urllib.parse import urlencode

import pytest

from ledger import Campaign
from tests.cli.ui.tapping import example
from tests.cli.ui.visitor import Form

ACTIONS = "#grid-actions"
CART = {"width": 1, "length": 2, "hp": 9, "hardness": 0, "cmb": 1, "skill": 30, "acceleration": 30}


@pytest.fixture
def market(tmp_path):
    return example(tmp_path / "club", "wide-turns")


@pytest.fixture
def screen(visit, market, tmp_path):
    return visit(tmp_path / "club").open("/table")


def tap(screen, square):
    hidden = screen.tree.css(".squares input")
    fields = {field.attributes["name"]: field.attributes["value"] for field in hidden}
    assert screen.has(f'.squares button[value="{square}"]')
    return screen.visitor.open(f"/table?{urlencode(fields | {'tap': square})}")


def fill_in(screen, **values):
    node = screen.tree.css_first(f"{ACTIONS} form:has([name=verb])")
    form = Form(screen, node, node.css_first("button"))
    return form.send({f"value:{field}": value for field, value in values.items()})


def lines_of(book):
    return [event["text"] for event in book.events(type="act")]


def test_a_preview_is_marked_as_one_and_stores_nothing(screen, market):
    screen = screen.press("in combat", near="Begin in")
    revision = market.revision
    preview = tap(screen, "1,2").follow("Left", ACTIONS)
    assert preview.texts(f"{ACTIONS} h2") == ["Preview: if Wagon turned left"]
    assert preview.texts(".stamp") == ["Preview"]
    assert preview.texts(".target") == ["B Goblin", "C Guard", "D Horse", "E Stall (to be rammed)"]
    assert market.revision == revision
    turning = preview.press("Turn left now")
    assert lines_of(market) == ["start combat", "turn Wagon left"]
    assert "review" not in " ".join(turning.texts(f"#grid, {ACTIONS}, .under-the-grid"))


def test_a_vehicle_is_moved_and_turned_round_in_one_action(screen, market):
    moving = tap(screen, "0,0").follow("Move", ACTIONS)
    tap(moving.follow("East", ACTIONS), "0,1").press("Put Wagon at 0 1")
    assert lines_of(market) == ["put Wagon 0 1 east"]


def test_a_selected_piece_is_changed_without_being_named(screen, market):
    screen = fill_in(tap(screen, "0,0").follow("Speed", ACTIONS), feet=0)
    screen = fill_in(tap(screen, "0,0").follow("Add a rider", ACTIONS), name="Cook", reflex=2)
    screen = tap(screen, "-1,4").press("Mark: prone")
    screen = tap(screen, "-1,4").press("Unmark: prone")
    assert lines_of(market) == [
        "speed Wagon 0",
        "rider Cook Wagon 2",
        "mark Goblin prone",
        "mark Goblin prone off",
    ]
    assert "speed 0" in screen.texts(".pieces li")[0]


def test_a_refused_piece_keeps_its_square_and_what_was_typed(visit, tmp_path):
    book = Campaign.create(tmp_path / "club", game="wide-turns")
    name = "<b>Cart & 'Co'"
    screen = tap(visit(tmp_path / "club").open("/table"), "3,-2").follow("Vehicle", ACTIONS)
    refused = fill_in(screen, name=name, speed=0, **CART | {"width": 3})
    assert "no wider than long" in refused.texts(f"{ACTIONS} .refused-here")[0]
    placed = fill_in(refused, width=1)
    (piece,) = book.act("show").data["state"]["pieces"]
    assert (piece["name"], piece["at"]) == (name, "3,-2")
    assert "<b>Cart" not in placed.html


def test_a_wreck_is_placed_in_german(visit, tmp_path):
    (tmp_path / "setup.toml").write_text('lang = "de"', encoding="utf-8")
    book = Campaign.create(tmp_path / "club", game="wide-turns", setup=tmp_path / "setup.toml")
    book.act("vehicle Karre 1 2 at 0 0 north hp 1 hardness 0 cmb 1 skill 30 speed 5 acceleration 5")
    for line in ("creature Oger huge at 0 2 cmd 9", "start", "turn Karre right", "ram Oger = 4"):
        book.act(line)
    screen = visit(tmp_path / "club").open("/table")
    assert screen.texts(f"{ACTIONS} h2") == ["Demoliert: Wo kommt Karre zum Stehen?"]
    tap(screen, "-3,0").press("Kommt auf 0 2 zum Stehen")
    assert lines_of(book)[-1] == "rest 0 2"


def test_an_address_with_a_selection_that_is_none_gets_a_message(screen):
    assert "nothing that can be selected" in screen.visitor.open("/table?tap=x").text


def test_an_undo_is_told_in_the_buttons_words_on_the_screen_and_on_phones(visit, tmp_path):
    (tmp_path / "setup.toml").write_text('lang = "de"', encoding="utf-8")
    book = Campaign.create(tmp_path / "club", game="wide-turns", setup=tmp_path / "setup.toml")
    book.act("creature Oger huge at 0 2 cmd 9")
    visitor = visit(tmp_path / "club")
    told = ["Aktion 1 wird zurückgenommen: Neue Kreatur: Oger."]
    assert visitor.open("/table").press("Zurücknehmen").texts("#last-action li") == told
    assert visitor.open("/table").texts("#last-action li") == told
    assert [line["words"] for line in book.follow().data["last_action"]["outcomes"]] == told


def test_the_card_for_moving_a_pushed_piece_says_how_far(visit, tmp_path):
    book = Campaign.create(tmp_path / "club", game="wide-turns")
    book.act("vehicle Cart 1 2 at 0 0 north hp 9 hardness 0 cmb 0 skill 10 speed 5 acceleration 5")
    for line in ("creature Thief medium at 0 2 cmd 9", "start", "turn Cart left"):
        book.act(line)
    book.act("rush Thief = 19")
    screen = visit(tmp_path / "club").open("/table")
    for shown in (screen, tap(screen, "-3,2")):
        assert "Thief is pushed 15 feet" in shown.texts(f"{ACTIONS} p")[0]
