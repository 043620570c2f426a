"""The season's table, with its discards and the reasons for its order."""

from itertools import groupby
from typing import Any

from events.codec import plain
from events.formula_de.league import StandingSet
from projections.core.wording import Wording
from projections.formula_de.state.model import Season, State
from projections.render.document import (
    Block,
    Prose,
    Span,
    items,
    joined,
    present,
    section,
    table,
    text,
)
from projections.tabletop.view import View, listing


def standings(state: State, say: Wording) -> View:
    """Shows the season's table. Only its data, not its rows, has drivers without a start."""
    season = state.season
    header = [
        say(f"view.column.{key}") for key in ("rank", "driver", "net", "gross", "xp", "scores")
    ]
    rows = [
        (row.rank, row.driver, row.net, row.gross, row.xp, joined(score_spans(season, row), " "))
        for row in starters(season)
    ]
    blocks = present(
        section(title_of(state, say), table("rlrrrl", header, rows)),
        *table_key(state, say),
        *ties_and_prizes(season, say),
    )
    data: dict[str, Any] = {
        "season": season.number,
        "race": season.latest,
        "standings": [_as_data(row, season) for row in season.standings],
    }
    # The key is added only if a race was cancelled, since released JSON gazettes must not change.
    if _cancelled_races(state):
        data["races"] = season.races
    data["final"] = season.over
    data["prizes"] = season.prizes
    hint = "" if season.standings else say("view.no_standings")
    return View(data, blocks, hint)


def _as_data(row: StandingSet, season: Season) -> dict[str, Any]:
    scores = season.scores[row.driver]
    return {
        "rank": row.rank,
        "driver": row.driver,
        "net": row.net,
        "gross": row.gross,
        "xp": row.xp,
        "scores": [score.points for score in scores],
        "statuses": [score.status for score in scores],
        "discarded": list(row.discarded),
        "tie": plain(row.tie),
    }


def score_spans(season: Season, row: StandingSet) -> list[Span]:
    """Returns a driver's score in each race. A star marks a DNS, and a discard is struck out."""
    spans = []
    for race, score in season.scores_by_race(row.driver).items():
        was_absent = score.status == "dns"
        span = Span(f"{score.points}*" if was_absent else str(score.points))
        if race in row.discarded:
            span.style = "struck"
        elif was_absent:
            span.style = "faint"
        spans.append(span)
    return spans


def tie_in_words(row: StandingSet, say: Wording) -> str:
    """Says how a driver's tie with the one above him was broken. It is empty without a tie."""
    if not row.tie:
        return ""
    # `plain` leaves out a field that is 0, but the sentence may need it.
    fields = {"own": 0, "others": 0, "place": 0} | plain(row.tie)
    decided_by = "wins" if fields["place"] == 1 else row.tie.by
    return say(f"view.tie.{decided_by}", driver=row.driver, net=row.net, **fields)


def starters(season: Season) -> list[StandingSet]:
    """Returns the standings of the drivers who have started in this season."""
    return [row for row in season.standings if season.starts(row.driver)]


def title_of(state: State, say: Wording) -> str:
    """Returns the title of the season's table, which says how far the season has got."""
    season = state.season
    key = "view.final_standings" if season.over else "view.standings"
    return say(key, season=season.number, race=season.latest, races=state.rules.races)


def _cancelled_races(state: State) -> list[str]:
    """Returns the labels of this season's cancelled races."""
    return [label for label in state.cancelled if label.startswith(f"{state.season.number}/")]


def table_key(state: State, say: Wording) -> list[Block]:
    """Returns the notes under the season's table.

    They explain its signs, and name the members without a start and the cancelled races.
    """
    notes = []
    if starters(state.season):
        absent = [name for name in state.members if not state.season.starts(name)]
        notes.append(say("view.key", absent=absent))
    if cancelled := _cancelled_races(state):
        notes.append(say("view.cancelled", races=cancelled))
    return [Prose(text(note), "note") for note in notes]


def ties_and_prizes(season: Season, say: Wording) -> list[Block]:
    """Returns a section on how ties were broken, and one on the prizes, if there are any."""
    ties = [tie_in_words(row, say) for row in starters(season) if row.tie]
    prizes = []
    for free_plays, names in groupby(season.prizes, key=lambda name: season.prizes[name]):
        prizes.append({"free_plays": free_plays, "driver": list(names)})
    return present(
        section(say("view.ties"), items(ties)),
        section(say("view.prizes"), listing(prizes, say)),
    )
