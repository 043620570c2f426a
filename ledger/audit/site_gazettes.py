"""Holds a site's own gazettes to its log. Each must be the edition that its address names.

A file that a cache, a half-finished upload or the web host can explain is only a caution.
"""

from typing import Literal, NamedTuple

from events.errors import PitbookError
from ledger.audit.gazette_forms import gazette_on_page
from ledger.audit.kept_gazettes import compare_text
from ledger.audit.kept_text import Printed, visible
from ledger.core.history import History, PlayRef
from projections.core.archive import Archive
from projections.core.fold import S
from projections.render.page_words import passages_of


class SiteFinding(NamedTuple):
    sort: Literal["caution", "fault"]
    text: str


def site_gazettes(history: History[S], archive: Archive[S]) -> dict[str, PlayRef]:
    """Gives the play that each page and text file must show. The log alone says which there are."""
    editions = {label: ref.edition for label, ref in history.in_force.items()}
    return {
        path: history.ref(gazette.round, gazette.edition)
        for gazette in archive.on_site(editions)
        for path in (gazette.path, gazette.text_path)
    }


def findings_on(
    history: History[S], archive: Archive[S], path: str, due: PlayRef, words: str, signposts: str
) -> list[SiteFinding]:
    """A page comes as its words, and apart from them those that lead around the site."""
    say = archive.say
    is_page = path.endswith(".html")
    if is_page:
        passages = passages_of(history.paper(due, say.lang), additions=True)
        true = "\n".join(passage.text for passage in passages)
        words = gazette_on_page(history, words, signposts)
    else:
        true = history.gazette(due, say.lang).text
    # Nearly every file ends here, which is much quicker than what finds a difference.
    if words.replace("\xb7", " ").split() == true.replace("\xb7", " ").split():
        return []
    try:
        found = compare_text(history, archive, path, visible(words), is_page=is_page)
    except PitbookError:
        return [SiteFinding("caution", say("tools.audit.site.no_gazette", file=path))]
    if found.may_be_newer:
        return [SiteFinding("caution", say("tools.audit.site.newer", file=path))]
    if found.report.ok and not found.only_seal:
        if found.gazettes == [due]:
            return [SiteFinding("caution", text) for text in found.cautions]
        if all(_was_shown_at(history, archive, path, ref, due) for ref in found.gazettes):
            return [SiteFinding("caution", say("tools.audit.site.older", file=path))]
    expected, shown = Printed(true).first_difference(visible(words))
    title = archive.title(due.round)
    text = say("audit.against.other_text", file=path, round=title, expected=expected, found=shown)
    return [SiteFinding("fault", text)]


def _was_shown_at(
    history: History[S], archive: Archive[S], path: str, ref: PlayRef, due: PlayRef
) -> bool:
    """Whether an earlier state of the site had that play at this address."""
    page = archive.first_path(ref.round, history.state_after(ref))
    return ref.first_seq < due.first_seq and path in (page, page.replace(".html", ".txt"))
