"""The list of contents of a long page."""

from itertools import accumulate

from projections.render.document import Contents, Page, Section, Span
from projections.render.page_words import passages_of

# This is about five screens of a phone.
_LONG_PAGE_LETTERS = 3000


def contents_of(page: Page, title: str) -> Contents | None:
    """Gives each of a long page's main sections an anchor, and returns links to them.

    Returns None for a page that is short, or has fewer than two sections.
    """
    letters_so_far = accumulate(map(len, passages_of(page)))
    if all(letters < _LONG_PAGE_LETTERS for letters in letters_so_far):
        return None
    sections = [block for block in page.blocks if isinstance(block, Section) and block.title]
    links = []
    for number, section in enumerate(sections, 1):
        if not section.anchor:
            section.anchor = f"part-{number}"
        links.append(Span("".join(span.text for span in section.title), f"#{section.anchor}"))
    return Contents(title, links) if len(links) > 1 else None
