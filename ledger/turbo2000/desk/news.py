"""What `post` mails to every team after a commit: a gazette, a correction, or an announcement."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from events.common import Amended, Announcement
from events.turbo2000.notices import DeadlineMoved, ExtensionGranted, RaceMended, TeamPassedOn
from ledger.core.announcing import notice_text
from ledger.core.history import PlayRef
from ledger.mail.addresses import first_address
from ledger.mail.drafts import Draft
from ledger.turbo2000.desk.amendments import Amendment, amendments_up_to
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.extensions import deadline_of
from ledger.turbo2000.desk.links import link_lines
from ledger.turbo2000.desk.receipt_text import fault_lines
from ledger.turbo2000.desk.replies import receipt_for
from projections.core.sentences import in_words
from projections.render import layout
from projections.render.html import html_of
from projections.turbo2000.pages.names import form_path, round_path

# A correction of a round long past would make a letter too large to send.
_MOST_ATTACHED = 12


class _Issue(NamedTuple):
    """What is the same in every team's letter about a commit."""

    first: PlayRef
    # Whether the deadline that it names has been moved since.
    is_late: bool
    text: str
    attachments: tuple[tuple[str, str], ...]
    has_form: bool


class News:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._issue = cache(self._worded_issue)
        self._gazette_text = cache(lambda ref: desk.history.gazette(ref).text)
        self._amendment = cache(partial(Amendment, desk.history, say=desk.say))

    def is_still_news(self, commit: int) -> bool:
        """A gazette is none once it is corrected. Nor is a notice once its round is played."""
        history = self._desk.history
        first = history.refs_in(commit)[0]
        if first.round:
            return not history.is_superseded(first)
        events = history.play(first).all(Announcement)
        is_open = events[0].round == self._desk.state.open_round
        return is_open and not all(map(self._is_overtaken, events))

    def _is_overtaken(self, event: Announcement) -> bool:
        if isinstance(event, ExtensionGranted):
            return event.deadline != deadline_of(event.team, self._desk.state)
        return isinstance(event, DeadlineMoved) and event.deadline != self._desk.state.deadline

    def completed(self, heading: Draft, commit: int) -> Draft:
        """A team's letter. Without a team in its heading, it is the game master's copy."""
        issue = self._issue(commit)
        team = heading.about
        desk = self._desk
        if team:
            opening = list(self._changes_for(team, commit))
        else:
            notes = desk.history.play(issue.first).all(Amended)
            sentences = [desk.say("desk.mail.copy"), *(in_words(note, desk.say) for note in notes)]
            opening = [layout.wrap(sentence) for sentence in sentences]
        facts = {"round": desk.state.open_round, "deadline": deadline_of(team, desk.state)}
        if issue.is_late and desk.state.deadline:
            opening.append(layout.wrap(desk.say("desk.mail.deadline_now", **facts)))
        elif desk.state.extensions and not issue.first.round:
            opening.append(layout.wrap(desk.say("desk.mail.your_deadline", **facts)))
        about_sheets, form = (
            self._about_sheets(heading, issue.first) if issue.has_form else ([], "")
        )
        links = _links(desk, issue.first, team if form else "")
        letter = layout.page(*opening, about_sheets, links)
        body = f"{letter}\n{issue.text}".lstrip("\n")
        return heading._replace(body=body, form=form, attachments=issue.attachments)

    def latest_gazette(self, heading: Draft) -> Draft:
        """As a draft. After an amendment, the earlier gazettes that it corrects are attached."""
        history = self._desk.history
        last = history.last
        team = heading.about
        about_sheets, form = self._about_sheets(heading, last)
        changes = self._changes_for(team, last.commit.number)
        letter = layout.page(*changes, about_sheets)
        corrected = history.refs_in(last.commit.number)[:-1]
        attachments = _attachments(self._desk, corrected) if corrected else ()
        body = f"{letter}\n{self._gazette_text(last)}"
        return heading._replace(body=body, form=form, attachments=attachments)

    def _changes_for(self, team: str, commit: int) -> Iterator[list[str]]:
        """What that commit has amended, and earlier amendments of which the team has not heard."""
        history = self._desk.history
        outbox = self._desk.journal.state.outbox
        if not history.refs_in(commit)[0].round:
            return
        untold = []
        for first in amendments_up_to(commit, history):
            number = first.commit.number
            if number != commit and outbox.has_letter(f"news {first.commit.seal} {team}"):
                break
            untold.append(number)
        for number in reversed(untold):
            yield self._amendment(number).lines_for(team)

    def _about_sheets(self, heading: Draft, first: PlayRef) -> tuple[list[str], str]:
        """The lines on what the team is to do for the open round, and its form if need be."""
        desk = self._desk
        team = heading.about
        if not team:
            return [], ""
        label = desk.state.open_round
        announced = [] if first.round else desk.history.play(first).all(Announcement)
        is_new_player = any(isinstance(e, TeamPassedOn) and e.team == team for e in announced)
        is_new_round = bool(first.round) and first.edition == 1
        if is_new_round or is_new_player or not desk.waiting_of(label, team):
            return layout.wrap(desk.say("desk.mail.form_attached", round=label)), desk.form_of(team)
        if first.round or any(isinstance(event, RaceMended) for event in announced):
            return self._about_changed_ground(heading), desk.form_of(team)
        return layout.wrap(desk.say("desk.mail.sheet_stands", round=label)), ""

    def _about_changed_ground(self, heading: Draft) -> list[str]:
        """His sheet was written for other parts, or for another race."""
        say = self._desk.say
        label = self._desk.state.open_round
        to = first_address(heading.address)
        receipt = receipt_for(self._desk, label, heading.about, to, None)
        faults = receipt.faults if receipt else []
        rejected = [fault for fault in faults if fault.severity == "rejected"]
        if not rejected:
            return layout.wrap(say("desk.mail.sheet_may_not_fit", round=label))
        warning = layout.wrap(say("desk.mail.sheet_does_not_fit", round=label))
        return layout.paragraphs(warning, fault_lines(rejected, say))

    def _worded_issue(self, commit: int) -> _Issue:
        desk = self._desk
        refs = desk.history.refs_in(commit)
        first = refs[0]
        if first.round:
            text = self._gazette_text(first)
            is_late = desk.history.state_after(refs[-1]).deadline != desk.state.deadline
        else:
            play = desk.history.play(first)
            text = notice_text(play.all(Announcement), play.seal, desk.say)
            is_late = any(map(self._is_overtaken, play.all(Announcement)))
        # An earlier round's form would be for a round that is over.
        has_form = refs[-1].round in ("", desk.state.last_round)
        return _Issue(first, is_late, text, _attachments(desk, refs), has_form)


def _attachments(desk: Desk, refs: Sequence[PlayRef]) -> tuple[tuple[str, str], ...]:
    """The first gazette as a page, and those that a correction has played again as text."""
    history, (first, *later) = desk.history, refs
    if not first.round:
        return ()

    def name(ref: PlayRef, suffix: str) -> str:
        return f"gazette-{ref.round.replace('/', '-')}.{suffix}"

    page = html_of(history.paper(first), history.wording(None, first))
    texts = ((name(ref, "txt"), history.gazette(ref).text) for ref in later[-_MOST_ATTACHED:])
    return ((name(first, "html"), page), *texts)


def _links(desk: Desk, ref: PlayRef, team: str) -> list[str]:
    """With a team, its form is among them."""
    paths = {"form_link": form_path(team)} if team else {}
    if ref.round:
        paths |= {f"{page}_link": round_path(page, ref.round) for page in ("gazettes", "why")}
    return link_lines(desk.state.site, paths, desk.say)
