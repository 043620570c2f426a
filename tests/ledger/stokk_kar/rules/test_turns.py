"""Whose turn it is, as the screen tells it."""


def waiting(table):
    return table.book.arena()["match"]["waiting"]


def test_the_turn_passes_on_after_a_move_unless_it_has_just_reached_other_ground(derby):
    table = derby()
    assert waiting(table) == ["A", "B"]
    table("move A 2 into sand = 1")
    assert waiting(table) == ["A", "B"]
    table("move A 2")
    assert waiting(table) == ["B"]
    table("move B 1")
    assert waiting(table) == []


def test_a_car_that_cannot_move_has_no_turn_to_move_or_charge(derby):
    table = derby("light bolter with ram but empty-tank")
    assert waiting(table) == ["B"]
    table("next")
    assert waiting(table) == ["A", "B"]
    table("next")
    assert waiting(table) == ["B"]


def test_a_team_is_on_turn_while_somebody_in_it_can_fire(derby):
    table = derby("heavy missile with explosive but loud", phase="shooting", moves="move A 1")
    shots = table.book.arena()["match"]["narrowing"]["shoot"]["team"]
    assert shots["A"] == {"target": ["B"], "shooter": ["gunner-bolter"], "explosive": True}
    assert not shots["B"]["explosive"]
    table("shoot A B front 5 by gunner-bolter = 2 2 2 2 2")
    assert waiting(table) == ["B"]


def test_the_round_goes_on_only_after_the_rams(derby):
    table = derby(phase="attack")
    table("charge A B side 2")
    assert not table.book.arena()["match"]["can_go_on"]
    table("fight = 1 1 1 1 1")
    assert table.book.arena()["match"]["can_go_on"]
