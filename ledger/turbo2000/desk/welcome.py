"""The welcome for somebody who asks in his own words to join, and for a team's new player."""

from events.turbo2000.notices import TeamPassedOn
from events.turbo2000.teams import TeamHandedOver
from ledger.core.history import History
from ledger.core.play_ref import PlayRef
from ledger.journal.inbox import WANTS_TO_JOIN, KeptMail
from ledger.mail.drafts import Draft
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.links import link_lines
from projections.render import layout
from projections.turbo2000.pages.names import form_path
from projections.turbo2000.state import State


def heading(desk: Desk, mail: KeptMail) -> Draft | None:
    """Returns the address and subject of the answer to a mail that asks to join.

    It returns None if the mail does not ask that, if its sender has joined since, or if the game
    master has put the mail aside.
    """
    if mail.reason != WANTS_TO_JOIN or desk.roster.team_at(mail.sender):
        return None
    subject = desk.say("desk.welcome.subject", name=desk.state.name)
    about = f"welcome-{mail.short_id}"
    return Draft("receipt", desk.state.open_round, about, "", mail.sender, subject, body="")


def completed(desk: Desk, draft: Draft) -> Draft:
    """Returns the answer to somebody who asks to join, with its text and the form for joining."""
    say = desk.say
    state = desk.state
    facts = {"name": state.name, "round": state.open_round, "deadline": state.deadline}
    paragraphs = [
        say("desk.welcome.greeting", **facts),
        say("desk.welcome.how", limit=state.rules.team_name_length, **facts),
        say("desk.mail.form_attached", round=state.open_round),
    ]
    links = link_lines(state.site, {"site_link": "", "form_link": form_path("")}, say)
    body = layout.page(*map(layout.wrap, paragraphs), links, layout.wrap(say("desk.welcome.end")))
    return draft._replace(body=body, attachments=(("join.txt", desk.form_of(None)),))


def lines_for_new_player(desk: Desk, team: str) -> list[str]:
    """Returns the paragraphs that welcome somebody to whom a team has been handed over."""
    say = desk.say
    greeting = say("desk.welcome.new_player", team=team, name=desk.state.name)
    links = link_lines(desk.state.site, {"site_link": ""}, say)
    return layout.paragraphs(layout.wrap(greeting), links)


def teams_handed_over(history: History[State], commit: int) -> set[str]:
    """Returns the teams that get a new player with a commit.

    A handover that an amendment only plays again does not count.
    """
    refs = history.refs_in(commit)
    if not refs[0].round:
        return {event.team for event in history.play(refs[0]).all(TeamPassedOn)}
    teams = set()
    for ref in refs:
        handed_over = _handed_over_in(history, ref)
        if handed_over and ref.edition > 1:
            handed_over -= _handed_over_in(history, history.ref(ref.round, ref.edition - 1))
        teams |= handed_over
    return teams


def _handed_over_in(history: History[State], ref: PlayRef) -> set[str]:
    # Few rounds have a handover, and the others need not be decoded.
    if b'"team.handed_over"' not in history.read(ref):
        return set()
    return {event.team for event in history.play(ref).all(TeamHandedOver)}
