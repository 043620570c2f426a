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
from projections.tabletop.commentary import Told, match_up_to, told, told_lines
from projections.tabletop.state import T, TableState
from projections.tabletop.view import View


@dataclass(frozen=True)
class Reporter(Generic[T]):
    scene: Callable[[T, Wording], View]
    standings: Callable[[T, Wording], View]

    def gazette(self, play: Play, after: T, say: Wording) -> Report:
        scene, standings = self.scene(after, say), self.standings(after, say)
        stories, proof = _stories(play, say), proof_of(play)
        heading = layout.wrap(f"{say('paper.game')}: {after.name}")
        page = layout.page(
            [*heading, "=" * len(heading[0]), *layout.wrap(_dateline(play, after, say))],
            lines_of([*_correction(play, say), *scene.blocks, *standings.blocks]),
            layout.section(
                say("view.story"), [line for s in stories for line in told_lines(s, echo=True)]
            ),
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
        rows = (
            (story.round * (n == 0), Span(rule, style="faint"), words)
            for story in _stories(play, say)
            for n, (rule, words) in enumerate(story.lines)
        )
        header = [say(f"view.column.{key}") for key in ("action", "rule", "outcome")]
        blocks = present(
            *_correction(play, say),
            *self.scene(after, say).blocks,
            *self.standings(after, say).blocks,
            section(say("view.story"), table("rLl", header, rows)),
            proof_section(proof_of(play), say),
        )
        title = say("view.match", match=after.match) if after.match else after.name
        kicker = text(f"{say('paper.game')} · {after.name}")
        return Page(title, kicker, blocks, text(_dateline(play, after, say)))


def _stories(play: Play, say: Wording) -> list[Told]:
    stories = (told(own.round, own.events, say) for own in match_up_to(play))
    return [story for story in stories if story.lines]


def _dateline(play: Play, after: TableState, say: Wording) -> str:
    if play.round == START:
        return say("view.opening")
    edition = play.edition > 1 and say("gazette.edition", edition=play.edition)
    match = after.match and say("view.match", match=after.match)
    return say("view.dateline", match=match, round=play.round, edition=edition)


def _correction(play: Play, say: Wording) -> list[Block]:
    return [Prose(text(in_words(note, say)), "notice") for note in play.all(Amended)]
