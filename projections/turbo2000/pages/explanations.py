"""A round explained, team by team and car by car: what the results and payments link to."""

from itertools import groupby

from events.names import name_key
from events.turbo2000 import TEAM_FIELDS
from events.turbo2000.race import CarOvertook, EntryAccepted
from projections.core.journal import names_concerned
from projections.core.plays import Play
from projections.core.slugs import slug
from projections.core.story import ToldEvent
from projections.render.document import (
    Block,
    Page,
    Prose,
    Span,
    TableBlock,
    Text,
    joined,
    present,
    section,
    text,
)
from projections.turbo2000.pages.names import Names, car_anchor, event_anchor
from projections.turbo2000.reports.causes import CausesWithLots
from projections.turbo2000.reports.explanation import told
from projections.turbo2000.state import State


def explanation_page(
    before: State, play: Play, after: State, names: Names, gazette: str, own_path: str
) -> Page:
    say, causes = names.say, CausesWithLots(play)
    by_team: dict[str, set[int]] = {}
    for index, keys in enumerate(names_concerned(play.events, TEAM_FIELDS)):
        for key in keys:
            by_team.setdefault(key, set()).add(index)
    teams = sorted((team for team in after.eternal if name_key(team) in by_team), key=name_key)
    entries = [(n, event) for n, event in enumerate(play.events) if type(event) is EntryAccepted]
    passed: dict[str, set[int]] = {}
    for index, overtook in zip(play.indexes(CarOvertook), play.all(CarOvertook), strict=True):
        passed.setdefault(overtook.rival, set()).add(index)
    sections: list[Block | None] = []
    for team in teams:
        rest, anchored, blocks = by_team[name_key(team)], set[int](), []
        for index, entry in entries:
            if entry.team == team:
                own = causes.with_effects([min(causes.with_causes([index]))])
                rest = rest - own
                own |= passed.get(entry.driver, set())
                steps = _table(told(causes, own, before, say), team, anchored, names)
                blocks.append(
                    section(
                        say("paper.car_of", driver=entry.driver),
                        steps,
                        anchor=car_anchor(entry.driver),
                    )
                )
        steps = _table(told(causes, rest, before, say), team, anchored, names)
        blocks.append(section(say("paper.off_track"), steps))
        sections.append(section(names.team(team), *blocks, anchor=f"team_{slug(team)}"))
    index_of_teams = joined(
        (Span(team, f"{own_path}#team_{slug(team)}", names.colours[team]) for team in teams),
        "  ·  ",
    )
    return Page(
        say("paper.why", round=names.round(play.round).text),
        text(Span(say("paper.gazette", round=names.round(play.round).text), gazette)),
        present(Prose(text(say("paper.why_intro")), "note"), *sections),
        index_of_teams,
    )


def _table(
    steps: list[ToldEvent], team: str, anchored: set[int], names: Names
) -> TableBlock | None:
    """An event can be told twice for one team, as background, but only one row has its anchor."""
    rows, anchors = [], []
    for chapter, own in groupby(steps, lambda step: step.chapter):
        for number, step in enumerate(own):
            title = Span(f"{chapter}. ", style="strong") if chapter and not number else None
            rows.append(
                [
                    text(Span(str(step.seq), style="faint")),
                    text(step.rule),
                    text(title, _words(step, names)),
                ]
            )
            anchors.append("" if step.seq in anchored else event_anchor(team, step.seq))
            anchored.add(step.seq)
    return TableBlock("Rrl", names.header("event", "rule", "what"), rows, anchors) if rows else None


def _words(step: ToldEvent, names: Names) -> Text:
    dice = [Span(str(die.face), style="die") for die in step.dice]
    by_hand = any(die.source == "table" for die in step.dice)
    typed = [line.removeprefix("> ") for line in step.lines if line.startswith("> ")]
    sentences = [*step.context, *(line for line in step.lines if not line.startswith("> "))]
    return text(
        dice,
        " " * bool(dice) + " ".join(sentences),
        [Span(line, style="typed") for line in typed],
        Span(f" ({names.say('paper.by_hand')})", style="faint") if by_hand else None,
    )
