"""SK1 to SK20 and the examples. Dice are given after `=`, in the order in which they are rolled."""

import pytest

ROUND = "next; next; next = 6 5"
GUNNERS = "gunner-storm gunner-plasma gunner-bolter"


def team(table, name="A"):
    return table.state.arena.teams[name]


def health(table, name, *people):
    return [team(table, name).models[who].health for who in ("", *people)]


def may_go(table, name="A"):
    return next(car["left"] for car in table.book.state()["arena"]["cars"] if car["team"] == name)


def kill(table, seat_roll):
    """A's bolter kills whoever sits in one seat of B."""
    hits = 3 if seat_roll > 3 else 2
    return table("shoot A B front 5 =" + " 6" * hits + " 2" * (4 - hits) + f" 5 {seat_roll}" * hits)


@pytest.mark.parametrize(
    ("weight", "armour", "move"),
    [("light", (12, 11, 10), 16), ("medium", (13, 12, 11), 12), ("heavy", (14, 13, 11), 8)],
)
def test_sk1_cars(derby, weight, armour, move):
    table = derby(f"{weight} bolter")
    assert (table.state.garage["A"].armour, may_go(table), health(table, "A")) == (
        armour,
        move,
        [5],
    )


def test_sk1_structure_goes_by_the_number_of_players(derby, new_table):
    six = ["light bolter"] * 6
    assert health(derby(*six), "A") == [1]
    assert health(derby(*six, setup="[rules]\nfixed_sp = true"), "A") == [5]
    assert "2 to 6 teams, not 0. (SK1)" in new_table("stokk-kar").refuses("start free")


def test_sk2_people(derby):
    table = derby(phase="shooting")
    assert health(table, "A", "driver", "codriver", "mechanic")[1:] == [3, 2, 1]
    assert "needs 3+" in table("shoot A B front 1")
    assert "needs 4+" in table("shoot A B front 1 by gunner-bolter")


@pytest.mark.parametrize(
    ("weapon", "strength", "shots", "moved", "still"),
    [
        ("storm-bolter", 5, 6, 12, 24),
        ("bolter", 5, 4, 12, 24),
        ("plasma", 7, 2, 12, 24),
        ("missile", 8, 1, None, 24),
        ("heavy-bolter", 6, 5, None, 24),
    ],
)
def test_sk3_weapons(derby, weapon, strength, shots, moved, still):
    table = derby(*[f"light {weapon}"] * 2, phase="shooting", moves="move B 1")
    assert f"reaches {still} inches. (SK3)" in table.refuses("shoot A B front 24.5")
    table("shoot A B front 24 = " + "2 " * shots)
    assert [(v.strength, len(v.rolls)) for v in table.last("volley.fired")] == [(strength, shots)]
    why = f"reaches {moved} inches" if moved else "has not moved"
    assert f"{why}. (SK3)" in table.refuses("shoot B A front 13")
    table("shoot B A front 12 by gunner-bolter = 2 2 2 2 2")


@pytest.mark.parametrize(
    ("rest", "rule"),
    [
        ("crew chief spy", "SK4"),
        (f"crew chief chief {GUNNERS}", "SK4"),
        (f"crew spy spy {GUNNERS}", "SK4"),
        (f"crew mechanic mechanic {GUNNERS}", "SK4"),
        (f"crew apprentice spy {GUNNERS}", "SK4"),
        (f"crew chief spy {GUNNERS} with mascot but loud", "SK4"),
        (f"crew chief spy {GUNNERS} with ram", "SK17"),
        (f"crew chief spy {GUNNERS} with ram ram but loud drunk", "SK17"),
        (f"crew chief spy {GUNNERS} with ram oil turbo spikes but loud drunk bad slug", "SK17"),
        (f"crew chief spy {GUNNERS} with second but loud", "SK17"),
    ],
)
def test_sk4_a_team_is_checked(new_table, rest, rule):
    assert f"({rule})" in new_table("stokk-kar").refuses(f"team A light bolter {rest}")


def test_sk4_the_pit_lane_covers_and_a_unit_shares_its_hits(derby):
    table = derby("light bolter", phase="shooting", moves="walk B apprentice 6 into open")
    table("shoot A B apprentice 9 = 3 3 3 2  2  2 2  2 1")
    assert health(table, "B", "apprentice", "apprentice2", "mechanic")[1:] == [0, 0, 1]
    assert "6 inches at most" in derby().refuses("walk A spare 7")


def test_sk4_a_spare_rides_along_or_boards_and_keeps_his_profile(derby):
    riding = derby("light bolter", phase="shooting", moves="board B spare")
    assert "(SK9)" in riding.refuses("shoot A B spare-driver 5")
    assert "is now the driver" in kill(riding, 4)
    assert health(riding, "B", "driver")[1:] == [1]
    table = derby("light bolter", phase="shooting")
    assert "is now" not in kill(table, 4)
    assert "(SK4)" in table.refuses("board B mechanic")
    assert "is now the driver" in table("board B spare")


def test_sk4_a_repair_needs_a_full_round_and_stops_at_the_start_value(derby):
    table = derby("light missile", phase="shooting", moves="repair B")
    table("shoot A B rear 5 = 6 1 6 2")
    assert "5 SP" in table("next; next = 6 5")
    table("repair B; move B 1")
    assert "(SK4)" in table.refuses("repair B")
    assert "did not get its full round" in table(ROUND)


def test_sk4_spies_go_first_and_replace_the_cars_own_move(derby):
    spying = f"light bolter crew spy chief {GUNNERS}"
    table = derby(spying, spying, "heavy bolter")
    table("spy A C; spy B A = 2 5; move A 3; move C 8; move B 1")
    assert "(SK6)" in table.refuses("move C 0")
    table("next; next; charge C B rear 4; fight = 1 6 6 6 6 4 4")
    assert [out.by for out in table.last("car.out")] == ["A"]
    table("next = 6 5")
    assert "used that up: spy. (SK4)" in table.refuses("spy A C")


def test_sk5_all_complete_a_phase_before_the_next(derby):
    table = derby()
    assert "(SK5)" in table.refuses("shoot A B front 3")
    table("next")
    assert "(SK5)" in table.refuses("move A 3")
    assert "(SK5)" in table.refuses("charge A B front 3")


def test_sk6_initiative_is_rolled_each_round_and_binds(derby):
    table = derby(*["light bolter"] * 3, phase="attack")
    table("next = 4 6 4 1 2")
    assert table.state.arena.order == ["B", "C", "A"]
    table("move C 1")
    assert "(SK6)" in table.refuses("move B 1")


def test_sk7_one_turn_and_modifiers_that_add_up(derby):
    table = derby("heavy bolter with turbo but sluggish", dice="1 6", moves="move A 1.5 turn")
    assert "1.5 inches at most. (SK7)" in table.refuses("move A 2")
    assert "(SK7)" in table.refuses("move A 1 turn")
    table("move A 0 into sand = 6")
    assert may_go(table) == 0


@pytest.mark.parametrize(("dice", "left"), [("1", None), ("2", 12), ("5", 12), ("6 3", 15)])
def test_sk8_the_codriver_takes_over(derby, dice, left):
    table = derby("light bolter", phase="shooting")
    kill(table, 4)
    table("next; next = 6 5")
    assert "`drive B`" in table.refuses("move B 1")
    table(f"drive B = {dice}")
    assert may_go(table, "B") == left
    table("next")
    assert "(SK8)" in table.refuses("shoot B A front 3")


def test_sk8_a_car_is_out_once_no_spare_remains(derby):
    for crew, out in ((f"crew spy chief {GUNNERS}", True), ("", False)):
        table = derby("light heavy-bolter", f"light bolter {crew}", phase="shooting")
        table("shoot A B front 5 = 6 6 6 6 6" + " 5 1" * 5)
        assert (health(table, "B", "driver", "codriver"), team(table, "B").out) == ([5, 0, 0], out)
    table("next; next = 6 5")
    assert "(SK8)" in table.refuses("move B 1")


def test_sk9_and_example_2_a_plasma_gun_gets_hot_and_penetrates(derby):
    table = derby("light plasma", phase="shooting")
    assert "(SK9)" in table.refuses("shoot A B side 24 angle -46")
    table("shoot A B side 24 angle 45 = 1 5  2  3 6 4")
    assert (health(table, "A", "codriver"), health(table, "B")) == ([5, 1], [3])
    assert "(SK9)" in table.refuses("shoot A B side 24")


def test_sk10_a_hit_on_an_empty_seat_goes_to_the_other_occupant(derby):
    table = derby("light bolter", phase="shooting")
    table("shoot A B front 5 = 6 6 6 6  5 3  6 1  5 2  4 1")
    assert [hit.who for hit in table.last("hit.located")] == ["codriver", "codriver", "driver", ""]


@pytest.mark.parametrize(
    ("weapon", "dice", "wounds"), [("storm-bolter", "2 2 5 4 3", 3), ("bolter", "5 4", 2)]
)
def test_sk11_and_example_5_piercing_denies_the_save(derby, weapon, dice, wounds):
    table = derby(f"light {weapon}", phase="shooting")
    table(f"shoot A B front 5 = 6 2 2 2 {dice}")
    assert health(table, "B", "driver") == [5, wounds]


@pytest.mark.parametrize(("dice", "left"), [("3", 5), ("4 2", 5), ("4 3", 4), ("5 2", 4)])
def test_sk12_less_does_nothing_equal_glances_and_more_penetrates(derby, dice, left):
    table = derby("light missile", phase="shooting")
    table(f"shoot A B side 5 = 6 1 {dice}")
    assert health(table, "B") == [left]


@pytest.mark.parametrize(("roll", "left"), [(1, 5), (2, 5), (3, 4), (4, 4), (5, 3), (6, 2)])
def test_sk13_the_damage_table(derby, roll, left):
    table = derby("light missile", phase="shooting")
    saves_of_the_crew = " 2 3" if roll == 6 else ""
    table(f"shoot A B side 5 = 6 1 4 {roll}{saves_of_the_crew}")
    assert health(table, "B", "driver", "codriver") == [left, 3 - (roll == 6), 2]
    table("next; next = 6 5")
    assert may_go(table, "B") == (9 if roll == 6 else 12)


@pytest.mark.parametrize(("moved", "needs"), [(0, 0), (1, 4), (11.5, 4), (12, 6)])
def test_sk14_hitting_goes_by_the_targets_move_and_it_strikes_back(derby, moved, needs):
    table = derby(phase="attack", moves=f"move B {moved}")
    assert "6 inches at most. (SK14)" in table.refuses("charge A B front 7")
    table("charge A B front 1")
    assert "`fight`" in table.refuses("next")
    table("fight = 1" + " 1" * 4)
    rams = [(ram.team, ram.attacks, ram.needs) for ram in table.last("ram.rolled")]
    assert rams == [("A", 2, needs), ("B", 1, 0)]


def test_sk14_a_destroyed_car_does_not_strike_back(derby):
    table = derby("heavy bolter", phase="attack")
    table("touch B A front rear; fight = 3 6 6 6 4 4 4")
    assert [ram.team for ram in table.last("ram.rolled")] == ["A"]


def test_sk15_and_example_1_ram_strength(derby):
    table = derby("heavy bolter with plates but loud", *["light bolter"] * 3, phase="attack")
    assert (health(table, "A"), table.state.garage["A"].armour) == ([3], (15, 13, 11))
    table("charge A B rear 4; charge C D side 3; fight")
    strengths = {ram.team: ram.strength for ram in table.last("ram.rolled")}
    assert (strengths["A"], strengths["C"]) == (12, 7)


def test_examples_3_and_4_a_ram_and_its_repair(derby):
    table = derby("medium bolter", "light bolter", phase="attack", moves="move B 10")
    told = table("charge A B side 4; fight = 2  4 3 6  2 5  3 5  3 3  1 1")
    assert "2 hits of S 9" in told
    table("next = 6 5")
    assert (health(table, "B"), may_go(table, "B")) == ([1], 13)
    table(f"repair B; {ROUND}")
    assert (health(table, "B"), may_go(table, "B")) == ([4], 16)


def test_sk16_difficult_ground_sand_and_ice(derby):
    table = derby("light missile")
    table("move A 4 into difficult = 1")
    assert (health(table, "A"), may_go(table)) == ([4], 6)
    assert "slides 7 towards 12 o'clock" in table("move A 1 into ice = 3 4 12")
    assert "0 inches at most" in table.refuses("move A 1")
    table("move B 2 into sand = 4; move B 1 into sand")
    assert may_go(table, "B") == 5
    table(f"{ROUND} 2")
    assert may_go(table, "B") == 10
    assert "Location" not in table("next; shoot A B side 3 = 6 5")


def test_sk16_a_swamp_hurts_and_holds_once_in_a_round(derby):
    table = derby()
    table("move A 2 into swamp = 2 5 2 4  1 6 3  5; move A 1")
    assert health(table, "A", "driver", "codriver") == [5, 2, 2]
    table(f"{ROUND} 1 1 1 1 4")
    assert "stuck. (SK16)" in table.refuses("move A 1")
    table("next; next")
    assert "stuck. (SK16)" in table.refuses("charge A B front 1")


def test_sk17_cheerleader_coffee_oil_and_spikes(derby):
    table = derby(
        "light bolter with cheer coffee oil but loud bad over", "light bolter with spikes but loud"
    )
    assert "(SK17)" in table.refuses("move B 1 into oil")
    assert "(SK17)" in table.refuses("cheer A B")
    table("cheer A = 5; oil A; oil A")
    assert may_go(table) == 21
    assert "(SK17)" in table.refuses("cheer A")
    assert "(SK17)" in table.refuses("oil A")
    assert "slides" not in table("move B 1 into ice")
    assert "slides" in table("move B 1 into oil")
    table("next; next = 3")
    assert may_go(table) == 9


def test_sk17_marksman_explosive_rounds_and_a_second_weapon(derby):
    armed = "light missile with marks explosive second but bad over slug and bolter"
    table = derby(armed, phase="shooting", dice="1")
    assert "S 9), needs 2+" in table("shoot A B front 5 explosive = 1  4 2  3")
    assert health(table, "A", "driver", "codriver") == [5, 3, 1]
    assert "(bolter, S 5), needs 3+" in table("shoot A B front 5 by driver")
    assert "(SK17)" in table.refuses("shoot B A front 5 explosive")
    moved = derby(armed, phase="shooting", dice="1", moves="move A 1")
    assert "(SK17)" in moved.refuses("shoot A B front 5 by driver")


def test_sk17_and_sk18_ram_wrecking_ball_and_badly_built(derby):
    table = derby(
        "medium bolter with ram wreck but loud over",
        "light bolter with ram but bad",
        phase="attack",
    )
    table("charge A B front 1; fight = 1  5 1 1  1  1 1")
    assert table.last("ram.rolled")[0].attacks == 3
    assert [(damage.roll, damage.total) for damage in table.last("damage.rolled")] == [(1, 3)]


def test_sk17_off_road_rerolls_once(derby):
    table = derby(f"light bolter crew chief spy {GUNNERS} with off-road but loud")
    table("move A 1 into difficult = 1 2; move A 1 into difficult = 1 1")
    assert health(table, "A") == [4]
    assert "twice. (SK19)" in table.refuses("reroll A 1")


@pytest.mark.parametrize("seat_roll", [1, 4])
def test_sk17_a_drilled_survivor_drives_and_shoots(derby, seat_roll):
    table = derby("light bolter", "light bolter with drilled but bad", phase="shooting")
    kill(table, seat_roll)
    assert "fires at A" in table("next; next = 6 5; move B 3; next; shoot B A front 3")


def test_sk18_a_loud_engine_and_an_overheating_gun(derby):
    table = derby("light missile with ram oil but loud overheating", phase="shooting")
    assert "needs 4+" in table("shoot A B front 5 = 1 2")
    assert health(table, "A", "driver") == [5, 2]


def test_sk18_a_drunk_driver_and_an_empty_tank(derby):
    table = derby("light bolter with ram but drunk", "light bolter with ram but empty", dice="4")
    seen = [(may_go(table), may_go(table, "B"))]
    for roll in ("4", "6", ""):
        table(f"{ROUND} {roll}")
        seen.append((may_go(table), may_go(table, "B")))
    assert seen == [(None, None), (16, None), (None, 16), (16, 16)]


def test_sk18_the_unwelcome_cheerleader_comes_once_and_by_round_3(derby):
    table = derby(*["light bolter with ram but unwelcome"] * 2)
    assert "swerves 7 towards 3" in table("swerve A = 3 4 3")
    assert "A rams B with 2 attacks" in table("charge A B side 5 = 1 1 1")
    table("next")
    assert "(SK18)" in table.refuses("shoot A B side 3")
    assert "swerves" not in table("next; next = 6 5")
    assert "(SK18)" in table.refuses("swerve A")
    assert "B swerves" in table(ROUND)


def test_sk19_a_reroll_changes_one_die_and_keeps_the_others(derby):
    lucky = f"light plasma crew chief spy {GUNNERS} with quality but bad"
    table = derby(
        lucky,
        f"light bolter crew chief {GUNNERS} with mascot but bad",
        phase="shooting",
        mission="free-for-all = 1",
    )
    table("shoot A B side 5 = 2 6  1 4 3")
    assert health(table, "B") == [4]
    assert "by its chief" in table("reroll A 1 = 6  1 4 5")
    assert health(table, "B") == [2]
    assert "twice. (SK19)" in table.refuses("reroll B 1")
    assert "by its mascot" in table("reroll B 7 = 1")
    assert health(table, "B") == [4]
    assert "(SK19)" in table.refuses("reroll B 8")
    assert "by top quality" in table("undo; reroll A 8 = 1")
    assert health(table, "B") == [3]
    assert "(SK19)" in table.refuses("reroll A 2")
    assert len(table.book.sql("FROM attacks").rows) == 1
    assert "by its chief" in table("next; next = 1 5; reroll A 1 = 6")
    assert table.state.arena.order == ["A", "B"]
    assert "(SK19)" in table.refuses("reroll A 2")


def test_sk19_the_abilities_of_the_dead_lapse(derby):
    table = derby("light missile", f"light bolter crew chief spy {GUNNERS}", phase="shooting")
    table("shoot A B chief 5 = 6 6 1; shoot B A front 5")
    assert "(SK19)" in table.refuses("reroll B 1")


def result(table):
    return [(score.name, score.rank, score.score) for score in table.state.result]


def test_sk20_the_last_side_wins_a_free_for_all(derby):
    table = derby(*["light missile"] * 4, before="ally A C", phase="shooting")
    assert "(SK9)" in table.refuses("shoot A C rear 5")
    assert "(SK20)" in table.refuses("end")
    table(
        "shoot A D rear 5 = 6 1 6 6; shoot B A rear 5 = 6 1 6 6; shoot C B rear 5 = 6 1 6 6; next"
    )
    assert result(table) == [("A", 1, 2), ("C", 1, 2), ("B", 3, 1), ("D", 4, 0)]


def test_sk20_flags_and_markers_have_a_limit_and_standings_add_up(derby):
    table = derby(*["light bolter"] * 3, mission="flags rounds 1", before="ally B C")
    assert "(SK20)" in table.refuses("hold A 1")
    table("flag A; flag B; flag C; next; next; next")
    assert result(table) == [("B", 1, 2), ("C", 1, 2), ("A", 3, 1)]
    assert "(SK20)" in table.refuses("start markers")
    table(
        "ally B; start markers A B rounds 1; next; hold A 3; hold A 2; hold B 2; next; next; next"
    )
    rows = [
        (row["name"], row["wins"], row["score"]) for row in table.book.standings().data["standings"]
    ]
    assert rows == [("B", 2, 4), ("A", 1, 3), ("C", 1, 2)]


def test_sk20_kills_score_and_the_victim_returns(derby):
    table = derby(*["light missile"] * 6, mission="kills", moves="move F 1 into difficult = 1")
    table("next; shoot A B rear 5 = 6 1 6 3; next; next")
    assert [health(table, name, "driver") for name in "BF"] == [[1, 3]] * 2
    table("end")
    assert result(table)[:2] == [("A", 1, 1), ("B", 2, 0)]


def test_sk10_nobody_aims_at_the_driver(derby):
    assert "(SK9)" in derby(phase="shooting").refuses("shoot A B driver 3")


def test_sk14_an_attack_move_goes_into_a_car_which_is_then_held(derby):
    table = derby(phase="attack", moves="move A 1 into ice")
    assert "(SK14)" in table.refuses("move A 6")
    assert "slides" not in table("charge A B rear 4")
    assert "is held" in table.refuses("charge B A rear 6")


def test_sk4_a_taken_car_spares_its_spy_and_earlier_rolls_stand(derby):
    table = derby(*[f"light bolter crew spy chief {GUNNERS}"] * 3, mission="kills")
    assert "order: A, C, B" in table("spy A C; spy B C = 6 1; spy C B = 3")
    table("move C 1 into difficult = 1;" * 4)
    assert team(table).points == 1
    table = derby(f"light bolter crew spy chief {GUNNERS}", phase="attack", moves="spy A B")
    table("charge A B side 4; fight")
    assert [ram.team for ram in table.last("ram.rolled")] == ["A"]


def test_sk13_a_tank_that_is_hit_in_the_movement_phase_slows_at_once(derby):
    table = derby("heavy plasma with ram but unwelcome", "light bolter")
    table("swerve A = 3 3 12; charge A B side 4 = 1 6 1 6 6 6 1")
    assert may_go(table, "B") == 13


@pytest.mark.parametrize("seat_roll", [1, 4])
def test_sk17_a_drilled_survivor_fires_one_of_two_weapons(derby, seat_roll):
    armed = "light bolter with drilled second but bad loud and missile"
    table = derby("light bolter", armed, phase="shooting")
    kill(table, seat_roll)
    assert "missile" in table("shoot B A front 3 by driver = 2")
    assert "has fired" in table.refuses("shoot B A front 3")
