"""Shows who gains and who loses, from the data of the report that `amend` prints."""

from collections.abc import Iterator, Mapping
from typing import Any

from events.names import name_key
from projections.core.changes.marks import Sides
from projections.render.document import (
    Block,
    Loose,
    Prose,
    Section,
    Span,
    columns,
    items,
    present,
    section,
    table,
    text,
)
from projections.turbo2000.pages.names import Names
from projections.turbo2000.reports.difference import LINE_SECTIONS, SECTIONS_WITH_GAIN

# The data of a `Difference`'s report, or a part of it: one team's changes, or a single change.
Data = Mapping[str, Any]

SECTIONS = ("places", "points", "eternal", "money", "parts", "development", "drivers", "deals")
# With more changes than this, each team's are folded.
_MOST_CHANGES_UNFOLDED = 24


def gains(difference: Data, rounds: str, sides: Sides, names: Names) -> list[Block]:
    """Returns a table of the teams' gains in points and money, and then each team's changes.

    `difference` is the data of a `Difference`'s report, which `amend` gives too. `rounds` names the
    rounds that it has compared, since it counts only their championship points.
    """
    say = names.say
    changes_by_team = {changes["team"]: changes for changes in difference["teams"]}
    notes_by_team = _notes_by_team(difference, names)
    count = sum(len(difference[key]) for key in SECTIONS) + sum(map(len, notes_by_team.values()))
    if not count:
        return [Prose(text(say("amend.nobody")))]
    is_folded = count > _MOST_CHANGES_UNFOLDED

    def details(title: Loose, changes: Data, notes: list[Loose]) -> Section | None:
        header = [say("paper.column.item"), *sides]
        changes_table = table("lrr", header, _rows(changes, rounds, names))
        return section(title, changes_table, items(notes), folded=is_folded)

    teams = sorted(filter(None, changes_by_team.keys() | notes_by_team.keys()), key=name_key)
    # The titles have no links, since a tap on a folded title must open it.
    sections = [
        details(
            Span(team, colour=names.colours.get(team, "")),
            changes_by_team.get(team, {}),
            notes_by_team.get(team, []),
        )
        for team in teams
    ]
    others = details(say("changes.others"), _of_no_team(difference), notes_by_team.get(None, []))
    hint = Prose(text(say("changes.open_a_team")), "note") if is_folded else None
    return present(_overview(difference, names), hint, columns(*sections, others))


def _overview(difference: Data, names: Names) -> Block | None:
    """Lists the teams whose points or cash change, those who gain the most first.

    The points are those of the eternal list, which include all earlier rounds, as the cash does.
    """
    totals = []
    for changes in difference["teams"]:
        points_gained = _total_gain(changes["eternal"])
        money_gained = _total_gain(changes["money"])
        if points_gained or money_gained:
            totals.append((points_gained, money_gained, changes["team"]))
    rows = [
        (names.team(team), _gain_or_loss(points, names), _gain_or_loss(money, names))
        for points, money, team in sorted(totals, reverse=True)
    ]
    return columns(table("lrr", names.header("team", "points", "cash"), rows))


def _total_gain(changes: list[Data]) -> int:
    """Adds up these changes. A team has nothing in a history in which it does not play."""
    return sum((change["after"] or 0) - (change["before"] or 0) for change in changes)


def _gain_or_loss(amount: int, names: Names) -> Span | None:
    """Shows an amount with its sign, in the colour of a gain or a loss. Returns None for 0."""
    if not amount:
        return None
    span = names.amount(amount, signed=True)
    if amount > 0:
        span.style = "gain"
    return span


def gain_of(change: Data) -> int:
    """Returns by how much a figure rises, or 0 if one of the two histories has no such figure."""
    if isinstance(change["before"], int) and isinstance(change["after"], int):
        return change["after"] - change["before"]
    return 0


def _of_no_team(difference: Data) -> Data:
    """Returns the changes that concern no team, such as the rating of a free driver."""
    unclaimed = {}
    for key in SECTIONS:
        claimed = [change for changes in difference["teams"] for change in changes[key]]
        unclaimed[key] = [change for change in difference[key] if change not in claimed]
    return unclaimed


def _rows(changes: Data, rounds: str, names: Names) -> Iterator[tuple[Loose, Loose, Loose]]:
    """Yields a row for each change: what it is and what was gained, the old value, and the new."""
    for key in SECTIONS:
        for change in changes.get(key, ()):
            subject = _subject_in_words(key, change, rounds, names)
            gain = _gain_or_loss(gain_of(change), names) if key in SECTIONS_WITH_GAIN else None
            label = text(subject, " " if gain else None, gain)
            if isinstance(change["before"], str) or isinstance(change["after"], str):
                yield label, _as_words(change["before"]), _as_words(change["after"])
            else:
                yield label, _as_figure(change["before"], names), _as_figure(change["after"], names)


def _subject_in_words(key: str, change: Data, rounds: str, names: Names) -> str:
    is_rating = key == "drivers" and change["detail"] == "F"
    return names.say(f"changes.subject.{'rating' if is_rating else key}", rounds=rounds, **change)


def _as_words(value: int | str | None) -> Span:
    return Span("\N{EN DASH}" if value is None else str(value))


def _as_figure(value: int | None, names: Names) -> Span:
    return Span("\N{EN DASH}") if value is None else names.amount(value)


def _notes_by_team(difference: Data, names: Names) -> dict[str | None, list[Loose]]:
    """Words the order lines that are newly rejected, refitted or accepted, by team.

    The game master's own lines are under None.
    """
    say = names.say
    notes_by_team: dict[str | None, list[Loose]] = {}
    for fate, key in LINE_SECTIONS.items():
        for label, notes in difference[key].items():
            for note in notes:
                heading = Span(say(f"changes.line.{fate}", round=label), style="strong")
                line = Span(say("paper.line", line=note["line"], text=note["text"]), style="line")
                words = text(heading, f" {note['message']} ({note['rule']})", line)
                notes_by_team.setdefault(note["team"] or None, []).append(words)
    return notes_by_team
