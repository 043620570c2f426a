"""The report of a match, up to one of its actions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

from events.codec import plain
from events.common import START, Amended
from projections.core.plays import Play
from projections.core.proof import proof_lines, proof_of
from projections.core.proof_blocks import proof_section
from projections.core.report import Report
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.render import layout
from projections.render.document import Block, Page, Prose, Span, present, section, table, text
from projections.render.plain import lines_of
from projections.tabletop.commentary import RoundStory, match_up_to, tell
from projections.tabletop.state import T, TableState
from projections.tabletop.view import View


@dataclass(frozen=True)
class Reporter(Generic[T]):
    """Makes a match's report from a game's scene and standings, and the story of its actions."""

    scene: Callable[[T, Wording], View]
    standings: Callable[[T, Wording], View]

    def gazette(self, play: Play, after: T, say: Wording) -> Report:
        """Returns the report as text and as data."""
        scene = self.scene(after, say)
        standings = self.standings(after, say)
        stories = _stories(play, say)
        proof = proof_of(play)
        heading = layout.wrap(f"{say('paper.game')}: {after.name}")
        story_lines = []
        for story in stories:
            story_lines += story.lines(with_typed=True)
        page = layout.page(
            [*heading, "=" * len(heading[0]), *layout.wrap(_dateline(play, after, say))],
            lines_of([*_correction_notices(play, say), *scene.blocks, *standings.blocks]),
            layout.section(say("view.story"), story_lines),
            proof_lines(proof, say),
        )
        data = {
            "campaign": after.name,
            "round": play.round,
            "edition": play.edition,
            "match": after.match or None,
            "state": scene.data,
            "standings": standings.data,
            "actions": [story.data() for story in stories],
            "proof": plain(proof),
        }
        return Report(page, data)

    def paper(self, play: Play, after: T, say: Wording) -> Page:
        """Returns the report as a page that can be set as HTML or PDF."""
        blocks = present(
            *_correction_notices(play, say),
            *self.scene(after, say).blocks,
            *self.standings(after, say).blocks,
            section(say("view.story"), _story_table(play, say)),
            proof_section(proof_of(play), say),
        )
        title = say("view.match", match=after.match) if after.match else after.name
        kicker = text(f"{say('paper.game')} · {after.name}")
        return Page(title, kicker, blocks, text(_dateline(play, after, say)))


def _stories(play: Play, say: Wording) -> list[RoundStory]:
    """Returns the story of each action of the match so far. Empty stories are left out."""
    stories = [tell(action.round, action.events, say) for action in match_up_to(play)]
    return [story for story in stories if story.sentences]


def _story_table(play: Play, say: Wording) -> Block | None:
    """Returns the story of the match as a table, with a row for each sentence.

    Only the first row of an action shows the action's number.
    """
    rows = []
    for action in match_up_to(play):
        story = tell(action.round, action.events, say)
        on_page = story
        if any("`" in sentence.words for sentence in story.sentences):
            on_page = tell(action.round, action.events, say, on_page=True)
        for index, (rule, words) in enumerate(on_page.sentences):
            number = story.round if index == 0 else ""
            # Earlier releases put the text report's words on the page too.
            in_text = story.sentences[index].words
            told = Span(words, formerly="" if in_text == words else in_text)
            rows.append((number, Span(rule, style="faint"), told))
    header = [say(f"view.column.{key}") for key in ("action", "rule", "outcome")]
    return table("rLl", header, rows)


def _dateline(play: Play, after: TableState, say: Wording) -> str:
    """Returns the line under the title, which names the match, the action and any later edition."""
    if play.round == START:
        return say("view.opening")
    edition = say("gazette.edition", edition=play.edition) if play.edition > 1 else ""
    match = say("view.match", match=after.match) if after.match else ""
    return say("view.dateline", match=match, round=play.round, edition=edition)


def _correction_notices(play: Play, say: Wording) -> list[Block]:
    return [Prose(text(in_words(amendment, say)), "notice") for amendment in play.all(Amended)]
