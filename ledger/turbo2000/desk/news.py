"""What `post` mails to every team after a commit: a gazette, a correction, or an announcement."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import urljoin

from events.common import Amended, Announcement
from events.turbo2000.notices import DeadlineMoved
from ledger.core.announcing import notice_text
from ledger.core.history import PlayRef
from ledger.mail.drafts import Draft
from ledger.turbo2000.desk.open_round import OpenRound
from projections.core.sentences import in_words
from projections.render import layout
from projections.render.html import html_of
from projections.turbo2000.pages.names import form_path, round_path

# A correction of a round long past would make a letter too large to send.
_MOST_ATTACHED = 12


class _Issue(NamedTuple):
    """What is the same in every team's letter about a commit."""

    first: PlayRef
    intro: list[str]
    text: str
    attachments: tuple[tuple[str, str], ...]
    has_form: bool


class News:
    def __init__(self, desk: OpenRound) -> None:
        self._desk = desk
        self._issues: dict[int, _Issue] = {}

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
        return isinstance(event, DeadlineMoved) and event.deadline != self._desk.state.deadline

    def completed(self, heading: Draft, commit: int) -> Draft:
        if commit not in self._issues:
            self._issues[commit] = self._issue(commit)
        issue = self._issues[commit]
        team = heading.about
        links = list(_links(self._desk, issue.first, team))
        letter = layout.page(*map(layout.wrap, issue.intro), links)
        return heading._replace(
            body=f"{letter}\n{issue.text}".lstrip("\n"),
            form=self._desk.form_of(team) if issue.has_form else "",
            attachments=issue.attachments,
        )

    def _issue(self, commit: int) -> _Issue:
        desk = self._desk
        refs = desk.history.refs_in(commit)
        first = refs[0]
        play = desk.history.play(first)
        intro = [in_words(note, desk.say) for note in play.all(Amended)]
        if first.round:
            text = desk.history.gazette(first).text
            deadline_is_old = desk.history.state_after(refs[-1]).deadline != desk.state.deadline
        else:
            text = notice_text(play.all(Announcement), play.seal, desk.say)
            deadline_is_old = any(map(self._is_overtaken, play.all(Announcement)))
        # An earlier round's form would be for a round that is over.
        has_form = refs[-1].round in ("", desk.state.last_round)
        if deadline_is_old and desk.state.deadline:
            facts = {"round": desk.state.open_round, "deadline": desk.state.deadline}
            intro.append(desk.say("desk.mail.deadline_now", **facts))
        if has_form:
            intro.append(desk.say("desk.mail.form_attached", round=desk.state.open_round))
        return _Issue(first, intro, text, _attachments(desk, refs), has_form)


def _attachments(desk: OpenRound, refs: Sequence[PlayRef]) -> tuple[tuple[str, str], ...]:
    """The first gazette as a page, and those that a correction has played again as text."""
    history, (first, *later) = desk.history, refs
    if not first.round:
        return ()

    def name(ref: PlayRef, suffix: str) -> str:
        return f"gazette-{ref.round.replace('/', '-')}.{suffix}"

    page = html_of(history.paper(first), history.wording(None, first))
    texts = ((name(ref, "txt"), history.gazette(ref).text) for ref in later[-_MOST_ATTACHED:])
    return ((name(first, "html"), page), *texts)


def _links(desk: OpenRound, ref: PlayRef, team: str) -> Iterator[str]:
    if not (site := desk.state.site):
        return
    root = site if site.endswith(("/", ".html")) else f"{site}/"
    paths = {"form_link": form_path(team)}
    if ref.round:
        paths |= {f"{own}_link": round_path(own, ref.round) for own in ("gazettes", "why")}
    for key, path in paths.items():
        yield from (desk.say(f"desk.mail.{key}"), f"  {urljoin(root, path)}")
