"""`write`: a letter in the game master's own words, to all players or to one."""

import hashlib
from collections.abc import Iterator

from ledger.files.faults import Place, fault_at
from ledger.files.given import GivenFile
from ledger.files.text import one_line, printable, read_text
from ledger.journal.outbox import LetterWritten
from ledger.mail.addresses import first_address
from ledger.mail.drafts import Draft
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.errors import RefusedFilesError
from projections.core.known_names import known_name
from projections.core.report import Report
from projections.render import layout
from projections.render.commands import advice

_LONGEST_SUBJECT = 200


def write_letter(desk: Desk, file: GivenFile, subject: str, team: str | None) -> Report:
    """Stores a letter in the game master's own words, for `post` to mail or `outbox` to draft.

    It goes to `team`, or to every team if that is None.
    """
    say = desk.say
    text = _letter_text(file)
    subject = one_line(subject)[:_LONGEST_SUBJECT]
    teams = desk.roster.teams() if team is None else [known_name("team", team, desk.roster.teams())]
    if not text:
        fault = fault_at(Place(file.name), say, "refusal.no_text")
        raise RefusedFilesError(say.refusal("master.written.no_text", file=file.name), [fault])
    if not subject:
        raise say.refusal("master.written.no_subject")
    if not teams:
        raise say.refusal("master.written.nobody")
    label = desk.state.open_round
    # The same letter gets the same ID, so that writing it twice does not send it twice.
    letter_id = hashlib.sha256("\n".join([label, *teams, subject, text]).encode()).hexdigest()[:16]
    if letter_id in desk.journal.state.outbox.written:
        outcome = "again"
    else:
        outcome = "by_post" if desk.journal.state.post.began else "as_drafts"
        recipients = _one_for_each_player(desk, teams)
        desk.write(LetterWritten(letter_id, label, subject, text, recipients))
    unreachable = [name for name in teams if not first_address(desk.roster.player(name).address)]
    sentence = say(f"master.written.{outcome}", subject=subject, teams=teams)
    data = {
        "id": letter_id,
        "subject": subject,
        "teams": teams,
        "without_address": unreachable,
        "is_repeated": outcome == "again",
    }
    warnings = (say("master.written.no_address", teams=unreachable),) if unreachable else ()
    return Report(layout.page(advice([sentence], "", "")), data, warnings=warnings)


def _letter_text(file: GivenFile) -> str:
    """Returns a file's text without control characters, and without blank lines around it."""
    lines = [printable(line).rstrip() for line in read_text(file).split("\n")]
    return "\n".join(lines).strip("\n")


def _one_for_each_player(desk: Desk, teams: list[str]) -> tuple[str, ...]:
    """Returns the first team of each player, since one with two teams needs only one letter."""
    by_player: dict[str, str] = {}
    for team in teams:
        address = first_address(desk.roster.player(team).address)
        by_player.setdefault(address if address else team, team)
    return tuple(by_player.values())


def draft_of(desk: Desk, letter: LetterWritten, team: str) -> Draft:
    player = desk.roster.player(team)
    about = f"{team}-{letter.id[:6]}"
    body = f"{letter.text}\n"
    return Draft(
        "letter", letter.round, about, player.name, player.address, letter.subject, body, team=team
    )


def drafts(desk: Desk) -> Iterator[Draft]:
    """Yields a draft of each of the game master's letters, for each of its teams that remains."""
    for letter in desk.journal.state.outbox.written.values():
        yield from drafts_of(desk, letter)


def drafts_of(desk: Desk, letter: LetterWritten) -> list[Draft]:
    return [draft_of(desk, letter, team) for team in letter.teams if desk.roster.has(team)]
