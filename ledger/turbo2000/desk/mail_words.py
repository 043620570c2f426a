"""What a person has written in a mail, apart from sheets."""

import re
from collections.abc import Iterator

from ledger.files.text import one_line, printable
from ledger.mail.envelope import Envelope
from ledger.turbo2000.desk.incoming import Incoming, source_of_text
from ledger.turbo2000.desk.receipt_notes import DOCUMENT
from ledger.turbo2000.sheets.fields import without_passwords
from projections.turbo2000.state import State

_LONGEST_EXCERPT = 500
# Signed or encrypted as a whole, so that not even its text can be read.
_SEALED = re.compile(r"(?i)\.(?:p7m|pgp|gpg)\Z|pkcs7-mime|pgp-encrypted|encrypted\.asc")
_GAME_WORDS = re.compile(
    r"(?i)\b(?:turbo|formula|formel|f1\b|join|play|games?\b|take part|particip|sign up|newcomer"
    r"|rac(?:e|ing)|teams?\b|seats?\b|season|league|campaign|championship|gazette|sheet|deadline"
    r"|rules\b|mitspiel|mitmach|mitfahr|spiel|einst(?:ei|ie)g|teiln[ea]hm|anmeld|renn|partie\b"
    r"|saison|regeln\b|platz\b|zugabgabe|neuling)"
)
_JOINING = re.compile(
    r"(?i)\b(?:mit(?:zu)?(?:spiel|mach|fahr)|ein(?:zu)?st(?:ei|ie)g|neuling|newcomer|new player)"
)
# These ask to join only in a question, or from somebody who speaks of himself.
_MAY_BE_JOINING = re.compile(
    r"(?i)\b(?:join|take part|particip|sign (?:me )?up|play\b|get (?:in|started)|count me in"
    r"|seats?\b|(?:own|a|new) team|room for"
    r"|teil(?:zu)?n[ea]hm|anmeld|dabei|pl[a\xe4]tz|rennstall|spielen)"
)
_FIRST_PERSON = re.compile(r"\bI\b|(?i:\b(?:i'[dm]|me|we|ich|mich|wir)\b)")
_OF_HIMSELF = re.compile(rf"\?|{_FIRST_PERSON.pattern}")
_TO_THE_READER = re.compile(r"(?i)\b(?:\w+st du|(?:do|will|would|can|are) you)\b")
_DECLINING = re.compile(
    r"(?i)(?:\bnicht|\bnot|n['\u2019]t) (?:\w+ ){0,2}(?:mit|ein|teil|dabei|join|play|take)"
)
# Too common to say anything alone, but enough beside a team's name or a document.
_MOVE_WORDS = re.compile(r"(?i)(?<![a-z])(?:zug|züge|move|orders|runde|round)(?![a-z])")


def numbered_lines(incoming: Incoming) -> Iterator[tuple[str, int, str]]:
    """Each line of a mail's texts, with its source and number, and without any password."""
    for number, text in enumerate(incoming.mail.texts if incoming.mail else (), 1):
        source = source_of_text(incoming.source, text, number)
        for line_number, line in enumerate(text.versions[0].rstrip().split("\n"), 1):
            yield source, line_number, without_passwords(printable(line).rstrip())


def excerpt(incoming: Incoming) -> str:
    """How the sender's own words begin. Quoted mail and orders are left out."""
    left_out = {
        (source, line.line)
        for source, lines in incoming.passed_over.items()
        for line in lines
        if line.why in ("quoted", "ours") or line.orders
    }
    words = ""
    for source, number, line in numbered_lines(incoming):
        if (source, number) not in left_out:
            words = one_line(f"{words} {line}")
        if len(words) > _LONGEST_EXCERPT:
            break
    return shortened(words)


def shortened(words: str) -> str:
    return f"{words[:_LONGEST_EXCERPT]}..." if len(words) > _LONGEST_EXCERPT else words


def is_sealed(incoming: Incoming) -> bool:
    mail = incoming.mail
    if not mail:
        return False
    has_armour = any("-----BEGIN PGP MESSAGE-----" in text.versions[0] for text in mail.texts)
    return has_armour or any(map(_SEALED.search, mail.unread_attachments))


def has_document(incoming: Incoming) -> bool:
    """Whether something is attached that could hold a sheet, and that cannot be read."""
    return bool(incoming.mail and any(map(DOCUMENT.search, incoming.mail.unread_attachments)))


def is_about_the_game(incoming: Incoming, envelope: Envelope, state: State) -> bool:
    """A guess at a stranger's mail without a sheet. It errs towards yes, which loses nothing."""
    if any(message_id.startswith("<pitbook.") for message_id in envelope.thread):
        return True
    attachments = incoming.mail.unread_attachments if incoming.mail else []
    text = " ".join([envelope.subject, excerpt(incoming), *attachments])
    return bool(_GAME_WORDS.search(text)) or state.name.casefold() in text.casefold()


def asks_to_join(incoming: Incoming, envelope: Envelope, state: State) -> bool:
    """A guess at a stranger's mail without a sheet. It errs towards no, since it is answered."""
    sentences = re.findall(r"[^.!?]+[.!?]*", f"{envelope.subject}. {excerpt(incoming)}")
    text = " ".join(sentence for sentence in sentences if not _is_no_or_invitation(sentence))
    if _JOINING.search(text):
        return True
    names_the_game = "turbo" in text.casefold() or state.name.casefold() in text.casefold()
    if names_the_game and not teams_spoken_of(incoming, envelope, state):
        return bool(_OF_HIMSELF.search(text))
    is_about_it = is_about_the_game(incoming, envelope, state)
    return is_about_it and bool(_MAY_BE_JOINING.search(text) and _OF_HIMSELF.search(text))


def _is_no_or_invitation(sentence: str) -> bool:
    is_invitation = _TO_THE_READER.search(sentence) and not _FIRST_PERSON.search(sentence)
    return bool(is_invitation or _DECLINING.search(sentence))


def is_called_a_move(incoming: Incoming, envelope: Envelope) -> bool:
    return bool(_MOVE_WORDS.search(_all_words(incoming, envelope)))


def teams_spoken_of(incoming: Incoming, envelope: Envelope, state: State) -> list[str]:
    """The playing teams whose move a mail may hold, though no sheet could be read in it."""
    text = _all_words(incoming, envelope)
    if not (_GAME_WORDS.search(text) or _MOVE_WORDS.search(text)):
        return []
    words = set(re.findall(r"[^\W_]+", text.casefold()))
    return [
        team
        for team in sorted(state.teams)
        if words.issuperset(re.findall(r"[^\W_]+", team.casefold()))
    ]


def _all_words(incoming: Incoming, envelope: Envelope) -> str:
    """Quoted and attached mail too."""
    mail = incoming.mail
    if not mail:
        return envelope.subject
    texts = (text.versions[0] for text in mail.texts)
    return "\n".join([envelope.subject, *mail.unread_attachments, *texts, *mail.enclosed])
