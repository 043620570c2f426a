"""The files that a site has for each edition of a round: its gazette, and its explanation."""

from collections.abc import Iterator
from functools import partial

from events.turbo2000.race import EntryAccepted
from projections.core.changes.amendments import changes_path
from projections.core.editions import Edition, SiteContents
from projections.core.notices import notice_of
from projections.render.contents import contents_of
from projections.render.document import (
    Aside,
    Page,
    Prose,
    Section,
    SiteFile,
    Span,
    joined,
    spans_in,
    text,
    text_file,
)
from projections.turbo2000.pages.common_blocks import NEXT_RACE_ANCHOR
from projections.turbo2000.pages.explanations import explanation_page
from projections.turbo2000.pages.names import DOT, Names, round_path, watch_link
from projections.turbo2000.state import State


def is_superseded(edition: Edition[State]) -> bool:
    """Says whether a correction has replaced this edition of a round by a later one."""
    return edition.number < edition.editions


def edition_path(folder: str, edition: Edition[State]) -> str:
    return round_path(folder, edition.round, edition.number if is_superseded(edition) else None)


class EditionPages:
    """Puts the gazettes on the site, with links among them and to their explanations."""

    def __init__(self, contents: SiteContents[State], names: Names) -> None:
        self._contents = contents
        self._names = names
        self.in_force = [edition for edition in contents.editions if not is_superseded(edition)]
        self._labels = [edition.round for edition in self.in_force]

    def files(self) -> Iterator[SiteFile]:
        """Yields three files for each edition: the gazette's page, its text, and the explanation.

        Each file has a key, and is made again only when that key changes.
        """
        for edition in self._contents.editions:
            key = f"{edition.key} {edition.editions}"
            if edition is self.in_force[-1]:
                # The latest gazette also shows what has been announced after it.
                gazette_key = self._contents.seal
            else:
                # Any other gazette changes only with its links to the rounds before and after.
                gazette_key = f"{key} {self._neighbours(edition.round)}"
            gazette_path = edition_path("gazettes", edition)
            yield SiteFile(gazette_path, partial(self._gazette_page, edition), gazette_key)
            yield SiteFile(_text_path(edition), partial(_gazette_as_text, edition), key)
            yield SiteFile(edition_path("why", edition), partial(_explanation, edition), key)

    def _neighbours(self, label: str) -> tuple[str | None, str | None]:
        """Returns the rounds before and after this one, with None where there is no such round."""
        index = self._labels.index(label)
        earlier = self._labels[index - 1] if index > 0 else None
        later = self._labels[index + 1] if index + 1 < len(self._labels) else None
        return earlier, later

    def _gazette_page(self, edition: Edition[State]) -> Page:
        """Returns an edition's gazette with what a site adds: contents, notices and links."""
        page = edition.paper()
        if is_superseded(edition):
            _link_as_superseded(page, edition)
        if contents := contents_of(page, edition.wording()("paper.contents")):
            page.blocks.insert(0, contents)
        if edition is self.in_force[-1]:
            announcements = notice_of(self._contents.announced, self._names.say)
            if announcements:
                _add_announcements(page, announcements)
        page.dateline = joined([page.dateline, *self._gazette_links(edition)], DOT)
        if is_superseded(edition):
            page.blocks.insert(0, _superseded_notice("gazettes", edition))
        return page

    def _gazette_links(self, edition: Edition[State]) -> list[Span]:
        """Links to the rounds before and after, the explanation, the text and other editions."""
        say = edition.wording()
        links = replay_links(edition)
        earlier, later = self._neighbours(edition.round)
        if earlier:
            title = self._names.round(earlier).text
            links.append(Span(f"← {title}", round_path("gazettes", earlier)))
        if later:
            links.append(Span(f"{later} →", round_path("gazettes", later)))
        links.append(Span(say("paper.explained"), edition_path("why", edition)))
        links.append(Span(say("paper.as_text"), _text_path(edition)))
        if edition.editions > 1:
            links.append(_changes_link(edition))
        for number in range(1, edition.editions + 1):
            if number != edition.number:
                path = edition_path("gazettes", edition._replace(number=number))
                links.append(Span(say("paper.edition", edition=number), path))
        return links


def _changes_link(edition: Edition[State]) -> Span:
    return Span(edition.wording()("changes.link"), changes_path(edition.round), style="strong")


def replay_links(edition: Edition[State]) -> list[Span]:
    """Returns the link to an edition's replay, or no link if it is superseded or has no race."""
    _, play, _ = edition.load()
    if is_superseded(edition) or play.first(EntryAccepted) is None:
        return []
    return [watch_link(edition.round, edition.wording())]


def _text_path(edition: Edition[State]) -> str:
    return edition_path("gazettes", edition).replace(".html", ".txt")


def _gazette_as_text(edition: Edition[State]) -> bytes:
    return text_file(edition.gazette().text)


def _explanation(edition: Edition[State]) -> Page:
    """Makes the page that explains an edition, with a warning if that one is superseded."""
    page = explanation_page(
        edition, edition_path("why", edition), edition_path("gazettes", edition)
    )
    if edition.editions > 1:
        page.dateline = joined(filter(None, [_changes_link(edition), page.dateline]), DOT)
    page.kicker = joined([page.kicker, *replay_links(edition)], DOT)
    if is_superseded(edition):
        page.blocks.insert(0, _superseded_notice("why", edition))
    return page


def _superseded_notice(folder: str, edition: Edition[State]) -> Prose:
    """Says that an edition was corrected later, and links to the one in force."""
    say = edition.wording()
    link = Span(say("paper.current_edition"), round_path(folder, edition.round))
    return Prose(text(say("explain.superseded", edition=edition.number), " ", link), "notice")


def _link_as_superseded(page: Page, edition: Edition[State]) -> None:
    """Changes the links of a superseded gazette's page, which were made for the one in force.

    Links to the round's explanation get the address of this edition's explanation. Links to teams
    and drivers are removed, since the corrected history may have no page for them.
    """
    explanation_in_force = round_path("why", edition.round)
    for span in spans_in(page):
        if span.href.startswith(explanation_in_force):
            span.href = span.href.replace(explanation_in_force, edition_path("why", edition))
        elif span.href.startswith(("teams/", "drivers/")):
            span.href = ""


def _add_announcements(page: Page, announcements: Aside) -> None:
    """Puts announcements at the top of a gazette's page, and into its section on the next race.

    Both places name the next race or its deadline, which an announcement may have changed.
    """
    for block in page.blocks:
        if isinstance(block, Section) and block.anchor == NEXT_RACE_ANCHOR:
            block.blocks.insert(0, announcements)
    page.blocks.insert(0, announcements)
