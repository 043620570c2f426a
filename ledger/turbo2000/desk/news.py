"""What `post` mails to every team after a commit: a gazette, a correction, or an announcement."""

from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from events.common import Amended, Announcement
from events.turbo2000.notices import DeadlineMoved, ExtensionGranted, RaceMended
from ledger.core.play_ref import PlayRef
from ledger.mail.addresses import first_address
from ledger.mail.drafts import Draft
from ledger.turbo2000.desk import welcome
from ledger.turbo2000.desk.amendments import Amendment, amendments_up_to
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.doubts import open_doubts, teams_in_doubt
from ledger.turbo2000.desk.extensions import deadline_of
from ledger.turbo2000.desk.links import link_lines
from ledger.turbo2000.desk.receipt_text import fault_lines
from ledger.turbo2000.desk.replay_offer import gap_before_result, replay_offer
from ledger.turbo2000.desk.replies import receipt_for
from projections.core.changes.amendments import changes_path
from projections.core.sentences import in_words
from projections.render import layout
from projections.render.html import html_of
from projections.turbo2000.pages.names import form_path, round_path

# A correction of a round long past would make a letter too large to send.
_MOST_ATTACHED = 12


class _SheetAdvice(NamedTuple):
    """What a team is to do for the open round, and its form if it needs one."""

    lines: list[str]
    form: str = ""


class _Issue(NamedTuple):
    """What is the same in every team's letter about a commit."""

    # The commit's first play. That of a notice has no round.
    first: PlayRef
    has_outdated_deadline: bool
    # What a notice announces, as paragraphs. A gazette has none.
    announcements: list[list[str]]
    # What ends the letter: the gazette, or a notice's seal.
    text: str
    attachments: tuple[tuple[str, str], ...]
    has_form: bool


class News:
    """Words the letters about commits. What all teams' letters share is worked out only once."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._issue = cache(self._make_issue)
        self._gazette_text = cache(self._make_gazette_text)
        self._amendment = cache(self._make_amendment)
        self._handed_over = cache(partial(welcome.teams_handed_over, desk.history))
        self._replay_offer = cache(partial(replay_offer, desk))
        self._teams_in_doubt = cache(self._find_teams_in_doubt)

    def is_still_news(self, commit: int) -> bool:
        """Tells whether the letter about a commit is still worth sending.

        A gazette is out of date once it is corrected. A notice is out of date once its round is
        played, or if it only names deadlines that have been moved since.
        """
        history = self._desk.history
        first = history.refs_in(commit)[0]
        if first.round:
            return not history.is_superseded(first)
        events = history.play(first).all(Announcement)
        is_open = events[0].round == self._desk.state.open_round
        return is_open and not all(self._is_overtaken(event) for event in events)

    def _is_overtaken(self, event: Announcement) -> bool:
        """Tells whether an announcement names a deadline that has been moved since."""
        if isinstance(event, ExtensionGranted):
            return event.deadline != deadline_of(event.team, self._desk.state)
        return isinstance(event, DeadlineMoved) and event.deadline != self._desk.state.deadline

    def completed(self, heading: Draft, commit: int) -> Draft:
        """Returns the letter about a commit: `heading` with its text, form and attachments.

        A heading that names no team is for the game master's copy.
        """
        issue = self._issue(commit)
        team = heading.about
        opening = self._changes_for(team, commit) if team else self._opening_of_copy(issue)
        deadline = self._about_deadline(issue, team)
        advice = self._sheet_advice(heading, issue.first) if issue.has_form else _SheetAdvice([])
        links = _links(self._desk, issue.first, team if advice.form else "")
        if issue.has_outdated_deadline:
            news = [deadline, *issue.announcements]
        else:
            news = [*issue.announcements, deadline]
        greeting = self._greeting(team, commit)
        replay = self._replay_offer(issue.first)
        gap = gap_before_result(self._desk, replay)
        letter = layout.page(greeting, replay, *opening, *news, advice.lines, links, gap)
        body = f"{letter}\n{issue.text}".lstrip("\n")
        return heading._replace(body=body, form=advice.form, attachments=issue.attachments)

    def _greeting(self, team: str, commit: int) -> list[str]:
        """Returns the lines that tell a team's new player why he gets the letter about a commit.

        The letter about the handover welcomes him. Letters from before it, which were still
        waiting, reach him first. Any other letter has no greeting.
        """
        if team in self._handed_over(commit):
            return welcome.lines_for_new_player(self._desk, team)
        later_commits = range(commit + 1, self._desk.history.log.commits[-1].number + 1)
        if any(team in self._handed_over(later) for later in later_commits):
            return layout.wrap(self._desk.say("desk.welcome.as_new_player", team=team))
        return []

    def _opening_of_copy(self, issue: _Issue) -> list[list[str]]:
        """Returns the paragraphs that begin the game master's own copy of a gazette."""
        say = self._desk.say
        notes = self._desk.history.play(issue.first).all(Amended)
        sentences = [say("desk.mail.copy"), *(in_words(note, say) for note in notes)]
        return [layout.wrap(sentence) for sentence in sentences]

    def _about_deadline(self, issue: _Issue, team: str) -> list[str]:
        """Returns lines with the team's present deadline, if the letter's text could mislead it.

        That is so if the deadline has been moved since, or in a notice while any team has an
        extension. Otherwise there are no lines.
        """
        state = self._desk.state
        is_notice = not issue.first.round
        if issue.has_outdated_deadline and state.deadline:
            key = "desk.mail.deadline_now"
        elif state.extensions and is_notice:
            key = "desk.mail.your_deadline"
        else:
            return []
        deadline = deadline_of(team, state)
        return layout.wrap(self._desk.say(key, round=state.open_round, deadline=deadline))

    def latest_gazette(self, heading: Draft) -> Draft:
        """Returns the latest gazette as a team's draft.

        After an amendment, the earlier gazettes that it corrects are attached.
        """
        history = self._desk.history
        last = history.last
        advice = self._sheet_advice(heading, last)
        changes = self._changes_for(heading.about, last.commit.number)
        greeting = self._greeting(heading.about, last.commit.number)
        links = _links(self._desk, last, heading.about if advice.form else "")
        replay = self._replay_offer(last)
        gap = gap_before_result(self._desk, replay)
        letter = layout.page(greeting, replay, *changes, advice.lines, links, gap)
        corrected = history.refs_in(last.commit.number)[:-1]
        attachments = _attachments(self._desk, corrected) if corrected else ()
        body = f"{letter}\n{self._gazette_text(last)}"
        return heading._replace(body=body, form=advice.form, attachments=attachments)

    def _changes_for(self, team: str, commit: int) -> list[list[str]]:
        """Returns paragraphs on what amendments have changed for a team, oldest first.

        They cover `commit`, and the amendments just before it that the team has had no letter
        about. There are none if `commit` is no amendment.
        """
        history = self._desk.history
        outbox = self._desk.journal.state.outbox
        if not history.refs_in(commit)[0].round:
            return []
        untold_commits = []
        for first in amendments_up_to(commit, history):
            number = first.commit.number
            if number != commit and outbox.has_letter(f"news {first.commit.seal} {team}"):
                break
            untold_commits.append(number)
        return [self._amendment(number).lines_for(team) for number in reversed(untold_commits)]

    def _sheet_advice(self, heading: Draft, first: PlayRef) -> _SheetAdvice:
        """Returns what a letter tells its team to do for the open round, and any form to attach.

        The team is to fill in the form, to check whether its waiting sheet still fits, or to do
        nothing. `first` is the first play of the commit that the letter is about.
        """
        desk = self._desk
        team = heading.about
        if not team:
            return _SheetAdvice([])
        label = desk.state.open_round
        is_notice = not first.round
        announced = desk.history.play(first).all(Announcement) if is_notice else []
        is_new_player = team in self._handed_over(first.commit.number)
        is_new_round = not is_notice and first.edition == 1
        if is_new_round or is_new_player or not desk.waiting_of(label, team):
            lines = layout.wrap(desk.say("desk.mail.form_attached", round=label))
            return _SheetAdvice(lines, desk.form_of(team))
        doubt = []
        if team in self._teams_in_doubt():
            doubt = layout.wrap(desk.say("desk.mail.sheet_in_doubt", round=label, team=team))
        is_amendment = not is_notice
        if is_amendment or any(isinstance(event, RaceMended) for event in announced):
            lines = layout.paragraphs(self._whether_sheet_fits(heading), doubt)
            return _SheetAdvice(lines, desk.form_of(team))
        if doubt:
            return _SheetAdvice(doubt)
        return _SheetAdvice(layout.wrap(desk.say("desk.mail.sheet_stands", round=label)))

    def _whether_sheet_fits(self, heading: Draft) -> list[str]:
        """Returns a warning that an amendment or a changed race may spoil a team's waiting sheet.

        If the rules would reject any of its lines, those are listed.
        """
        say = self._desk.say
        label = self._desk.state.open_round
        to = first_address(heading.address)
        receipt = receipt_for(self._desk, label, heading.about, to, None)
        if not receipt or not receipt.rejected_lines:
            return layout.wrap(say("desk.mail.sheet_may_not_fit", round=label))
        warning = layout.wrap(say("desk.mail.sheet_does_not_fit", round=label))
        return layout.paragraphs(warning, fault_lines(receipt.rejected_lines, say))

    def _find_teams_in_doubt(self) -> set[str]:
        teams = set()
        for mail in open_doubts(self._desk):
            teams.update(teams_in_doubt(self._desk, mail))
        return teams

    def _make_gazette_text(self, ref: PlayRef) -> str:
        return self._desk.history.gazette(ref).text

    def _make_amendment(self, commit: int) -> Amendment:
        return Amendment(self._desk.history, commit, self._desk.say)

    def _make_issue(self, commit: int) -> _Issue:
        """Words the part of a commit's letter that is the same for every team."""
        desk = self._desk
        refs = desk.history.refs_in(commit)
        first = refs[0]
        announcements = []
        if first.round:
            text = self._gazette_text(first)
            has_outdated_deadline = (
                desk.history.state_after(refs[-1]).deadline != desk.state.deadline
            )
        else:
            play = desk.history.play(first)
            events = play.all(Announcement)
            announcements = [layout.wrap(in_words(event, desk.say)) for event in events]
            seal = desk.say("gazette.proof.seal", seal=play.seal)
            text = layout.page([*layout.wrap(desk.say("desk.mail.about_seal")), seal])
            has_outdated_deadline = any(self._is_overtaken(event) for event in events)
        # An earlier round's form would be for a round that is over.
        has_form = refs[-1].round in ("", desk.state.last_round)
        attachments = _attachments(desk, refs)
        return _Issue(first, has_outdated_deadline, announcements, text, attachments, has_form)


def _attachments(desk: Desk, refs: Sequence[PlayRef]) -> tuple[tuple[str, str], ...]:
    """Returns the name and text of each file to attach to the letter about these plays.

    The first play's gazette is attached as HTML. If a correction has played later rounds again,
    their gazettes follow as text. A notice has no attachments.
    """
    history = desk.history
    first, *later = refs
    if not first.round:
        return ()

    def file_name(ref: PlayRef, suffix: str) -> str:
        return f"gazette-{ref.round.replace('/', '-')}.{suffix}"

    page = html_of(history.paper(first), history.wording(None, first))
    texts = ((file_name(ref, "txt"), history.gazette(ref).text) for ref in later[-_MOST_ATTACHED:])
    return ((file_name(first, "html"), page), *texts)


def _links(desk: Desk, ref: PlayRef, team: str) -> list[str]:
    """Returns lines with links to a round's pages, and to a team's form if `team` is given."""
    paths = {"form_link": form_path(team)} if team else {}
    if ref.round:
        paths |= {f"{page}_link": round_path(page, ref.round) for page in ("gazettes", "why")}
    if ref.round and ref.edition > 1:
        paths["changes_link"] = changes_path(ref.round)
    return link_lines(desk.state.site, paths, desk.say)
