"""A round explained, team by team and car by car: what the results and payments link to."""

from itertools import groupby

from events.names import name_key
from events.turbo2000.orders import Order
from events.turbo2000.race import EntryAccepted
from projections.core.editions import Edition
from projections.core.plays import Play
from projections.core.slugs import slug
from projections.core.story import ToldEvent
from projections.render.document import (
    Page,
    Prose,
    Section,
    Span,
    TableBlock,
    Text,
    joined,
    present,
    section,
    text,
)
from projections.turbo2000.pages.names import DOT, Names, car_anchor
from projections.turbo2000.reports.causes import CausesWithLots
from projections.turbo2000.reports.explanation import (
    events_by_team,
    overtakings_by_rival,
    tell_events,
    typed_lines,
)
from projections.turbo2000.round_paths import event_anchor
from projections.turbo2000.state import State


def explanation_page(edition: Edition[State], path: str, gazette_path: str) -> Page:
    """Makes the page that explains one edition of a round. `path` is where it will stand."""
    before, play, after = edition.load()
    say = edition.wording()
    is_in_force = edition.number == edition.editions
    names = Names(after, say, linked=is_in_force)
    team_events = events_by_team(play)
    teams = sorted((team for team in after.eternal if name_key(team) in team_events), key=name_key)
    explainer = _Explainer(before, play, names)
    sections = [explainer.team_section(team, team_events[name_key(team)]) for team in teams]
    team_links = [Span(team, f"{path}#{_team_anchor(team)}", names.colours[team]) for team in teams]
    round_name = names.round(play.round).text
    return Page(
        say("paper.why", round=round_name),
        text(Span(say("paper.gazette", round=round_name), gazette_path)),
        present(Prose(text(say("paper.why_intro")), "note"), *sections),
        joined(team_links, DOT),
    )


def _team_anchor(team: str) -> str:
    return f"team_{slug(team)}"


class _Explainer:
    """Explains a round's events in tables. An event is known by its index within the round."""

    def __init__(self, before: State, play: Play, names: Names) -> None:
        self._before = before
        self._play = play
        self._names = names
        self._say = names.say
        self._causes = CausesWithLots(play)
        self._entries = list(zip(play.indexes(EntryAccepted), play.all(EntryAccepted), strict=True))
        self._overtakings = overtakings_by_rival(play)

    def team_section(self, team: str, team_events: set[int]) -> Section | None:
        """Returns a team's part of the explanation: a table for each car, and one for the rest.

        `team_events` has the indexes of all events that concern the team.
        """
        off_track = set(team_events)
        anchored_seqs: set[int] = set()
        sections = []
        for index, entry in self._entries:
            if entry.team != team:
                continue
            # A car's events all go back to the order that entered it, which is the earliest cause.
            order_index = min(self._causes.with_causes([index]))
            car_events = self._causes.with_effects([order_index])
            off_track -= car_events
            car_events |= self._overtakings.get(entry.driver, set())
            title = self._say("paper.car_of", driver=entry.driver)
            car_table = self._table(car_events, team, anchored_seqs)
            sections.append(section(title, car_table, anchor=car_anchor(entry.driver)))
        off_track_table = self._table(off_track, team, anchored_seqs)
        sections.append(section(self._say("paper.off_track"), off_track_table))
        return section(self._names.team(team), *sections, anchor=_team_anchor(team))

    def _table(self, indexes: set[int], team: str, anchored_seqs: set[int]) -> TableBlock | None:
        """Returns a table with a row for each of these events, or None if it would be empty.

        An event can appear in two of a team's tables, but only its first row may have the anchor.
        So `anchored_seqs` has the events that already have one, and this adds the table's events to
        it.
        """
        steps = tell_events(self._causes, indexes, self._before, self._say, quote_orders=False)
        rows = []
        anchors = []
        for chapter, chapter_steps in groupby(steps, lambda step: step.chapter):
            # A chapter's title leads its first row.
            title = Span(f"{chapter}. ", style="strong") if chapter else None
            for step in chapter_steps:
                seq = Span(str(step.seq), style="faint")
                rows.append([text(seq), text(step.rule), text(title, self._words(step))])
                title = None
                anchors.append("" if step.seq in anchored_seqs else event_anchor(team, step.seq))
                anchored_seqs.add(step.seq)
        if not rows:
            return None
        return TableBlock("Rrl", self._names.header("event", "rule", "what"), rows, anchors)

    def _words(self, step: ToldEvent) -> Text:
        """Tells one event: its dice, its sentences and, for an order, what the team typed."""
        dice = [Span(str(die.face), style="die") for die in step.dice]
        sentences = " ".join([*step.context, *step.lines])
        spans = text(dice, f" {sentences}" if dice else sentences)
        event = self._play.events[step.seq - self._play.first_seq]
        if isinstance(event, Order):
            spans += [Span(line, style="typed") for line in typed_lines(event)]
        if any(die.source == "table" for die in step.dice):
            spans.append(Span(f" ({self._say('paper.by_hand')})", style="faint"))
        return spans
