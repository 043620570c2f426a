"""What `post` mails to every team after a commit: a gazette, a correction, or an announcement."""

from collections.abc import Iterator, Sequence
from urllib.parse import urljoin

from events.common import Amended, Announcement
from ledger.core.announcing import notice_text
from ledger.core.history import PlayRef
from ledger.mail.drafts import Draft
from ledger.turbo2000.desk.open_round import OpenRound
from projections.core.sentences import in_words
from projections.render import layout
from projections.render.html import html_of
from projections.turbo2000.pages.names import form_path, round_path
from projections.turbo2000.reports.listing import teams_by_name

# A correction of a round long past would make a letter too large to send.
_MOST_ATTACHED = 12


def news(desk: OpenRound, commit: int) -> Iterator[Draft]:
    history, state, say = desk.history, desk.state, desk.say
    refs = [ref for ref in history.refs if ref.commit.number == commit]
    play = history.play(first := refs[0])
    if not first.round:
        kind, text = "notice", notice_text(play.all(Announcement), play.seal, say)
    else:
        kind, text = "correction" if first.edition > 1 else "gazette", history.gazette(first).text
    label, attachments = first.round or state.open_round, _attachments(desk, refs)
    subject = say(f"desk.mail.{kind}", name=state.name, round=label)
    # An earlier round's form would be for a round that is over.
    has_form = refs[-1].round in ("", state.last_round)
    intro = [in_words(note, say) for note in play.all(Amended)]
    intro += [say("desk.mail.form_attached", round=state.open_round)] * has_form
    for team in teams_by_name(state):
        player, form = desk.player(team.name), desk.form_of(team.name) if has_form else ""
        letter = layout.page(*map(layout.wrap, intro), list(_links(desk, first, team.name)))
        body = f"{letter}\n{text}".lstrip("\n")
        yield Draft(
            kind, label, team.name, player.name, player.address, subject, body, form, attachments
        )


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
