"""The lines in which a league's old and new plays differ: what was entered, and what came of it."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import asdict, replace

from events.formula_de.actions import EnterResult, RaceReported
from events.formula_de.league import RaceClassified
from events.formula_de.terms import Placing
from events.tabletop import Action
from projections.core.changes.marks import Sides, marked_lines
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.render.document import Block
from projections.tabletop.commentary import tell


class PlayPair(NamedTuple):
    old: Play
    new: Play


def changed_input(plays: PlayPair, sides: Sides, say: Wording) -> Block | None:
    """Shows a corrected action as it was entered at first, and as it is now."""
    if plays.new.all(RaceReported):
        old_lines = _result_lines(plays.old, say)
        new_lines = _result_lines(plays.new, say)
    else:
        old_lines = [action.text for action in plays.old.all(Action)]
        new_lines = [action.text for action in plays.new.all(Action)]
    return marked_lines(old_lines, new_lines, sides, say)


def _result_lines(play: Play, say: Wording) -> list[str]:
    """Returns a race's result with a line for each driver: as reported, typed or refereed."""
    report = play.first(RaceReported)
    if report:
        lines = _placing_lines(report.placings, say)
        lines.append(say("changes.npcs", npcs=report.npcs))
        lines.append(say("changes.circuit", circuit=report.circuit))
        lines.append(say("changes.date", date=report.date))
        return [line for line in lines if line]
    [result] = play.all(RaceClassified)
    npcs = result.starters - len(result.placings)
    typed = play.first(EnterResult) or EnterResult()
    placings = [
        replace(placing, xp_spent=typed.xp_spent.get(placing.driver, 0))
        for placing in result.placings
    ]
    lines = [*_placing_lines(placings, say), say("changes.npcs", npcs=npcs)]
    if typed.circuit:
        lines.append(say("changes.circuit", circuit=typed.circuit))
    return lines


def _placing_lines(placings: Sequence[Placing], say: Wording) -> list[str]:
    """Words each placing, in the order of the result. Those who did not start come last."""
    starters = [placing for placing in placings if placing.place]
    absent = [placing for placing in placings if not placing.place]
    starters.sort(key=lambda placing: placing.place or 0)
    return [
        *(say("term.Placing", **asdict(placing)) for placing in starters),
        *(say("term.absent", **asdict(placing)) for placing in absent),
    ]


def changed_outcomes(plays: Sequence[PlayPair], sides: Sides, say: Wording) -> Block | None:
    """Shows the sentences of the report that only the old plays have, and those of the new."""
    old_lines = []
    new_lines = []
    for old, new in plays:
        old_sentences = _sentences(old, say)
        new_sentences = _sentences(new, say)
        old_lines += [sentence for sentence in old_sentences if sentence not in new_sentences]
        new_lines += [sentence for sentence in new_sentences if sentence not in old_sentences]
    return marked_lines(old_lines, new_lines, sides, say)


def _sentences(play: Play, say: Wording) -> list[str]:
    return [
        sentence.words for sentence in tell(play.round, play.events, say, on_page=True).sentences
    ]
