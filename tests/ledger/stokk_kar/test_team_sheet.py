"""The sheet for a team agrees with the rules that build it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from events.errors import IllegalActionError
from events.stokk_kar.terms import Build
from ledger import PitbookError
from ledger.stokk_kar.rules.teams import built
from ledger.stokk_kar.team_sheet import team_sheet
from ledger.stokk_kar.verbs import GRAMMAR
from ledger.tabletop.grammar import clean
from projections.stokk_kar.state import State
from projections.stokk_kar.wording import StokkKarWording3
from projections.stokk_kar.workshop import CODES


def some_of(field, least, most):
    return st.lists(st.sampled_from(CODES[field]), min_size=least, max_size=most).map(tuple)


@st.composite
def choices(draw):
    """Draws the fields of a build. Many are legal, and the others are not far off."""
    advantages = draw(some_of("advantages", 0, 4))
    weapons = st.sampled_from(CODES["weapon"])
    return {
        "weight": draw(st.sampled_from(CODES["weight"])),
        "weapon": draw(weapons),
        "crew": draw(some_of("crew", 5, 5) | some_of("crew", 4, 6)),
        "advantages": advantages,
        "drawbacks": draw(some_of("drawbacks", len(advantages), len(advantages))),
        "second": draw(weapons) if "second-weapon" in advantages else None,
    }


@settings(derandomize=True, max_examples=150, deadline=None)
@given(choices(), st.sampled_from(["Red", "crew", "Die wilde 13", "with but", "O'Hara & Co."]))
def test_a_sheet_has_a_line_just_if_the_rules_take_the_team(fields, name):
    sheet = team_sheet(State(), {"name": name, **fields}, StokkKarWording3("de"))
    if sheet["faults"]:
        assert sheet["line"] is None
        with pytest.raises(IllegalActionError):
            built(name, Build(**fields))
        return
    action = GRAMMAR.read(clean(sheet["line"]), State())
    assert {field: getattr(action, field) for field in ("name", *fields)} == {"name": name} | fields
    team = built(name, Build(**fields))
    assert tuple(sheet["car"].values()) == (*team.armour, team.move)


def test_a_half_filled_sheet_says_what_it_gives_and_what_is_open(new_table):
    book = new_table("stokk-kar").book
    sheet = book.team_sheet(
        {"weight": "heavy", "advantages": ["plates", "mascot"], "crew": ["spy"]}
    )
    assert sheet["car"] == {"front": 15, "side": 13, "rear": 11, "move": 8}
    assert sheet["crew"] == {"chosen": 1, "wanted": 4}
    assert sheet["drawbacks"] == {"chosen": 0, "wanted": 2}
    assert list(sheet["faults"]) == ["name", "weapon", "crew", "drawbacks"]
    with pytest.raises(PitbookError, match="no such choice"):
        book.team_sheet({"weight": "enormous"})


def test_another_game_has_no_sheet(new_table):
    with pytest.raises(PitbookError, match="does not fit"):
        new_table("autoscooter").book.team_sheet()
