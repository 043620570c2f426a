"""`write`: a letter in the game master's own words, to all players or to one."""

import hashlib
from collections.abc import Iterator

from events.errors import PitbookError
from events.names import known_name
from ledger.files.given import GivenFile
from ledger.files.text import one_line, printable, read_text
from ledger.journal.outbox import LetterWritten
from ledger.mail.addresses import first_address
from ledger.mail.drafts import Draft
from ledger.turbo2000.desk.desk import Desk
from projections.core.report import Report
from projections.render import layout
from projections.render.commands import advice

_LONGEST_SUBJECT = 200


def write_letter(desk: Desk, file: GivenFile, subject: str, team: str | None) -> Report:
    """Stores the letter, for `post` to mail or for `outbox` to draft."""
    say = desk.say
    text = "\n".join(printable(line).rstrip() for line in read_text(file).split("\n")).strip("\n")
    subject = one_line(subject)[:_LONGEST_SUBJECT]
    teams = desk.roster.teams() if team is None else [known_name("team", team, desk.roster.teams())]
    if not text:
        raise PitbookError(say("master.written.no_text", file=file.name))
    if not subject:
        raise PitbookError(say("master.written.no_subject"))
    if not teams:
        raise PitbookError(say("master.written.nobody"))
    label = desk.state.open_round
    digest = hashlib.sha256("\n".join([label, *teams, subject, text]).encode()).hexdigest()[:16]
    state = desk.journal.state
    is_new = digest not in state.outbox.written
    if is_new:
        desk.write(LetterWritten(digest, label, subject, text, _one_for_each_player(desk, teams)))
    unreachable = [name for name in teams if not first_address(desk.roster.player(name).address)]
    way = "by_post" if state.post.began else "as_drafts"
    sentence = say(f"master.written.{way if is_new else 'again'}", subject=subject, teams=teams)
    data = {"id": digest, "subject": subject, "teams": teams, "without_address": unreachable}
    warnings = (say("master.written.no_address", teams=unreachable),) if unreachable else ()
    return Report(layout.page(advice([sentence], "", "")), data, warnings=warnings)


def _one_for_each_player(desk: Desk, teams: list[str]) -> tuple[str, ...]:
    """A player with two teams needs the letter only once."""
    by_address: dict[str, str] = {}
    for team in teams:
        by_address.setdefault(first_address(desk.roster.player(team).address) or team, team)
    return tuple(by_address.values())


def draft_of(desk: Desk, letter: LetterWritten, team: str) -> Draft:
    player = desk.roster.player(team)
    about = f"{team}-{letter.id[:6]}"
    body = f"{letter.text}\n"
    return Draft("letter", letter.round, about, player.name, player.address, letter.subject, body)


def drafts(desk: Desk) -> Iterator[Draft]:
    for letter in desk.journal.state.outbox.written.values():
        yield from (draft_of(desk, letter, team) for team in letter.teams if desk.roster.has(team))
