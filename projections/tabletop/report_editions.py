"""What a site adds to a report that was corrected: its earlier editions, a notice, and links."""

from collections.abc import Sequence

from projections.core.changes.amendments import changes_path
from projections.core.editions import Edition
from projections.core.wording import Wording
from projections.render.document import Aside, Page, Span, joined, text
from projections.tabletop.archive import match_path, superseded_path
from projections.tabletop.state import T

_DOT = "  ·  "
# The audit suspects a page with very many words in links. The page of changes has all editions.
_MOST_EDITION_LINKS = 10


def report_path(match: str, edition: Edition[T], suffix: str = "html") -> str:
    """Returns where the site has this edition of a match's report."""
    if edition.number < edition.editions:
        return superseded_path(match, edition.number, suffix)
    return match_path(match, suffix)


def correction_in_words(corrected_matches: Sequence[str], say: Wording) -> str:
    """Says which matches an amendment has corrected."""
    titles = [say("view.match", match=match) for match in corrected_matches]
    return say("changes.matches_corrected", matches=titles, count=len(titles))


def mark_as_corrected(
    page: Page, match: str, edition: Edition[T], causes: Sequence[str], say: Wording
) -> None:
    """Adds a notice and links to the page of a report whose match an amendment has reached.

    `causes` are the matches that the latest such amendment has corrected. The report's own words
    must stay as they are, so all of this goes where the audit does not look for them.
    """
    links = [Span(say("changes.link"), changes_path(match), style="strong")]
    if edition.number < edition.editions:
        words = say("changes.superseded", edition=edition.number)
        current = Span(say("changes.current_edition"), match_path(match))
        notice = text(words, " ", current)
        links.append(Span(say("changes.as_text"), report_path(match, edition, "txt")))
    else:
        notice = text(_why_changed(match, causes, say))
    other_numbers = [
        number for number in range(1, edition.editions + 1) if number != edition.number
    ]
    for number in other_numbers[-_MOST_EDITION_LINKS:]:
        path = report_path(match, edition._replace(number=number))
        links.append(Span(say("changes.edition", edition=number), path))
    page.dateline = joined([page.dateline, *links], _DOT)
    page.blocks.insert(0, Aside([text(notice, " ", Span(say("changes.see"), changes_path(match)))]))


def _why_changed(match: str, causes: Sequence[str], say: Wording) -> str:
    if match in causes:
        return correction_in_words([match], say)
    return f"{correction_in_words(causes[:1], say)} {say('changes.so_worked_out_again')}"
