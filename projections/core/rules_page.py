"""A site's rules: the campaign's own house rules, and then the game's text."""

import re
from collections.abc import Sequence

from msgspec.structs import asdict

from events.base import Term
from projections.core.sentences import setting
from projections.core.wording import Wording
from projections.render.document import (
    RULE_NUMBER,
    RULES_PATH,
    Block,
    Page,
    Prose,
    Section,
    Span,
    items,
    joined,
    nested,
    present,
    section,
    text,
)


def rule_numbers(blocks: Sequence[Block]) -> frozenset[str]:
    anchors = (block.anchor for block in nested(blocks) if isinstance(block, Section))
    return frozenset(anchor for anchor in anchors if re.fullmatch(RULE_NUMBER, anchor))


def rules_page(name: str, rules: Term, note: str, blocks: Sequence[Block], say: Wording) -> Page:
    """`note` is about the text's language."""
    contents = (
        Span(block.title[0].text, f"{RULES_PATH}#{block.anchor}")
        for block in blocks
        if isinstance(block, Section) and block.title and block.anchor
    )
    return Page(
        say("paper.rules.title"),
        text(name),
        present(Prose(text(note), "notice") if note else None, _house_rules(rules, say), *blocks),
        joined(contents, "  ·  "),
    )


def _house_rules(rules: Term, say: Wording) -> Section | None:
    standard = asdict(type(rules)())
    changed = items(
        text(
            f"{say(f'rule.{name}')}: ",
            Span(setting(value), style="strong"),
            Span(
                say("paper.rules.standard", name=name, value=setting(standard[name])), style="line"
            ),
        )
        for name, value in asdict(rules).items()
        if value != standard[name]
    )
    words = say("paper.rules.changed" if changed else "paper.rules.unchanged")
    return section(say("paper.rules.house"), Prose(text(words)), changed, anchor="house")
