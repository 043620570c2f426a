"""The grid of wide turns, in a real browser at the width of a phone."""

from ledger import Campaign
from tests.cli.ui.browsing import flaws_of, wait_for_outcome
from tests.cli.ui.tapping import assert_same_events_as_typed, example, play_by_taps, tap
from tests.needs import slow
from tests.table import lines_of_example


def offer(tab, label):
    """Returns the link or the button with this label, among those that the selection offers."""
    card = tab.locator("#grid-actions")
    return card.get_by_role("link", name=label).or_(card.get_by_role("button", name=label)).first


def tap_in_view(tab, target):
    """Taps something that must be on the screen without any scrolling."""
    box = target.bounding_box()
    assert 0 <= box["y"] <= tab.viewport_size["height"] - box["height"], target
    tap(tab, target)


def tap_square(tab, x, y):
    """Taps the picture where it has drawn a square, which is 40 units wide."""
    point = tab.evaluate(
        """([x, y]) => {
          const svg = document.querySelector("#grid svg");
          const point = new DOMPoint(40 * x + 20, -40 * y - 20).matrixTransform(svg.getScreenCTM());
          return [point.x, point.y];
        }""",
        [x, y],
    )
    with tab.expect_navigation():
        tab.mouse.click(*point)
    tab.wait_for_load_state()


def line_button(tab, line):
    return tab.locator(f'#grid-actions button[name=line][value="{line}"]')


def select(tab, name):
    tap(tab, tab.get_by_role("button", name=f": {name}").first)


def look(tab, action):
    tap(tab, offer(tab, action.side.title()))


def record_preview(tab, action, line):
    """A preview on the screen is not stored, but the typed one is. So it is put on the record."""
    look(tab, action)
    tap(tab, line_button(tab, line))


def turn(tab, action, line):
    if not line_button(tab, line).count():
        look(tab, action)
    tap_in_view(tab, line_button(tab, line))


def put(tab, action, line):
    if tab.inner_text("#grid-actions h2") != f"Move {action.piece}":
        tap(tab, offer(tab, f"Move {action.piece}"))
    tap_square(tab, action.x, action.y)
    tap_in_view(tab, line_button(tab, line))


def remove(tab, action, line):
    select(tab, action.piece)
    tap(tab, line_button(tab, line))


def rest(tab, action, _):
    tap_in_view(tab, offer(tab, action.heading.title()))
    tap_square(tab, action.x, action.y)
    tab.get_by_text("A rider hits an obstacle").click()
    for menu, feet in zip(tab.locator("#grid-actions select").all(), action.feet, strict=True):
        menu.select_option(str(feet))
    tap(tab, tab.locator("#grid-actions .opener button"))


OWN_TAPS = {"area": record_preview, "turn": turn, "put": put, "remove": remove, "rest": rest}


@slow
def test_a_whole_encounter_is_played_by_tapping(browse, tmp_path):
    example(tmp_path / "club", "wide-turns")
    tab, _ = browse(tmp_path / "club")
    play_by_taps(tab, tmp_path / "club", lines_of_example("wide-turns"), OWN_TAPS)
    assert_same_events_as_typed(tmp_path / "club", "wide-turns", tmp_path)


def press(tab, key):
    with tab.expect_navigation():
        tab.keyboard.press(key)
    wait_for_outcome(tab)


def tab_to(tab, selector):
    """Presses the Tab key until the focus is on this element."""
    for _ in range(60):
        if tab.locator(selector).and_(tab.locator(":focus")).count():
            return
        tab.keyboard.press("Tab")
    raise AssertionError(f"the keyboard does not reach {selector}: {tab.inner_text('.turn')}")


@slow
def test_a_vehicle_is_placed_on_an_empty_grid_and_turned_by_keyboard(browse, axe, tmp_path):
    book = Campaign.create(tmp_path / "club", game="wide-turns")
    tab, _ = browse(tmp_path / "club")
    tab_to(tab, ".squares button")
    for key in ("ArrowRight", "ArrowRight", "ArrowDown"):
        tab.keyboard.press(key)
    press(tab, "Enter")
    tab_to(tab, "a:text-is('Vehicle')")
    press(tab, "Enter")
    assert flaws_of(tab, axe) == []
    for text in ("Old Cart", "1", "2"):
        tab.keyboard.type(text)
        tab.keyboard.press("Tab")
    tab.keyboard.press("ArrowRight")
    for text in ("30", "5", "1", "30", "30", "30"):
        tab.keyboard.press("Tab")
        tab.keyboard.type(text)
    press(tab, "Enter")
    for target in ("button[value=start]", "a:has-text('Left')"):
        tab_to(tab, f"#grid-actions {target}")
        press(tab, "Enter")
    assert "Preview" in tab.inner_text("#grid-actions h2")
    assert flaws_of(tab, axe) == []
    tab_to(tab, "button:has-text('Turn left now')")
    press(tab, "Enter")
    assert [event["text"] for event in book.events(type="act")] == [
        'vehicle "Old Cart" 1 2 at 2 -1 east hp 30 hardness 5 cmb 1 skill 30 speed 30 '
        "acceleration 30",
        "start",
        "turn Old Cart left",
    ]
