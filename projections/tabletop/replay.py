"""Makes the replay of a match, with a step for each thing that the match's report tells.

What is on the stage is up to the game's `Staging`.
"""

from collections.abc import Collection, Sequence
from typing import Generic, Literal

from events.base import Event, Outcome
from events.tabletop import MatchOpened
from projections.core.fold import Fold
from projections.core.plays import Play
from projections.replay.model import Frame, Replay, Roll, Section, Step, change_between
from projections.tabletop.commentary import is_told, sentence_for
from projections.tabletop.explanation import figure_lines
from projections.tabletop.staging import Staging
from projections.tabletop.state import T


class ReplayMaker(Generic[T]):
    """Makes one replay. A step links to its rule only if that is among the `explained_rules`."""

    def __init__(self, staging: Staging[T], fold: Fold[T], explained_rules: Collection[str]):
        self._staging = staging
        self._fold = fold
        self._explained_rules = explained_rules
        self._say = staging.say
        self._actors = staging.actors()
        self._actor_indexes = {actor.name: index for index, actor in enumerate(self._actors)}
        self._sections = [Section(self._say("replay.match.opening"), 0)]
        self._steps: list[Step] = []
        self._has_opened = False
        # What is on stage. It is None until the first frame is made.
        self._frame: Frame | None = None
        # The event of the latest step, for as long as that step has no frame.
        self._event_to_show: Event | None = None
        self._has_state_changed = False

    def replay(self, state: T, plays: Sequence[Play]) -> Replay:
        """Returns the replay of a match's plays. It folds them into `state`, the one before."""
        for play in plays:
            self._add_play(state, play.events)
        self._finish_step(state)
        phrases = _take_out_phrases(self._steps)
        return Replay(self._sections, self._actors, self._steps, self._staging.scenery, phrases)

    def reveal(self, state: T, play: Play) -> Replay:
        """Returns the replay of one play of a running match, for those who have not yet seen it.

        It has a single section, and does not hurry over a step that has more than a sentence.
        """
        self._has_opened = True
        replay = self.replay(state, [play])
        replay.sections = [Section(replay.sections[-1].title, 0)]
        for step in replay.steps:
            if step.rolls and step.pace == "quick":
                step.pace = ""
        return replay

    def _add_play(self, state: T, events: Sequence[Event]) -> None:
        """Adds the steps of one action. The last is left open for the bookkeeping that follows."""
        told_indexes = [index for index, event in enumerate(events) if is_told(event)]
        told_indexes = self._staging.without_spoilers(events, told_indexes)
        if told_indexes:
            self._finish_step(state)
        self._staging.begin_action(events)
        is_told_at = set(told_indexes)
        for index, event in enumerate(events):
            if index in is_told_at:
                self._begin_step(state, event, events[:index])
            if recorder := self._fold.recorders.get(type(event)):
                recorder(state, event)
                self._has_state_changed = True
            if index in is_told_at and index != told_indexes[-1]:
                self._finish_step(state)

    def _begin_step(self, state: T, event: Event, earlier: Sequence[Event]) -> None:
        """Adds an event's step, with all that is known from the state before the event."""
        if title := self._staging.section_title(state, event):
            self._begin_section(title)
        if isinstance(event, Outcome):
            self._add_steps_before(state, event)
        step = Step(
            sentence_for(event, self._say, earlier, on_page=True),
            rule=self._rule_of(event),
            actors=self._indexes_of(self._staging.concerned(state, event)),
            rolls=self._rolls_with_figures(state, event, earlier),
            pace=self._pace_of(event),
        )
        self._steps.append(step)
        if isinstance(event, MatchOpened):
            self._has_opened = True
        # Until the match is opened, the state still has the match before it.
        if self._has_opened:
            self._event_to_show = event

    def _add_steps_before(self, state: T, event: Outcome) -> None:
        for extra in self._staging.steps_before(state, event):
            actors = self._indexes_of(extra.names)
            self._steps.append(Step(extra.words, rule=self._rule_of(event), actors=actors))
            self._show(extra.frame)

    def _finish_step(self, state: T) -> None:
        if self._event_to_show is None:
            return
        if self._has_state_changed or self._staging.shows_events:
            self._show(self._staging.frame(state, self._event_to_show))
        self._event_to_show = None
        self._has_state_changed = False

    def _show(self, frame: Frame) -> None:
        """Puts a frame on stage in the latest step. The first frame is there from step 0 on."""
        if self._frame is None:
            self._steps[0].change = change_between({}, frame)
        else:
            self._steps[-1].change = change_between(self._frame, frame)
        self._frame = frame

    def _begin_section(self, title: str) -> None:
        """Begins a section with the next step. It replaces a section that would have no steps."""
        first_step = len(self._steps)
        if self._sections[-1].first_step == first_step:
            self._sections.pop()
        self._sections.append(Section(title, first_step))

    def _rule_of(self, event: Event) -> str:
        rule: str = getattr(event, "rule", "")
        return rule if rule in self._explained_rules else ""

    def _indexes_of(self, names: Sequence[str]) -> list[int]:
        indexes = self._actor_indexes
        return [indexes[name] for name in dict.fromkeys(names) if name in indexes]

    def _rolls_with_figures(self, state: T, event: Event, earlier: Sequence[Event]) -> list[Roll]:
        """Returns an event's dice, followed by the figures that decided it, as `explain` has them.

        The site has no page with an action's reasons, so the step itself must give them.
        """
        rolls = self._staging.rolls(event, earlier)
        for line in figure_lines(event, state, earlier, self._say):
            # Nobody types on a page, so no word is marked as one to type.
            figures = line.replace("`", "")
            if rolls:
                rolls[-1].needed = f"{rolls[-1].needed} {figures}".strip()
            else:
                rolls.append(Roll([], figures))
        return rolls

    def _pace_of(self, event: Event) -> Literal["", "quick", "slow"]:
        if self._staging.is_dramatic(event):
            return "slow"
        return "quick" if self._staging.is_routine(event) else ""


def _take_out_phrases(steps: Sequence[Step]) -> list[str]:
    """Returns the words of all rolls, each once, and leaves their indexes in the rolls.

    The same figures come again and again, and would make a replay larger than its report.
    """
    indexes: dict[str, int] = {}
    for step in steps:
        for roll in step.rolls:
            if roll.needed and isinstance(roll.needed, str):
                roll.needed = indexes.setdefault(roll.needed, len(indexes))
    return list(indexes)
