"""The answer to somebody who asks, in his own words, whether he can join."""

from ledger.journal.inbox import WANTS_TO_JOIN, KeptMail
from ledger.mail.drafts import Draft
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.links import link_lines
from projections.render import layout
from projections.turbo2000.pages.names import form_path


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
