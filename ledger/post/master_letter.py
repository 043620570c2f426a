"""The letter that brings the game master all his waiting notes. He gets only a few in a day."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ledger.journal.inbox import KeptMail
from ledger.journal.outbox import DAY, LetterOwed, Note, OutgoingMail
from ledger.post.host_files import MASTER_LETTER_KEY
from ledger.post.setup import Settings
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.doubts import open_doubts
from projections.render import layout
from projections.render.commands import for_campaign

if TYPE_CHECKING:
    from ledger.mail.drafts import Draft

# After so many letters in a day, further notes wait. A note that a round is held never waits.
_MOST_A_DAY_ABOUT_STRANGERS = 3
_MOST_A_DAY = 10
_MOST_MAILS_DESCRIBED = 15


class _Topic(NamedTuple):
    """One numbered point of the letter: its plain words, and its commands for a terminal."""

    lines: list[str]
    commands: list[str]
    needs_him: bool


def owe_if_due(desk: Desk, open_round: str) -> None:
    """Queues a letter to the game master, if there is news for him and none is queued yet."""
    outbox = desk.journal.state.outbox
    is_queued = any(letter.kind == "master" for letter in outbox.waiting.values())
    if outbox.notes and not is_queued and _is_within_daily_limit(desk):
        key = f"{MASTER_LETTER_KEY}{outbox.sent_count}"
        letter = OutgoingMail(key=key, kind="master", round=open_round, owed_since=desk.now)
        desk.write(LetterOwed(letter))


def _is_within_daily_limit(desk: Desk) -> bool:
    """Tells whether the game master may get one more letter today.

    There is no limit if a waiting note says that the round is held. The limit is lower if all
    waiting notes are about mail from strangers.
    """
    outbox = desk.journal.state.outbox
    notes = outbox.notes.values()
    if any(note.is_about_hold for note in notes):
        return True
    letters_to_him = [letter for letter in outbox.latest_sent if letter.kind == "master"]
    sent_today = [letter for letter in letters_to_him if letter.sent > desk.now - DAY]
    if all(_is_about_stranger(note, desk) for note in notes):
        return len(sent_today) < _MOST_A_DAY_ABOUT_STRANGERS
    return len(sent_today) < _MOST_A_DAY


def _is_about_stranger(note: Note, desk: Desk) -> bool:
    """Tells whether a note is about a mail that came from no playing team's address."""
    if not note.mail:
        return False
    return not desk.journal.state.inbox.mails[note.mail].from_team


def heading(desk: Desk, settings: Settings) -> "Draft | None":
    """Returns the game master's letter without its body, or None if no note waits for him."""
    from ledger.mail.drafts import Draft

    if not desk.journal.state.outbox.notes:
        return None
    state = desk.state
    subject_key = "subject" if _needs_him(desk) else "subject_of_news"
    return Draft(
        kind="master",
        round=state.open_round,
        about="",
        name="",
        address=settings.master_address,
        subject=desk.say(f"post.master.{subject_key}", name=state.name, round=state.open_round),
        body="",
    )


def _needs_him(desk: Desk) -> bool:
    """Tells whether any waiting note asks the game master to do something."""
    from ledger.turbo2000.desk.mail_in_letter import needs_master

    if any(note.text for note in desk.journal.state.outbox.notes.values()):
        return True
    doubts = {mail.id: mail for mail in open_doubts(desk)}
    mails = _mails_to_describe(desk, doubts)
    return any(needs_master(desk, mail, holds_round=mail.id in doubts) for mail in mails)


def with_body(desk: Desk, draft: "Draft", campaign_folder: Path) -> "Draft":
    """Returns the game master's letter with its body: what needs him, other news, and commands.

    Each command has the number of the topic that it is for. The lines are not wrapped, so that
    commands and addresses can be copied.
    """
    say = desk.say
    folder = campaign_folder.resolve()
    doubts = {mail.id: mail for mail in open_doubts(desk)}
    mails = _mails_to_describe(desk, doubts)
    notes = desk.journal.state.outbox.notes.values()
    topics = [_topic_of_note(note, folder) for note in notes if note.text]
    for mail in mails[:_MOST_MAILS_DESCRIBED]:
        topics.append(_topic_of_mail(desk, mail, holds_round=mail.id in doubts))
    tasks = []
    news = []
    commands = []
    for number, topic in enumerate(topics, start=1):
        if topic.needs_him:
            tasks.append(_numbered(number, topic.lines))
        else:
            news.append(_numbered(number, topic.lines))
        commands.append(_numbered(number, topic.commands))
    if remarks := _on_other_mail(desk, draft.round, len(mails)):
        news.append(remarks)
        commands.append([say("post.master.all_mail")])
    command_lines = [for_campaign(line, folder) for line in layout.paragraphs(*commands)]
    body = layout.page(
        layout.section(say("post.master.needs_you"), layout.paragraphs(*tasks)),
        layout.section(say("post.master.news"), layout.paragraphs(*news)),
        layout.section(say("post.master.commands"), command_lines),
    )
    return draft._replace(body=body)


def _topic_of_note(note: Note, folder: Path) -> _Topic:
    # A note that an earlier release has made has its commands in its text.
    lines = for_campaign(note.text, folder).splitlines()
    return _Topic(lines, note.terminal_advice.splitlines(), needs_him=True)


def _topic_of_mail(desk: Desk, mail: KeptMail, *, holds_round: bool) -> _Topic:
    from ledger.turbo2000.desk.mail_in_letter import command_lines, needs_master, plain_lines

    return _Topic(
        plain_lines(desk, mail, holds_round=holds_round),
        command_lines(desk, mail, holds_round=holds_round),
        needs_master(desk, mail, holds_round=holds_round),
    )


def _numbered(number: int, lines: list[str]) -> list[str]:
    """Returns the lines with the number before the first, and the others indented to match."""
    if not lines:
        return []
    label = f"{number}. "
    return [label + lines[0], *(" " * len(label) + line for line in lines[1:])]


def _mails_to_describe(desk: Desk, doubts: dict[str, KeptMail]) -> list[KeptMail]:
    """Returns the incoming mails that the game master's letter is to describe, in order.

    `doubts` has, by ID, the mails that may be moves and so hold the round. Those come first, and
    then the others that need him. Apart from that, a player's mail comes before a stranger's.
    """
    from ledger.turbo2000.desk.mail_in_letter import needs_master

    def rank(mail: KeptMail) -> tuple[bool, bool, bool]:
        holds_round = mail.id in doubts
        needs_him = needs_master(desk, mail, holds_round=holds_round)
        return not holds_round, not needs_him, not mail.from_team

    inbox = desk.journal.state.inbox
    notes = desk.journal.state.outbox.notes.values()
    mails = {note.mail: inbox.mails[note.mail] for note in notes if note.mail}
    # If the letter says that the round is held, it shows the mails that hold it, even those that an
    # earlier letter has shown.
    if any(note.is_about_hold for note in notes):
        mails = doubts | mails
    return sorted(mails.values(), key=rank)


def _on_other_mail(desk: Desk, label: str, mail_count: int) -> list[str]:
    """Returns the lines that count the mails which the letter does not describe."""
    lines = []
    if mail_count > _MOST_MAILS_DESCRIBED:
        lines.append(desk.say("post.master.more", count=mail_count - _MOST_MAILS_DESCRIBED))
    # Pitbook only guesses which mails are not about the game, so he is told how many it ignored.
    if unrelated_count := _count_unrelated_mails(desk, label):
        lines.append(desk.say("post.master.unrelated", count=unrelated_count))
    return lines


def _count_unrelated_mails(desk: Desk, label: str) -> int:
    """Counts the mails of that round which seem not to be about the game."""
    mails = desk.journal.state.inbox.mails.values()
    return len([mail for mail in mails if mail.reason == "unrelated" and mail.round == label])
