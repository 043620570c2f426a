"""The shared controls of the screen "Table", in a real browser."""

from tests.cli.ui.browsing import PHONE, flaws_of
from tests.cli.ui.tapping import assert_same_events_as_typed, example, play_by_taps, tap, unfold
from tests.needs import slow
from tests.table import lines_of_example


def line_up(tab, action, line):
    for driver in action.drivers:
        button = tab.locator(f'button[value="came:{driver}"]')
        button.click()
        tab.wait_for_selector(f'button[value="came:{driver}"][aria-pressed=true]')
    tap(tab, tab.get_by_role("button", name="Referee it live"))


@slow
def test_a_whole_race_is_refereed_by_tapping(browse, tmp_path):
    example(tmp_path / "club", "formula-de")
    tab, _ = browse(tmp_path / "club")
    play_by_taps(tab, tmp_path / "club", lines_of_example("formula-de"), {"race": line_up})
    assert_same_events_as_typed(tmp_path / "club", "formula-de", tmp_path)


@slow
def test_ten_cars_fit_a_laptop_and_finish_in_the_order_of_the_taps(browse, axe, new_table):
    names = ["Kari", "Ola N", "Ola", "Pit", "Bjørn", "Ingeborg", "Nils", "Per", "Åse", "Tor"]
    table = new_table("formula-de", 'lang = "no"')
    table("; ".join(f"join {name}" for name in names))
    table(table.book.line_for("race", {"drivers": names}) + "; weather rain 1-4 sun 9-20 = 20")
    for gear, faces in ((1, "9 2"), (2, "3"), (3, "6"), (4, "9")):
        table("; ".join(f'"{name}" {gear} = {faces}' for name in names))
    tab, _ = browse(table.folder)
    tab.set_viewport_size({"width": 1280, "height": 720})
    tap(tab, tab.locator('button[value="Ola N 5"]'))
    lowest = "buttons => Math.max(...buttons.map(button => button.getBoundingClientRect().bottom))"
    assert tab.locator("[data-verb=gear] button").evaluate_all(lowest) <= 720

    tab.set_viewport_size(PHONE)
    form = tab.locator("[data-verb=end] form")
    unfold(form)
    for name in ("Tor", "Kari"):
        form.locator(f'[value="{name}"]').check()
    tap(tab, form.locator("button"))
    assert tab.locator(".refused-here:focus").is_visible()
    rest = [name for name in reversed(names) if name not in ("Tor", "Kari")]
    for name in rest:
        form.locator(f'[value="{name}"]').check()
    assert flaws_of(tab, axe) == []
    tap(tab, form.locator("button"))
    assert table.last("act.end")[0].cars == ("Tor", "Kari", *rest)
