"""The site's page for each round that was played again: what each amendment changed in it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from events.common import Amended, TableDiceGiven
from projections.core.changes.amendments import changes_path, corrected_rounds, page_blocks
from projections.core.changes.marks import Sides
from projections.core.editions import EditionPair, LoggedAmendment, SiteContents
from projections.render.document import (
    Block,
    Page,
    Prose,
    Section,
    SiteFile,
    Span,
    joined,
    present,
    section,
    text,
)
from projections.turbo2000.pages.changes.comparison import PlayedRound, RoundComparison
from projections.turbo2000.pages.changes.gains import gains
from projections.turbo2000.pages.edition_pages import edition_path, replay_links
from projections.turbo2000.pages.names import DOT, Names, round_path
from projections.turbo2000.reports.difference import Difference
from projections.turbo2000.state import State


class ChangesPages:
    """Makes a page of changes for each round that has more than one edition."""

    def __init__(self, contents: SiteContents[State], names: Names) -> None:
        self._campaign_name = contents.now.name
        self._names = names
        self._say = names.say
        # By round, each amendment that played it again, with the two editions. The latest is first.
        self._amendments: defaultdict[str, list[tuple[LoggedAmendment[State], EditionPair[State]]]]
        self._amendments = defaultdict(list)
        for amendment in reversed(contents.amendments):
            for pair in amendment.pairs:
                self._amendments[pair.new.round].append((amendment, pair))

    def files(self) -> Iterator[SiteFile]:
        """Yields the pages. Each changes with its round's editions, and with the teams' links."""
        teams = list(self._names.colours)
        for label, amendments in self._amendments.items():
            _, latest_pair = amendments[0]
            key = f"{latest_pair.new.key} {teams}"
            yield SiteFile(changes_path(label), partial(self._page, label), key)

    def _page(self, label: str) -> Page:
        say = self._say
        sections = [self._section(amendment, pair) for amendment, pair in self._amendments[label]]
        _, latest_pair = self._amendments[label][0]
        links = [
            Span(say("paper.gazette", round=label), round_path("gazettes", label)),
            Span(say("paper.explained"), round_path("why", label)),
            *replay_links(latest_pair.new),
        ]
        return Page(
            say("changes.title", name=label),
            text(f"Turbo 2000 · {self._campaign_name}"),
            page_blocks(sections, say),
            joined(links, DOT),
        )

    def _section(self, amendment: LoggedAmendment[State], pair: EditionPair[State]) -> Section:
        """Shows what one amendment changed in one round."""
        say = self._say
        sides = Sides(*(say("changes.edition", edition=edition.number) for edition in pair))
        old = PlayedRound(*pair.old.load())
        new = PlayedRound(*pair.new.load())
        comparison = RoundComparison(old, new, sides, self._names)
        [note] = new.play.all(Amended)
        is_corrected = new.play.round in corrected_rounds(note)
        blocks = present(
            self._notice(note, old, new),
            self._buttons(amendment, pair, note),
            comparison.input_section(),
            comparison.gains_section(),
            self._gains_in_all(amendment) if is_corrected else None,
            comparison.tables(),
        )
        title = say("changes.heading", old=pair.old.number, new=pair.new.number)
        return Section(text(title), blocks, amendment.anchor)

    def _notice(self, note: Amended, old: PlayedRound, new: PlayedRound) -> Prose:
        """Says why the round was played again."""
        say = self._say
        if new.play.round not in corrected_rounds(note):
            sentences = [say("changes.only_replayed")]
        elif old.play.all(TableDiceGiven) == new.play.all(TableDiceGiven):
            sentences = [say("changes.corrected")]
        else:
            sentences = [say("changes.corrected_dice")]
        if note.also_corrected and new.play.round in corrected_rounds(note):
            sentences.append(say("changes.also_corrected"))
        if note.refit:
            sentences.append(say("changes.refit"))
        reason = Span(say("changes.reason", reason=note.reason), style="strong")
        return Prose(text(reason, "\n", " ".join(sentences)), "notice")

    def _buttons(
        self, amendment: LoggedAmendment[State], pair: EditionPair[State], note: Amended
    ) -> Prose:
        """Links to the other rounds that the amendment corrected, and to both gazettes."""
        say = self._say
        links = []
        for label in corrected_rounds(note):
            if label != pair.new.round:
                address = f"{changes_path(label)}#{amendment.anchor}"
                links.append(Span(say("changes.cause", round=label), address))
        for edition in pair:
            title = say("changes.gazette", edition=edition.number)
            links.append(Span(title, edition_path("gazettes", edition)))
        return Prose(links, "buttons")

    def _gains_in_all(self, amendment: LoggedAmendment[State]) -> Block | None:
        """Shows what `amend` reported, or returns None if it played only one round again."""
        if len(amendment.pairs) == 1:
            return None
        say = self._say
        difference = Difference(say, only_new_refits=True)
        for pair in amendment.pairs:
            difference.add_round(pair.old.play(), pair.new.play())
        last_pair = amendment.pairs[-1]
        _, _, old_state = last_pair.old.load()
        _, _, new_state = last_pair.new.load()
        data = difference.report(old_state, new_state).data
        first_label = amendment.pairs[0].new.round
        title = say("changes.gains_in_all", first=first_label, last=last_pair.new.round)
        rounds = say("changes.rounds", first=first_label, last=last_pair.new.round)
        # The rounds may have had different numbers of editions.
        sides = Sides(say("changes.before"), say("changes.after"))
        return section(title, *gains(data, rounds, sides, self._names))
