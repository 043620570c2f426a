"""What has been announced since the latest gazette, as a site shows it."""

from collections.abc import Sequence

from events.common import Announcement
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.render.document import Aside, Span, text


def notice_of(announced: Sequence[Announcement], say: Wording) -> Aside | None:
    """Returns a notice with a paragraph for each announcement, or None if there is none."""
    if not announced:
        return None
    heading = text(Span(say("paper.announced"), style="strong"))
    return Aside([heading, *(text(in_words(event, say)) for event in announced)])
