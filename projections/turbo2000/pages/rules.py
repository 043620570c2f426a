"""The rulebook as a page."""

from projections.core.wording import Wording
from projections.render.document import Block, Section, text
from projections.render.markdown import numbered_rule, rule_blocks
from projections.turbo2000.rulebook import Chapter, chapters


def rulebook_blocks(say: Wording) -> list[Block]:
    """Returns the rulebook's introduction and its chapters, each as a section."""
    intro = Section(text(say("rulebook.title")), rule_blocks(say("rulebook.intro")))
    return [intro, *(_chapter_section(chapter) for chapter in chapters(say))]


def _chapter_section(chapter: Chapter) -> Section:
    rules = (numbered_rule(rule.number, rule.text) for rule in chapter.rules)
    return Section(text(chapter.title), [*rule_blocks(chapter.intro), *rules], chapter.anchor)
