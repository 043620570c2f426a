"""Which rounds an amendment has corrected, and where a site tells of that."""

from collections.abc import Sequence

from events.common import Amended
from projections.core.changes.marks import mark_styles
from projections.core.wording import Wording
from projections.render.document import Block, Contents, Section, Span


def changes_path(name: str) -> str:
    """Returns where a site shows what was corrected in a round or a match."""
    return f"changes/{name.replace('/', '-')}.html"


def corrected_rounds(note: Amended) -> tuple[str, ...]:
    """Returns the rounds whose inputs were corrected, as far as this note names them."""
    return (note.first_round, *note.also_corrected)


def page_blocks(amendments: Sequence[Section], say: Wording) -> list[Block]:
    """Returns a page's blocks, given a section for each amendment. Several get a list of links."""
    blocks: list[Block] = [*amendments, mark_styles()]
    if len(amendments) > 1:
        links = [Span(section.title[0].text, f"#{section.anchor}") for section in amendments]
        blocks.insert(0, Contents(say("paper.contents"), links))
    return blocks
