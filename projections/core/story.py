"""Explains a round: it picks events along their recorded causes, and tells them in order."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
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

_RULE_WIDTH = 6


class Question(NamedTuple):
    """What is to be explained: one event, or all about somebody, or else the whole round."""

    # The name as it was typed, and the game's word for what it names, like "team".
    name: str | None
    role: str
    # The `seq` of the event.
    event: int | None
    # Whether a correction has replaced the play that is asked about.
    superseded: bool = False
    # Whether the question is about a whole match. The play is then that match's last round.
    whole_match: bool = False


@dataclass
class Summary:
    """What an explanation begins with: as `lines` of text, and as `sentences` and `figures`."""

    lines: list[str] = field(default_factory=list)
    sentences: list[str] = field(default_factory=list)
    # A label and an amount for each row of a table.
    figures: list[tuple[str, str]] = field(default_factory=list)

    def add_paragraph(self, sentence: str) -> None:
        self.sentences.append(sentence)
        self.lines += layout.wrap(sentence)

    def add_sentences(self, sentences: list[str]) -> None:
        self.sentences += sentences
        self.lines += layout.sentences(sentences, "")

    def add_figures(self, rows: list[tuple[str, str]]) -> None:
        self.figures += rows
        self.lines += layout.table(rows, "<>")


class Die(Struct):
    seq: int
    face: int
    source: str


class ToldEvent(Struct):
    """One step of an explanation. Its `context` and `dice` are told before its own `lines`."""

    seq: int
    chapter: str
    rule: str
    context: list[str]
    lines: list[str]
    dice: list[Die]
    stream: str


class Causes:
    """Follows the links between a round's events and their causes.

    Every number that it takes or returns is the index of an event within the round.
    """

    def __init__(self, play: Play) -> None:
        self.play = play
        self.events = play.events
        self._effects: dict[int, list[int]] = {}
        for index in range(len(self.events)):
            cause = self.cause(index)
            if cause is not None:
                self._effects.setdefault(cause, []).append(index)

    def cause(self, index: int) -> int | None:
        """Returns the index of an event's cause, or None if no earlier event is its cause."""
        cause: int | None = getattr(self.events[index], "cause", None)
        return None if cause is None or cause >= index else cause

    def where(self, test: Callable[[Event], object]) -> set[int]:
        """Returns the indexes of the events that pass the test."""
        return {index for index, event in enumerate(self.events) if test(event)}

    def with_causes(self, indexes: Iterable[int]) -> set[int]:
        """Returns these events, their causes, the causes of those, and so on."""
        reached: set[int] = set()
        for start in indexes:
            index: int | None = start
            while index is not None and index not in reached:
                reached.add(index)
                index = self.cause(index)
        return reached

    def with_effects(self, indexes: Iterable[int]) -> set[int]:
        """Returns these events, their effects, the effects of those, and so on."""
        reached = set()
        to_visit = list(indexes)
        while to_visit:
            index = to_visit.pop()
            if index not in reached:
                reached.add(index)
                to_visit += self._effects.get(index, ())
        return reached

    def leading_to(self, index: int) -> set[int]:
        """Returns the indexes of the events that explain the one at `index`.

        These are the event itself, its effects, and all earlier events whose chain of causes begins
        where its own does, usually at an order line. If it is a die roll, the event that the roll
        decided is explained instead.
        """
        origin = self._origin(index)
        # What dice decided is the first event after them.
        while self._is_die(index):
            index += 1
        earlier_events = {effect for effect in self.with_effects([origin]) if effect <= index}
        return earlier_events | self.with_effects([index])

    def dice_before(self, index: int) -> list[tuple[int, DieRolled]]:
        """Returns the dice that decided an event, each with its index.

        The log names only the last die as the event's cause. The others are the dice of the same
        stream that come straight before that one.
        """
        cause = self.cause(index)
        if cause is None:
            return []
        last_die = self.events[cause]
        if type(last_die) is not DieRolled:
            return []
        dice = [(cause, last_die)]
        for earlier in reversed(range(cause)):
            event = self.events[earlier]
            if type(event) is not DieRolled or event.stream != last_die.stream:
                break
            dice.insert(0, (earlier, event))
        return dice

    def in_telling_order(self, chosen: set[int]) -> Iterator[tuple[int, int]]:
        """Yields the chosen events in the order in which an explanation tells them.

        Each is a pair of indexes: the event to tell, and the event that decides its chapter. The
        two differ for an order, which is told straight before its first outcome, in that outcome's
        chapter. Inputs that have no chosen outcome come last.
        """
        inputs = {index for index in chosen if isinstance(self.events[index], Input)}
        untold = set(chosen)
        for index in sorted(chosen - inputs) + sorted(inputs):
            if self._is_die(index):
                continue
            for next_to_tell in (self._origin(index), index):
                if next_to_tell in untold:
                    untold.remove(next_to_tell)
                    yield next_to_tell, index

    def _origin(self, index: int) -> int:
        """Returns the index of the event that begins this event's chain of causes."""
        # A cause always comes before its effect.
        return min(self.with_causes([index]))

    def _is_die(self, index: int) -> bool:
        return type(self.events[index]) is DieRolled


def steps(
    causes: Causes,
    chosen: set[int],
    chapter_of: Callable[[Event], str],
    context_of: Callable[[Event], Iterable[str]],
    lines_of: Callable[[Event], list[str]],
) -> list[ToldEvent]:
    """Turns the chosen events into the steps of an explanation.

    The game gives three functions for an event: the title of its chapter, the sentences that go
    before it, and its own sentences. An event whose title is "" stays in the chapter of the step
    before it. A die gets no step of its own, but is part of the step that it decided.
    """
    first_seq = causes.play.first_seq
    told: list[ToldEvent] = []
    for index, chapter_index in causes.in_telling_order(chosen):
        event = causes.events[index]
        if type(event) is DieRolled:
            continue
        chapter = chapter_of(causes.events[chapter_index])
        if not chapter and told:
            chapter = told[-1].chapter
        dice = []
        stream = ""
        for die_index, die in causes.dice_before(index):
            dice.append(Die(first_seq + die_index, die.number, die.source))
            stream = die.stream
        step = ToldEvent(
            seq=first_seq + index,
            chapter=chapter,
            rule=getattr(event, "rule", ""),
            context=list(context_of(event)),
            lines=lines_of(event),
            dice=dice,
            stream=stream,
        )
        told.append(step)
    return told


def dice_sentence(step: ToldEvent, say: Wording) -> str:
    """Says what a step's dice showed, which events they are, and how they were rolled."""
    by_hand = any(die.source == "table" for die in step.dice)
    return say(
        "explain.dice",
        faces=[die.face for die in step.dice],
        first=step.dice[0].seq,
        last=step.dice[-1].seq if len(step.dice) > 1 else None,
        count=len(step.dice),
        source="table" if by_hand else "seed",
    )


def story(play: Play, title: str, summary: Summary, told: list[ToldEvent], say: Wording) -> Report:
    """Returns the whole explanation: the title, the summary, and the steps in their chapters."""
    seq_width = len(str(play.first_seq + len(play.events)))
    chapters = []
    for chapter, chapter_steps in groupby(told, lambda step: step.chapter):
        lines = []
        for step in chapter_steps:
            lines += _step_lines(step, seq_width, say)
        chapters.append(layout.section(chapter if chapter else say("explain.events"), lines))
    heading = layout.wrap(title)
    text = layout.page(
        [*heading, "=" * len(heading[0]), *summary.lines],
        *chapters,
        layout.wrap(say("explain.key" if told else "explain.nothing")),
    )
    data = {
        "round": play.round,
        "title": title,
        "summary": summary.lines,
        "steps": plain(told),
        "sentences": summary.sentences,
        "figures": [{"label": label, "amount": amount} for label, amount in summary.figures],
    }
    return Report(text, data)


def _step_lines(step: ToldEvent, seq_width: int, say: Wording) -> list[str]:
    """Lays out one step of an explanation: its context, its dice, and its own sentences.

    The step's `seq` and rule are in the left margin, beside the first of its own sentences.
    """
    label = f"  {step.seq:>{seq_width}}  {step.rule:<{_RULE_WIDTH}}"
    margin = f"  {'':>{seq_width}}  {'':<{_RULE_WIDTH}}"
    lines = []
    for sentence in step.context:
        lines += layout.wrap(sentence, margin)
    if step.dice:
        lines += layout.wrap(dice_sentence(step, say), margin)
    for number, sentence in enumerate(step.lines):
        lines += layout.wrap(sentence, label if number == 0 else margin, margin)
    return lines
