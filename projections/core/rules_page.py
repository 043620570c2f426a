"""A site's rules: the campaign's own house rules, and then the game's text."""

import re
from collections.abc import Sequence

from msgspec.structs import asdict

from events.base import Term
from projections.core.sentences import as_toml
from projections.core.wording import Wording
from projections.render.document import (
    RULE_NUMBER,
    RULES_PATH,
    Block,
    Items,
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
    """Returns the numbers, like "T8", of the rules that have an anchor in these blocks."""
    anchors = (block.anchor for block in nested(blocks) if isinstance(block, Section))
    return frozenset(anchor for anchor in anchors if re.fullmatch(RULE_NUMBER, anchor))


def rules_page(name: str, rules: Term, note: str, blocks: Sequence[Block], say: Wording) -> Page:
    """Returns a site's page of rules: the house rules, followed by the game's text in `blocks`.

    `name` is shown above the title. A `note` about the text's language goes at the top.
    """
    links = []
    for block in blocks:
        if isinstance(block, Section) and block.title and block.anchor:
            links.append(Span(block.title[0].text, f"{RULES_PATH}#{block.anchor}"))
    notice = Prose(text(note), "notice") if note else None
    return Page(
        title=say("paper.rules.title"),
        kicker=text(name),
        blocks=present(notice, _house_rules_section(rules, say), *blocks),
        dateline=joined(links, "  ·  "),
    )


def _house_rules_section(rules: Term, say: Wording) -> Section | None:
    """Returns the section that lists the changed house rules, or says that none was changed."""
    changed_rules = _changed_rules(rules, say)
    introduction = say("paper.rules.changed" if changed_rules else "paper.rules.unchanged")
    title = say("paper.rules.house")
    return section(title, Prose(text(introduction)), changed_rules, anchor="house")


def _changed_rules(rules: Term, say: Wording) -> Items | None:
    """Lists the house rules that differ from their defaults. Returns None if none does."""
    defaults = asdict(type(rules)())
    entries = []
    for name, value in asdict(rules).items():
        if value != defaults[name]:
            meaning = say(f"rule.{name}")
            default = say("paper.rules.standard", name=name, value=as_toml(defaults[name]))
            in_force = Span(as_toml(value), style="strong")
            entries.append(text(f"{meaning}: ", in_force, Span(default, style="line")))
    return items(entries)
