"""The list of contents of a long page."""

from projections.render.document import Contents, Page, Section, Span
from projections.render.page_words import passages_of

# About five screens of a phone.
_LONG_PAGE_LETTERS = 3000


def contents_of(page: Page, title: str) -> Contents | None:
    """Gives each of a long page's main sections an anchor, and lists them."""
    if sum(len(passage.text) for passage in passages_of(page)) < _LONG_PAGE_LETTERS:
        return None
    sections = [block for block in page.blocks if isinstance(block, Section) and block.title]
    links = []
    for number, section in enumerate(sections, 1):
        section.anchor = section.anchor or f"part-{number}"
        links.append(Span("".join(span.text for span in section.title), f"#{section.anchor}"))
    return Contents(title, links) if len(links) > 1 else None
