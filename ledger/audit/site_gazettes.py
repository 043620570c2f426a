"""Compares a site's gazettes with its log. Each must be the edition that its address names.

A file that a cache, a half-finished upload or the web host can explain is only a caution.
"""

from typing import Generic, Literal, NamedTuple

from events.errors import PitbookError
from ledger.audit.examination import Examination
from ledger.audit.gazette_forms import without_site_additions
from ledger.audit.kept_text import GazetteText, as_seen
from ledger.core.history import History
from ledger.core.play_ref import PlayRef
from projections.core.archive import Archive
from projections.core.fold import S
from projections.render.page_words import texts_of


class SiteFinding(NamedTuple):
    sort: Literal["caution", "fault"]
    text: str


class SiteGazettes(Generic[S]):
    """The gazettes that a site must have. The log alone says which they are."""

    def __init__(self, history: History[S], archive: Archive[S]) -> None:
        self._history = history
        self._archive = archive
        self._say = archive.say
        # By the path of each page and text file, the play whose gazette it must show.
        self.refs: dict[str, PlayRef] = {}
        editions = {label: ref.edition for label, ref in history.in_force.items()}
        for gazette in archive.on_site(editions):
            for path in (gazette.path, gazette.text_path):
                self.refs[path] = history.ref(gazette.round, gazette.edition)

    def findings_on(self, path: str, words: str, signposts: str) -> list[SiteFinding]:
        """Compares one file with its gazette. `signposts` are a page's menu and footer."""
        ref = self.refs[path]
        if _is_page(path):
            true_texts = texts_of(self._history.paper(ref, self._say.lang))
            words = without_site_additions(self._history, words, signposts)
        else:
            true_texts = iter([self._history.gazette(ref, self._say.lang).text])
        todays_text = next(true_texts)
        # Nearly every file has just the true words, and this test is much quicker than the full
        # one.
        if _words_in(words) == _words_in(todays_text):
            return []
        forms = [GazetteText(true_text) for true_text in (todays_text, *true_texts)]
        return self._findings_on_other_text(path, as_seen(words), forms)

    def _findings_on_other_text(
        self, path: str, text: str, forms: list[GazetteText]
    ) -> list[SiteFinding]:
        """Judges a site's file whose text is not that of its gazette, which has these `forms`.

        If there is an honest reason, such as an older or newer upload, it gives at most cautions.
        Otherwise it gives a fault.
        """
        say = self._say
        examination = Examination(self._history, self._archive, path)
        try:
            examination.examine_text(text, "page" if _is_page(path) else "text")
        except PitbookError:
            return [SiteFinding("caution", say("tools.audit.site.no_gazette", file=path))]
        comparison = examination.comparison()
        cautions = [SiteFinding("caution", caution) for caution in comparison.cautions]
        if comparison.may_be_newer:
            return [SiteFinding("caution", say("tools.audit.site.newer", file=path))]
        if comparison.report.ok:
            if comparison.only_seal:
                # A web host may change signs and mail addresses, but it drops and adds no line.
                if cautions and any(form.is_whole_in(text) for form in forms):
                    return cautions
            elif comparison.gazettes == [self.refs[path]]:
                return cautions
            elif all(self._was_once_at(path, ref) for ref in comparison.gazettes):
                return [SiteFinding("caution", say("tools.audit.site.older", file=path))]
        title = self._archive.title(self.refs[path].round)
        nearest = max(forms, key=lambda form: form.count_lines_in(text))
        difference = nearest.first_difference(text)._asdict()
        fault = say("audit.against.other_text", file=path, round=title, **difference)
        return [SiteFinding("fault", fault)]

    def _was_once_at(self, path: str, ref: PlayRef) -> bool:
        """Tells whether an earlier state of the site had that play's gazette at this path."""
        after = self._history.state_after(ref)
        page_paths = self._archive.former_paths(ref.round, ref.edition, after)
        is_earlier = ref.first_seq < self.refs[path].first_seq
        return is_earlier and path.replace(".txt", ".html") in page_paths


def _is_page(path: str) -> bool:
    return path.endswith(".html")


def _words_in(text: str) -> list[str]:
    """Returns the text's words, without the dots that a site puts between links."""
    return text.replace("\xb7", " ").split()
