"""Gazettes, standings and explanations, of any round."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from events.names import name_key
from ledger.campaign.opened import OpenedLog, reads
from ledger.campaign.typesetting import typeset
from ledger.core.play_ref import PlayRef
from projections.core.known_names import participant_named
from projections.core.report import Report, with_warnings
from projections.core.wording import Wording
from projections.core.wording.errors import error_for

if TYPE_CHECKING:
    from projections.render.document import Page


class Reading(OpenedLog):
    @reads
    def gazette(
        self, round: str | None = None, *, lang: str | None = None, edition: int | None = None
    ) -> Report:
        """Returns a round's gazette, by default the latest."""
        history = self._history.refresh()
        return history.gazette(history.ref(round, edition), lang)

    @reads
    def gazettes(self, *, lang: str | None = None) -> list[dict[str, Any]]:
        """Lists the gazettes in order. A table game has one for each match."""
        history = self._history.refresh()
        archive = history.game.reports.archive(history.state(), history.wording(lang))
        return [
            {
                "round": label,
                "title": archive.full_title(label),
                "race": archive.race_name(label, partial(history.state_before, ref)),
                "editions": ref.edition,
            }
            for label, ref in history.in_force.items()
            if not archive.is_interim(label)
        ]

    @reads
    def gazette_html(
        self, round: str | None = None, *, lang: str | None = None, edition: int | None = None
    ) -> str:
        """Returns the gazette as one web page that needs no other file."""
        from projections.render.html import html_of

        return html_of(*self._paper(round, lang, edition))

    @reads
    def gazette_pdf(
        self, round: str | None = None, *, lang: str | None = None, edition: int | None = None
    ) -> bytes:
        """Returns the gazette as a printable issue. This needs the extra `pdf`."""
        return typeset(*self._paper(round, lang, edition))

    @reads
    def state(self, at: str | None = None) -> dict[str, Any]:
        """Returns how things stood after a round, as plain data."""
        history = self._history.refresh()
        return history.game.reports.snapshot(history.state(at))

    @reads
    def participants(self, at: str | None = None) -> list[str]:
        """Lists the teams, or a table game's players, that have taken part up to a round."""
        return sorted(self._history.refresh().state(at).participants(), key=name_key)

    @reads
    def standings(
        self, at: str | None = None, *, lang: str | None = None, edition: int | None = None
    ) -> Report:
        """Returns the standings after a round.

        An earlier `edition` gives the report as it was then, with a warning that it is superseded.
        """
        history = self._history.refresh()
        ref = history.ref(at, edition)
        say = history.wording(lang, ref)
        report = history.game.reports.standings(history.state_after(ref), say)
        return with_warnings(report, *self._warnings_on_edition(ref, say))

    @reads
    def rules(self, at: str | None = None, *, lang: str | None = None) -> Report:
        """Returns the house rules that a round is played by; by default, the open round."""
        from projections.core.house_rules import house_rules

        history = self._history.refresh()
        state = history.open_state()
        version = history.game.version(history.open_version())
        if at not in (None, state.open_round):
            ref = history.ref(at)
            version = history.version_of(ref)
            # The opening has no state before it, so it shows the rules that it sets.
            state = history.state_before(ref) if ref.after else history.state_after(ref)
        say = history.wording(lang)
        return house_rules(state.rules, state.open_round, say, version.later_house_rules)

    @reads
    def finances(self, team: str, at: str | None = None, *, lang: str | None = None) -> Report:
        """Returns a team's bank statement, up to a round."""
        game = self._mail_game("finances")
        history = self._history
        name = participant_named(history.state(at), team)
        return game.reports.statement(name, history.plays(at), history.wording(lang))

    @reads
    def events(
        self,
        round: str | None = None,
        *,
        team: str | None = None,
        type: str | None = None,
        lang: str | None = None,
        edition: int | None = None,
    ) -> Iterator[dict[str, Any]]:
        """Yields the events in force as they are logged, with `seq`, `round` and `words` added.

        With `edition`, they are those of that edition of the round, by default of the last round.
        """
        from projections.core import event_listing

        history = self._history.refresh()
        refs = [ref for ref in history.refs if not history.is_superseded(ref)]
        if round is not None or edition is not None:
            refs = history.refs_named(round, edition)
        lang = history.wording(lang).lang
        listing = event_listing.listing(
            ((history.play(ref), history.wording(lang, ref)) for ref in refs),
            None if team is None else participant_named(history.state(), team),
            history.game.name_fields,
            event_listing.types_named(type, history.game.codec.types),
        )
        if later_rules := history.version_of(history.refs[0]).later_house_rules:
            listing = event_listing.without_house_rules(listing, later_rules)

        # The events are read only while the caller iterates, which is after `@reads` has ended.
        def guarded() -> Iterator[dict[str, Any]]:
            with self._blaming_a_forged_log():
                yield from listing

        return guarded()

    @reads
    def explain(
        self,
        round: str | None = None,
        *,
        driver: str | None = None,
        team: str | None = None,
        event: int | None = None,
        lang: str | None = None,
        edition: int | None = None,
    ) -> Report:
        """Says why a round went as it did for one driver or team, or why an event happened.

        An earlier `edition` gives the report as it was then, with a warning that it is superseded.
        """
        from projections.core.story import Question

        subjects = [subject for subject in (driver, team, event) if subject is not None]
        if len(subjects) > 1:
            raise error_for("report.one_subject")
        history = self._history.refresh()
        ref = (
            history.ref(round, edition)
            if event is None
            else history.ref_with(round, event, edition)
        )
        say = history.wording(lang, ref)
        warnings = [] if edition is None else self._warnings_on_edition(ref, say)
        # An edition that is asked for by its number keeps its text, as a gazette does.
        is_marked_in_text = history.is_superseded(ref) and not warnings
        # If `round` was given but is not the name of the round found, it names a match.
        whole_match = round not in (None, ref.round)
        name, role = (team, "team") if driver is None else (driver, "driver")
        question = Question(name, role, event, is_marked_in_text, whole_match)
        report = history.game.reports.explain(*history.load(ref), question, say)
        return with_warnings(report, *warnings)

    def _warnings_on_edition(self, ref: PlayRef, say: Wording) -> list[str]:
        """Returns a warning if a later edition has replaced this play, and otherwise none."""
        latest = len(self._history.editions(ref.round))
        if ref.edition == latest:
            return []
        return [say("explain.earlier_edition", edition=ref.edition, latest=latest)]

    def _paper(
        self, round: str | None, lang: str | None, edition: int | None
    ) -> tuple["Page", Wording]:
        """Returns a gazette as blocks for HTML or PDF, and the wording to render them with."""
        history = self._history.refresh()
        ref = history.ref(round, edition)
        return history.paper(ref, lang), history.wording(lang, ref)
