"""The season's table, with its discards and the reasons for its order."""

from itertools import groupby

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


def score_spans(season: Season, row: StandingSet) -> list[Span]:
    spans = []
    for race, score in season.scores_by_race(row.driver).items():
        absent = score.status == "dns"
        span = Span(f"{score.points}{'*' * absent}")
        span.style = "struck" if race in row.discarded else "faint" if absent else ""
        spans.append(span)
    return spans


def tie_in_words(row: StandingSet, say: Wording) -> str:
    if not row.tie:
        return ""
    fields = {"own": 0, "others": 0, "place": 0} | plain(row.tie)
    key = "wins" if fields["place"] == 1 else row.tie.by
    return say(f"view.tie.{key}", driver=row.driver, net=row.net, **fields)


def starters(season: Season) -> list[StandingSet]:
    return [row for row in season.standings if season.starts(row.driver)]


def title_of(state: State, say: Wording) -> str:
    season = state.season
    key = "view.final_standings" if season.over else "view.standings"
    return say(key, season=season.number, race=season.latest, races=state.rules.races)


def _cancelled(state: State) -> list[str]:
    return [label for label in state.cancelled if label.startswith(f"{state.season.number}/")]


def footnotes(state: State, say: Wording) -> list[Block]:
    season, rows = state.season, starters(state.season)
    gone = _cancelled(state)
    absent = [name for name in state.members if not season.starts(name)]
    prizes = [
        {"free_plays": count, "driver": list(names)}
        for count, names in groupby(season.prizes, season.prizes.__getitem__)
    ]
    return present(
        Prose(text(say("view.key", absent=absent)), "note") if rows else None,
        Prose(text(say("view.cancelled", races=gone)), "note") if gone else None,
        section(say("view.ties"), items(tie_in_words(row, say) for row in rows if row.tie)),
        section(say("view.prizes"), listing(prizes, say)),
    )


def standings(state: State, say: Wording) -> View:
    season = state.season
    columns = ("rank", "driver", "net", "gross", "xp")
    shown = table(
        "rlrrrl",
        [say(f"view.column.{key}") for key in (*columns, "scores")],
        (
            [*(getattr(row, key) for key in columns), joined(score_spans(season, row), " ")]
            for row in starters(season)
        ),
    )
    rows = [
        {key: getattr(row, key) for key in columns}
        | {"scores": [score.points for score in season.scores[row.driver]]}
        | {"statuses": [score.status for score in season.scores[row.driver]]}
        | {"discarded": list(row.discarded), "tie": plain(row.tie)}
        for row in season.standings
    ]
    data = {"season": season.number, "race": season.latest, "standings": rows}
    # Only where a race was cancelled: a report without one stays as it was released.
    data |= {"races": season.races} if _cancelled(state) else {}
    blocks = present(section(title_of(state, say), shown), *footnotes(state, say))
    hint = "" if rows else say("view.no_standings")
    return View(data | {"final": season.over, "prizes": season.prizes}, blocks, hint)
