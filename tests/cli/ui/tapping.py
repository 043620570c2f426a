"""Plays typed examples by tapping in a real browser, and compares the logs.

    play_by_taps(tab, folder, lines_of_example("stokk-kar"), own_taps={"team": fill_in_team})
    assert_same_events_as_typed(folder, "stokk-kar", tmp_path)

`own_taps` has a function for each verb that a panel handles. It is called with the tab, the action
that the line means, and the line without its dice, and must end with the tap that plays it.
"""

from ledger import Campaign
from tests.cli.ui.browsing import wait_for_outcome
from tests.histories import history_of
from tests.paths import EXAMPLES, SEED


def example(folder, game):
    return Campaign.create(folder, game=game, setup=EXAMPLES / game / "setup.toml", seed=SEED)


def assert_same_events_as_typed(folder, game, tmp_path):
    typed = example(tmp_path / "typed", game)
    typed.act_script(EXAMPLES / game / "play.txt")
    assert list(Campaign(folder).events()) == list(typed.events())


def tap(tab, target):
    """Opens whatever hides a button, clicks it, and waits for the next screen."""
    unfold(target)
    with tab.expect_navigation():
        target.click()
    wait_for_outcome(tab)


def unfold(target):
    for fold in target.locator("xpath=ancestor::details").all():
        if fold.get_attribute("open") is None:
            fold.locator("> summary").click()


def play_by_taps(tab, folder, lines, own_taps=()):
    history = history_of(folder)
    for line in lines:
        state = history.refresh().open_state()
        grammar = history.game.version(history.open_version()).grammar
        verb = grammar.verb_of(line, state)
        action = grammar.read(line, state)
        bare_line = line.partition("=")[0].strip()
        if action.faces:
            choose_dice(tab, "table")
        if verb.word in own_taps:
            own_taps[verb.word](tab, action, bare_line)
        else:
            tap_shared_control(tab, verb, action, bare_line)
        if action.faces:
            roll_by_hand(tab, action.faces)
            choose_dice(tab, "seed")
        assert not tab.locator("#notice.fault").count(), f"{line}: {tab.inner_text('main')}"


def tap_shared_control(tab, verb, action, line):
    """Taps the button that plays the line or, if there is none, fills in the verb's form."""
    quoted_line = line.replace("\\", "\\\\").replace('"', '\\"')
    button = tab.locator(f'button[name=line][value="{quoted_line}"]')
    if button.count():
        tap(tab, button.first)
        return
    form = tab.locator(f'form:has([name=verb][value="{verb.word}"])')
    assert form.count(), f"no control for {line}: {tab.inner_text('main')}"
    unfold(form)
    for clause in verb.clauses:
        for field in [slot.field for slot in clause.slots] or [clause.keyword]:
            _enter(form, field, getattr(action, field))
    tap(tab, form.locator("button"))


def _enter(form, field, value):
    if value is None or value is False or value in ("", ()):
        return
    inputs = form.locator(f'[name="value:{field}"]')
    # A panel may hide a field that players seldom need. Its 0 is then the default.
    if value == 0 and not inputs.first.is_visible():
        return
    parts = value if isinstance(value, tuple) else ["yes" if value is True else value]
    texts = [f"{part:g}" if isinstance(part, float) else str(part) for part in parts]
    if inputs.first.get_attribute("type") in ("radio", "checkbox"):
        for text in texts:
            inputs.and_(form.locator(f'[value="{text}"]')).check()
    elif inputs.count() == 1:
        inputs.fill(", ".join(texts))
    else:
        for index, text in enumerate(texts):
            inputs.nth(index).fill(text)


def choose_dice(tab, whose):
    """Switches to the players' own dice with "table", and back to Pitbook's with "seed"."""
    switch = tab.locator(f"button[name=dice][value={whose}]")
    if switch.count():
        tap(tab, switch)


def roll_by_hand(tab, faces):
    """Puts the faces into the dice tray, a handful at a time. Any other dice are Pitbook's."""
    faces = list(faces)
    while faces:
        boxes = tab.locator("input[name=face]").all()
        assert boxes, f"no die is asked for: {tab.inner_text('main')}"
        for box in boxes:
            box.fill(str(faces.pop(0)))
        with tab.expect_navigation():
            boxes[-1].press("Enter")
        wait_for_outcome(tab)
    if tab.locator("input[name=face]").count():
        tap(tab, tab.locator("button[name=then][value=seed]"))
