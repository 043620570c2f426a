"""An explanation: some of a round's events, in order, told along their recorded causes."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from events.base import Event, Input
from events.codec import plain
from events.common import DieRolled
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout


class Question(NamedTuple):
    """About an event, or about somebody, or else about the whole round."""

    # The name as it was typed, and the game's word for what it names, like "team".
    name: str | None
    role: str
    event: int | None
    superseded: bool = False
    # It was asked about a match, whose last round this is.
    whole_match: bool = False


class Die(Struct):
    seq: int
    face: int
    source: str


class ToldEvent(Struct):
    seq: int
    chapter: str
    rule: str
    context: list[str]
    lines: list[str]
    dice: list[Die]
    stream: str


class Causes:
    """A round's events as a forest. Everything here is an index within the round."""

    def __init__(self, play: Play) -> None:
        self.play, self.events = play, play.events
        self._effects: dict[int, list[int]] = {}
        for index in range(len(self.events)):
            if (cause := self.cause(index)) is not None:
                self._effects.setdefault(cause, []).append(index)

    def cause(self, index: int) -> int | None:
        cause: int | None = getattr(self.events[index], "cause", None)
        return None if cause is None or cause >= index else cause

    def where(self, test: Callable[[Event], object]) -> set[int]:
        return {index for index, event in enumerate(self.events) if test(event)}

    def with_causes(self, indexes: Iterable[int]) -> set[int]:
        found: set[int] = set()
        for start in indexes:
            index: int | None = start
            while index is not None and index not in found:
                found.add(index)
                index = self.cause(index)
        return found

    def with_effects(self, indexes: Iterable[int]) -> set[int]:
        found, open_ends = set(), list(indexes)
        while open_ends:
            if (index := open_ends.pop()) not in found:
                found.add(index)
                open_ends += self._effects.get(index, ())
        return found

    def leading_to(self, index: int) -> set[int]:
        """An event, all that came of the same order line before it, and what came of the event."""
        origin = min(self.with_causes([index]))
        if type(self.events[index]) is DieRolled:
            while type(self.events[index]) is DieRolled:
                index += 1
        return {n for n in self.with_effects([origin]) if n <= index} | self.with_effects([index])

    def dice_before(self, index: int) -> list[int]:
        """The rolls that decided an event: they come straight before it."""
        cause = self.cause(index)
        if cause is None or type(last := self.events[cause]) is not DieRolled:
            return []
        first = cause
        while getattr(self.events[first - 1], "stream", None) == last.stream and (
            type(self.events[first - 1]) is DieRolled
        ):
            first -= 1
        return list(range(first, cause + 1))

    def in_telling_order(self, chosen: set[int]) -> Iterator[tuple[int, int]]:
        """Each event with the one whose chapter it is told in: an order goes with its outcome."""
        told: set[int] = set()
        for index in sorted(chosen, key=lambda n: (isinstance(self.events[n], Input), n)):
            if type(self.events[index]) is not DieRolled:
                for earlier in (min(self.with_causes([index])), index):
                    if earlier in chosen and earlier not in told:
                        told.add(earlier)
                        yield earlier, index


def steps(
    causes: Causes,
    chosen: set[int],
    chapter_of: Callable[[Event], str],
    context_of: Callable[[Event], Iterable[str]],
    lines_of: Callable[[Event], list[str]],
) -> list[ToldEvent]:
    told: list[ToldEvent] = []
    for index, anchor in causes.in_telling_order(chosen):
        event, first_seq = causes.events[index], causes.play.first_seq
        if type(event) is DieRolled:
            continue
        rolls = [
            (n, die)
            for n in causes.dice_before(index)
            if type(die := causes.events[n]) is DieRolled
        ]
        told.append(
            ToldEvent(
                seq=first_seq + index,
                chapter=chapter_of(causes.events[anchor]) or (told[-1].chapter if told else ""),
                rule=getattr(event, "rule", ""),
                context=list(context_of(event)),
                lines=lines_of(event),
                dice=[Die(first_seq + n, die.number, die.source) for n, die in rolls],
                stream=rolls[0][1].stream if rolls else "",
            )
        )
    return told


def dice_sentence(step: ToldEvent, say: Wording) -> str:
    by_hand = any(die.source == "table" for die in step.dice)
    return say(
        "explain.dice",
        faces=[die.face for die in step.dice],
        first=step.dice[0].seq,
        last=step.dice[-1].seq if len(step.dice) > 1 else None,
        count=len(step.dice),
        source="table" if by_hand else "seed",
    )


def story(
    play: Play, title: str, summary: list[str], told: list[ToldEvent], say: Wording
) -> Report:
    width = len(str(play.first_seq + len(play.events)))
    margin = " " * (width + 10)
    chapters = []
    for chapter, own in groupby(told, lambda step: step.chapter):
        lines: list[str] = []
        for step in own:
            lead_in = [*step.context, *([dice_sentence(step, say)] if step.dice else [])]
            for n, text in enumerate([*lead_in, *step.lines]):
                lead = f"  {step.seq:>{width}}  {step.rule:<6}" if n == len(lead_in) else margin
                lines += layout.wrap(text, lead, margin)
        chapters.append(layout.section(chapter or say("explain.events"), lines))
    heading = layout.wrap(title)
    text = layout.page(
        [*heading, "=" * len(heading[0]), *summary],
        *chapters,
        layout.wrap(say("explain.key" if told else "explain.nothing")),
    )
    return Report(
        text, {"round": play.round, "title": title, "summary": summary, "steps": plain(told)}
    )
