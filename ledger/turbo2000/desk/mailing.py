"""The drafts that `outbox` writes: receipts, reminders, and the gazette with the next form."""

from collections.abc import Callable, Iterator

from events.common import START
from ledger.journal.inbox import KeptMail
from ledger.journal.players import Player
from ledger.mail.addresses import first_address
from ledger.mail.drafts import Draft
from ledger.turbo2000.desk import welcome, written_letters
from ledger.turbo2000.desk.attendance import missing_teams
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.extensions import deadline_of
from ledger.turbo2000.desk.news import News
from ledger.turbo2000.desk.replies import receipt_letter
from ledger.turbo2000.desk.round_question import BAD_ROUND
from projections.render import layout
from projections.turbo2000.reports.listing import teams_by_name

# What the answer to a refused mail asks of its sender, by the reason for the refusal.
_REQUESTS = {
    BAD_ROUND: "answer_yes",
    "past_round": "past_round",
    "no_password": "send_with_password",
    "wrong_password": "send_with_password",
}
# Sending the sheet again would not help, or the refusal itself asks for that.
_WITHOUT_REQUEST = (
    "too_late",
    "handed_over",
    "only_quoted",
    "below_quote",
    "rival_sheets",
    "bad_team_name",
    "as_worded",
)


def player_heading(desk: Desk, kind: str, label: str, player: Player) -> Draft:
    """Returns a letter to a player with its address and subject, as yet without its text."""
    key = "opening" if label == START and kind == "gazette" else kind
    subject = desk.say(f"desk.mail.{key}", name=desk.state.name, round=label, team=player.team)
    team = player.team
    return Draft(kind, label, team, player.name, player.address, subject, body="", team=team)


def refusal_heading(desk: Desk, mail: KeptMail) -> Draft | None:
    """Returns the answer to a refused mail with its address and subject, as yet without text.

    It is None for a former player, who gets no more letters.
    """
    if desk.roster.is_former(mail.sender):
        return None
    subject = desk.say("desk.mail.refusal", name=desk.state.name)
    about = f"not-taken-{mail.short_id}"
    return Draft("receipt", desk.state.open_round, about, "", mail.sender, subject, body="")


def completed_refusal(desk: Desk, draft: Draft, mail: KeptMail) -> Draft:
    """Returns the answer to a refused mail, with the text that says why, and what to do."""
    details = mail.details | {"open": desk.state.open_round}
    text = desk.say("desk.summary.refused", message=desk.say(f"refusal.{mail.reason}", **details))
    if mail.reason not in _WITHOUT_REQUEST:
        request = _REQUESTS.get(mail.reason, "send_again")
        text += " " + desk.say(f"desk.mail.{request}", round=desk.state.open_round)
    return draft._replace(body=layout.page(layout.wrap(text)))


def refused_mail(desk: Desk) -> list[KeptMail]:
    """Returns the mail that was refused in the open round."""
    mails = desk.journal.state.inbox.mails.values()
    return [
        mail for mail in mails if mail.status == "refused" and mail.round == desk.state.open_round
    ]


def receipts(desk: Desk, needs_text: Callable[[Draft], bool] = lambda _: True) -> Iterator[Draft]:
    """Yields a receipt for each team's waiting sheets, in every round that is still to come.

    The answers to refused mail and to people who ask to join follow. A team's receipt is slow to
    word, and is left without its text if `needs_text` says so of its heading.
    """
    for label in desk.coming_rounds():
        for waiting in desk.waiting(label).values():
            player = desk.roster.player(waiting.team)
            receipt = player_heading(desk, "receipt", label, player)
            if needs_text(receipt):
                to = first_address(player.address)
                body = receipt_letter(desk, label, waiting.team, to, waiting.latest)
                receipt = receipt._replace(body=body)
            yield receipt
    for mail in refused_mail(desk):
        if draft := refusal_heading(desk, mail):
            yield completed_refusal(desk, draft, mail)
    yield from _welcomes(desk)


def _welcomes(desk: Desk) -> Iterator[Draft]:
    """Yields one answer for each address that has asked to join in the open round."""
    by_address = {}
    for mail in desk.journal.state.inbox.mails.values():
        if mail.round == desk.state.open_round and (draft := welcome.heading(desk, mail)):
            by_address[draft.address] = draft
    for draft in by_address.values():
        yield welcome.completed(desk, draft)


def completed_reminder(desk: Desk, draft: Draft) -> Draft:
    """Returns a reminder with its text, and with the team's form."""
    state = desk.state
    deadline = deadline_of(draft.about, state)
    text = desk.say(
        "desk.mail.missing", team=draft.about, round=state.open_round, deadline=deadline
    )
    return draft._replace(body=layout.page(layout.wrap(text)), form=desk.form_of(draft.about))


def reminders(desk: Desk) -> Iterator[Draft]:
    """Yields a reminder for each team that has no sheet for the open round."""
    for team in missing_teams(desk):
        draft = player_heading(desk, "reminder", desk.state.open_round, desk.roster.player(team))
        yield completed_reminder(desk, draft)


def gazettes(desk: Desk) -> Iterator[Draft]:
    """Yields the latest gazette for each team."""
    news = News(desk)
    for heading in gazette_headings(desk):
        yield news.latest_gazette(heading)


def gazette_headings(desk: Desk) -> Iterator[Draft]:
    state = desk.state
    for team in teams_by_name(state):
        yield player_heading(desk, "gazette", state.last_round, desk.roster.player(team.name))


def notices(desk: Desk, *, with_text: bool = True) -> Iterator[Draft]:
    """Yields, for each team, each announcement for the open round that is still worth sending."""
    news = News(desk)
    for commit in _commits_with_notices(desk):
        if not news.is_still_news(commit):
            continue
        for team in desk.roster.teams():
            draft = player_heading(desk, "notice", desk.state.open_round, desk.roster.player(team))
            if with_text:
                draft = news.completed(draft, commit)
            # A round can have several announcements, and each draft needs a file name of its own.
            yield draft._replace(about=f"{team}-{commit}")


def _commits_with_notices(desk: Desk) -> list[int]:
    """Returns the numbers of the commits that have announced something since the round opened."""
    history = desk.history
    opening = history.editions(desk.state.last_round)[0].commit.number
    numbers = [commit.number for commit in history.log.commits if commit.number > opening]
    return [number for number in numbers if not history.refs_in(number)[0].round]


# By the kind of draft, the function that yields all drafts of that kind.
WRITERS: dict[str, Callable[[Desk], Iterator[Draft]]] = {
    "receipt": receipts,
    "reminder": reminders,
    "gazette": gazettes,
    "notice": notices,
    "letter": written_letters.drafts,
}
