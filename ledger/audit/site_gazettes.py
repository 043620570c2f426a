"""Holds a site's own gazettes to its log. Each must be the edition that its address names."""

from events.errors import PitbookError
from ledger.audit.kept_gazettes import gazette_on_page
from ledger.audit.kept_text import Printed, visible
from ledger.core.history import History
from projections.core.fold import S
from projections.core.wording import Wording
from projections.render.page_words import passages_of


def fault_in(
    history: History[S],
    path: str,
    label: str,
    edition: int,
    words: str,
    signposts: str,
    say: Wording,
) -> str:
    """Empty if there is none. A page comes as its words, and those that lead around the site."""
    try:
        ref = history.ref(label, edition)
    except PitbookError:
        return say("tools.audit.not_in_log", file=path, round=label, edition=edition)
    if path.endswith(".html"):
        passages = passages_of(history.paper(ref, say.lang), additions=True)
        true = "\n".join(passage.text for passage in passages)
        words = gazette_on_page(history, words, signposts)
    else:
        true = history.gazette(ref, say.lang).text
    # Nearly every file ends here, which is much quicker than what finds a difference.
    if words.replace("\xb7", " ").split() == true.replace("\xb7", " ").split():
        return ""
    printed, shown = Printed(true), visible(words)
    start = printed.start_in(shown)
    if start is not None and not shown[:start].strip():
        return ""
    expected, found = (
        ("", shown[:start].strip()[:200]) if start else printed.first_difference(shown)
    )
    return say("audit.against.other_text", file=path, round=label, expected=expected, found=found)
