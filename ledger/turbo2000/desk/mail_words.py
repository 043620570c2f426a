"""What a person has written in a mail, apart from sheets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ledger.files.text import one_line, printable
from ledger.mail.envelope import Envelope
from ledger.turbo2000.desk.incoming import Incoming, label_of_text, source_of_text
from ledger.turbo2000.desk.receipt_notes import DOCUMENT
from ledger.turbo2000.sheets.fields import mentions_order
from ledger.turbo2000.sheets.password_hiding import Passwords
from projections.turbo2000.state import State

_LONGEST_EXCERPT = 500
# Signed or encrypted as a whole, so that not even its text can be read.
_SEALED = re.compile(r"(?i)\.(?:p7m|pgp|gpg)\Z|pkcs7-mime|pgp-encrypted|encrypted\.asc")
# The stems of English and German words that are likely in a mail about the game.
_GAME_WORDS = re.compile(
    r"(?i)\b(?:turbo|formula|formel|f1\b|join|play|games?\b|take part|particip|sign up|newcomer"
    r"|rac(?:e|ing)|teams?\b|seats?\b|season|league|campaign|championship|gazette|sheet|deadline"
    r"|rules\b|mitspiel|mitmach|mitfahr|spiel|einst(?:ei|ie)g|teiln[ea]hm|anmeld|renn|partie\b"
    r"|saison|regeln\b|platz\b|zugabgabe|neuling)"
)
# Words that ask to join wherever they stand: "mitspielen", "einsteigen", "new player".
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
_ASKS_OR_SPEAKS_OF_HIMSELF = re.compile(rf"\?|{_FIRST_PERSON.pattern}")
# "Spielst du ...", "Would you ...".
_TO_THE_READER = re.compile(r"(?i)\b(?:\w+st du|(?:do|will|would|can|are) you)\b")
# A "not" up to two words before a word for joining: "nicht mehr mit", "can't play".
_DECLINING = re.compile(
    r"(?i)(?:\bnicht|\bnot|n['\u2019]t) (?:\w+ ){0,2}(?:mit|ein|teil|dabei|join|play|take)"
)
# Too common to say anything alone, but enough beside a team's name or a document.
_MOVE_WORDS = re.compile(r"(?i)(?<![a-z])(?:zug|züge|move|orders|runde|round)(?![a-z])")
_ROUND = re.compile(
    r"(?i)\b[0-9]{1,2}/[0-9]{1,2}\b|\b(?:runde|round|rennen|race|zug|move) [0-9]{1,2}(?![\w.,/])"
)
_TELLING = re.compile(
    r"(?i)[0-9]|\b(?:bids?|offer|buy|sell|biete|gebot|angebot|kaufe|verkaufe|suche|vertrag)"
)
_SENTENCE = re.compile(r"[^.!?]+[.!?]*")
# Letters and digits, without the underscore that joins words in a file's name.
_WORD = re.compile(r"[^\W_]+")


class NumberedLine(NamedTuple):
    """A line of a mail's body, or of an attached text."""

    source: str
    # The attachment's label, such as "(ford.txt)". It is empty in the body.
    attachment: str
    number: int
    text: str


def all_versions(incoming: Incoming) -> list[str]:
    """Returns each of a mail's texts in each form that it has, such as plain and HTML."""
    versions: list[str] = []
    for text in incoming.mail.texts if incoming.mail else ():
        versions += text.versions
    return versions


def passwords_in(incoming: Incoming) -> Passwords:
    return Passwords(all_versions(incoming))


def numbered_lines(incoming: Incoming) -> Iterator[NumberedLine]:
    """Yields each line of a mail's texts, without any password."""
    if not incoming.mail:
        return
    passwords = passwords_in(incoming)
    for text_number, text in enumerate(incoming.mail.texts, 1):
        source = source_of_text(incoming.source, text, text_number)
        attachment = label_of_text(text, text_number)
        version = incoming.versions_read.get(source, text.versions[0])
        lines = passwords.hidden_in(version.rstrip()).split("\n")
        for number, line in enumerate(lines, 1):
            yield NumberedLine(source, attachment, number, printable(line).rstrip())


def excerpt(incoming: Incoming) -> str:
    """Returns how the sender's own words begin. Quoted mail and orders are left out."""
    left_out = set()
    for source, passed_over in incoming.passed_over.items():
        for passed in passed_over:
            if passed.why in ("quoted", "ours") or passed.orders:
                left_out.add((source, passed.line))
    words = ""
    for line in numbered_lines(incoming):
        if (line.source, line.number) not in left_out:
            words = one_line(f"{words} {line.text}")
        if len(words) > _LONGEST_EXCERPT:
            break
    return shortened(words)


def shortened(words: str) -> str:
    """Cuts a sender's words to the length that the inbox keeps."""
    return f"{words[:_LONGEST_EXCERPT]}..." if len(words) > _LONGEST_EXCERPT else words


def may_tell_orders(text: str) -> bool:
    """Guesses whether a text gives orders away, and leans towards yes.

    It does if it has an order's keyword, a word for bidding or dealing, or any figure but a round.
    """
    return mentions_order(text) or bool(_TELLING.search(_ROUND.sub("", text)))


def is_sealed(incoming: Incoming) -> bool:
    """Tells whether a mail is signed or encrypted in a way that hides its text."""
    mail = incoming.mail
    if not mail:
        return False
    has_armour = any("-----BEGIN PGP MESSAGE-----" in text.versions[0] for text in mail.texts)
    return has_armour or any(_SEALED.search(name) for name in mail.unread_attachments)


def has_document(incoming: Incoming) -> bool:
    """Tells whether something is attached that could hold a sheet, and that cannot be read."""
    return any(DOCUMENT.search(name) for name in incoming.unread_attachments)


def is_about_the_game(incoming: Incoming, envelope: Envelope, state: State) -> bool:
    """Guesses whether a stranger's mail is about the game.

    It leans towards yes, so that no such mail is lost. A reply to one of our letters always is.
    """
    if any(message_id.startswith("<pitbook.") for message_id in envelope.thread):
        return True
    text = " ".join([envelope.subject, excerpt(incoming), *incoming.unread_attachments])
    return bool(_GAME_WORDS.search(text)) or state.name.casefold() in text.casefold()


def asks_to_join(incoming: Incoming, envelope: Envelope, state: State) -> bool:
    """Guesses from its words whether a stranger's mail asks to join the game.

    It leans towards no, since such a mail gets an automatic answer.
    """
    sentences = _SENTENCE.findall(f"{envelope.subject}. {excerpt(incoming)}")
    text = " ".join(sentence for sentence in sentences if not _declines_or_invites(sentence))
    if _JOINING.search(text):
        return True
    names_the_game = "turbo" in text.casefold() or state.name.casefold() in text.casefold()
    if names_the_game and not teams_spoken_of(incoming, envelope, state):
        return bool(_ASKS_OR_SPEAKS_OF_HIMSELF.search(text))
    if not is_about_the_game(incoming, envelope, state):
        return False
    return bool(_MAY_BE_JOINING.search(text) and _ASKS_OR_SPEAKS_OF_HIMSELF.search(text))


def _declines_or_invites(sentence: str) -> bool:
    """Tells whether a sentence says no, or asks the reader to join something else."""
    is_invitation = _TO_THE_READER.search(sentence) and not _FIRST_PERSON.search(sentence)
    return bool(is_invitation or _DECLINING.search(sentence))


def is_called_a_move(incoming: Incoming, envelope: Envelope) -> bool:
    """Tells whether a word such as "move" or "Zug" stands anywhere in a mail."""
    return bool(_MOVE_WORDS.search(_all_words(incoming, envelope)))


def teams_spoken_of(incoming: Incoming, envelope: Envelope, state: State) -> list[str]:
    """Returns the playing teams that a mail names anywhere, since it may hold their move.

    It returns none unless the mail also has a word about the game or about a move.
    """
    text = _all_words(incoming, envelope)
    if not (_GAME_WORDS.search(text) or _MOVE_WORDS.search(text)):
        return []
    words = _words_in(text)
    return [team for team in sorted(state.teams) if _words_in(team) <= words]


def _words_in(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def _all_words(incoming: Incoming, envelope: Envelope) -> str:
    """Returns all of a mail's text: its subject, its files' names, and quoted or attached mail."""
    mail = incoming.mail
    if not mail:
        return envelope.subject
    texts = (text.versions[0] for text in mail.texts)
    return "\n".join([envelope.subject, *mail.unread_attachments, *texts, *mail.enclosed])
