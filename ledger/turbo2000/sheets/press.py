"""T47: finds where the press ends. It is published, so a signature must not slip into it."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from ledger.turbo2000.sheets.closings import after_farewell, is_closing
from ledger.turbo2000.sheets.fields import (
    FREE_TEXT_KEYS,
    HEADINGS,
    PASSWORD_KEYS,
    PERSONAL_KEYS,
    STRAY,
    Cutter,
    Field,
    mentions_order,
)
from ledger.turbo2000.sheets.signatures import (
    CONTACT_DETAILS,
    ends_sentence,
    has_only_capitals,
    is_about_this_mail,
    is_footer,
    is_postscript,
    small_words,
)
from ledger.turbo2000.sheets.strays import looks_like_order, meant_keyword, reads_well

MOST_LINES = 200
_MOST_WORDS_IN_A_FRAGMENT = 6
_MOST_WORDS_IN_A_NAME = 3
_MOST_FRAGMENTS = 2
# A line of this length is running text.
_FULL_LINE = 50
_RULE = re.compile(r"[-_=~*]{2,}")
_LIST_ITEM = re.compile(r"(?:[-*\u2022]|[0-9]+[.)]) ")
# "Quast: We will win."
_LABELLED = re.compile(r"[^\W\d]+: \w")
# "Nora Beispiel, team principal"
_NAME_AND_TITLE = re.compile(r"([^\W\d]+ [^\W\d]+) ?[,|(-]")
# "Deine Nora"
_YOURS = re.compile(r"(?:[Dd]eine?|[Ee]ure|[Ee]uer|Ihre?|[Yy]ours?) [^\W\da-z]")
_LIKE_A_PASSWORD = re.compile(r"(?i)(?:pass?w|kenn?w|pwd)\w* ?[:=]")
_POSTCODE = re.compile("[0-9]{4}")


class PressLines(NamedTuple):
    """The indexes of the lines that follow PRESSE: those that are printed, and those left out."""

    printed: range
    left_out: range


class _Passage(NamedTuple):
    """The text after PRESSE, and each line below it up to the next that is surely no press."""

    texts: list[str]
    # Whether the sheet goes on right below, without a gap. Nobody signs his name in such a place.
    touches_sheet: bool


def further_lines(
    press: Field, lines: Sequence[str], repeated: Container[int], *, ends_at_gap: bool
) -> PressLines:
    """Divides the lines below PRESSE into those that are printed and those that are left out.

    `repeated` has the indexes of the lines that repeat earlier mail. With `ends_at_gap`, nothing
    below an empty line is printed.
    """
    passage = _passage_of(press, lines, repeated, ends_at_gap)
    texts = passage.texts
    if ends_at_gap and _has_gap(texts):
        texts = texts[: texts.index("", 1)]
    texts = _without_signature(texts)
    was_shortened = len(texts) < len(passage.texts)
    may_end_in_name = was_shortened or not passage.touches_sheet
    if may_end_in_name:
        texts = _without_fragments(texts)
    # Line numbers count from 1, so `press.line` is the index of the line below PRESSE.
    # The first of the texts stands in the line of PRESSE itself, and so is not counted.
    printed_end = press.line + len(texts) - 1
    passage_end = press.line + len(passage.texts) - 1
    return PressLines(range(press.line, printed_end), range(printed_end, passage_end))


def _passage_of(
    press: Field, lines: Sequence[str], repeated: Container[int], ends_at_gap: bool
) -> _Passage:
    """Collects the lines below PRESSE, up to a quote, a closing, or the next line of the sheet."""
    indent = indent_of(lines[press.line - 1])
    texts = [press.raw]
    for index in range(press.line, min(len(lines), press.line + MOST_LINES)):
        line = " ".join(lines[index].split())
        if index in repeated or _is_closing(line):
            break
        after_gap = not texts[-1]
        if ends_at_gap and _has_gap(texts):
            # The press is over, so whatever resembles an order is taken for one.
            is_next_sheet_line = bool(_first_field(line).label) or looks_like_order(line)
        elif indent_of(lines[index]) > indent:
            # A line that is indented under PRESSE belongs to it, whatever it begins with.
            is_next_sheet_line = False
        else:
            is_next_sheet_line = is_sheet_line(line, press, after_gap=after_gap) or _is_mistyped(
                line
            )
        if is_next_sheet_line or _begins_with_secret(line):
            return _Passage(texts, touches_sheet=not after_gap)
        texts.append(line)
    return _Passage(texts, touches_sheet=False)


def _has_gap(texts: list[str]) -> bool:
    """Tells whether there is an empty line. The line of PRESSE itself doesn't count."""
    return "" in texts[1:]


def as_paragraphs(first: str, further: Sequence[str]) -> str:
    """Joins the first line and the further ones into a text with one line for each paragraph.

    An empty line ends a paragraph. Further lines that begin with # are comments, and are left out.
    """
    lines = [line.strip() for line in further]
    text = "\n".join([first, *(line for line in lines if not line.startswith("#"))])
    paragraphs = [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]
    return "\n".join(paragraph for paragraph in paragraphs if paragraph)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def _first_field(line: str, *, as_formerly: bool = False) -> Field:
    """Returns the field that the line begins with. For an empty line, that is an empty stray."""
    return next(Cutter(as_formerly=as_formerly).cut(0, line), Field(STRAY, 0))


def is_sheet_line(line: str, press: Field, *, after_gap: bool, as_formerly: bool = False) -> bool:
    """Tells whether a line below PRESSE is the next line of the sheet, and no more press.

    `after_gap` says that an empty line is above it. Without a gap, a line that begins like an order
    but cannot be read as one is still press.
    """
    first_field = _first_field(line, as_formerly=as_formerly)
    if first_field.key == STRAY or not first_field.label:
        return False
    gives_password = first_field.key in PASSWORD_KEYS and len(first_field.raw.split()) < 2
    if first_field.key in HEADINGS or gives_password:
        return True
    # A player who writes PRESSE in capitals writes his other keywords so too.
    if press.label.isupper() and not first_field.label.isupper():
        return False
    if first_field.key in (*FREE_TEXT_KEYS, "team", "round"):
        return True
    return after_gap or reads_well(first_field)


def _is_mistyped(line: str) -> bool:
    """Tells whether a line below PRESSE is an order with a mistake in it, and no more press.

    Such a line begins with a keyword in capitals, or a typo of one. It is no sentence, and it is
    short or has a figure.
    """
    label = _first_field(line).label
    first_word = label if label else line.partition(" ")[0]
    is_in_capitals = first_word.isupper() and len(first_word) > 2
    if not is_in_capitals or ends_sentence(line):
        return False
    if not (label or meant_keyword(line)):
        return False
    is_short = len(line.split()) <= _MOST_WORDS_IN_A_NAME
    return is_short or bool(re.search("[0-9]", line))


def _begins_with_secret(line: str) -> bool:
    """Tells whether the line gives a password, or the player's name or address, by its keyword."""
    return _first_field(line).key in PERSONAL_KEYS or bool(_LIKE_A_PASSWORD.match(line))


def _is_closing(line: str) -> bool:
    """Tells whether the line closes the mail, and is not a sentence of the press.

    "Thanks, Erika!" closes the mail, but "Thanks, dear fans!" does not.
    """
    if not is_closing(line):
        return False
    is_sentence = ends_sentence(line) and small_words(after_farewell(line))
    return not is_sentence


def _without_signature(texts: list[str]) -> list[str]:
    """Returns the lines above the first disclaimer or signature. The first line always stays."""
    for index in range(1, len(texts)):
        # A disclaimer's first sentence may be wrapped.
        if texts[index][:1].isupper() and is_about_this_mail(" ".join(texts[index : index + 2])):
            return texts[:index]
        if is_signature_line(texts[index]) and not _belongs_to_text(texts, index):
            return texts[:index]
    return texts


def _is_surely_private(line: str) -> bool:
    """Tells whether the line is a footer, a postscript, or contact details outside a sentence."""
    if is_footer(line) or is_postscript(line):
        return True
    if CONTACT_DETAILS.search(line):
        is_sentence = ends_sentence(line) and len(small_words(line)) > 1
        return not is_sentence
    return False


def is_signature_line(line: str) -> bool:
    """Tells whether the line, taken by itself, looks like part of a signature."""
    if line.startswith("#"):
        return False
    if _is_surely_private(line) or _RULE.fullmatch(line):
        return True
    if _YOURS.match(line) and not ends_sentence(line) and len(line) < _FULL_LINE:
        return True
    if mentions_order(line) or not has_only_capitals(line):
        return False
    is_headline = line.isupper() and len(line.split()) > _MOST_WORDS_IN_A_NAME
    is_interview_answer = _LABELLED.match(line) and ends_sentence(line)
    if (is_headline or is_interview_answer) and not _POSTCODE.search(line):
        return False
    return not line.endswith(("!", "?"))


def _belongs_to_text(texts: list[str], index: int) -> bool:
    """Tells whether `texts[index]`, which looks like a signature, is press all the same.

    It may be an item of a list, part of a wrapped sentence, or a headline.
    """
    line = texts[index]
    line_above = texts[index - 1]
    if _is_surely_private(line):
        return False
    if _LIST_ITEM.match(line) and any(text.endswith(":") for text in texts[:index]):
        return True
    if ends_sentence(line_above) and not _RULE.fullmatch(line_above):
        return False
    continues_sentence = line_above and not _RULE.fullmatch(line) and _is_running_text(line)
    if continues_sentence:
        return True
    # A signature is the last thing, so a sentence below it shows that it is none.
    return _sentence_comes_first(texts[index + 1 :])


def _sentence_comes_first(texts: list[str]) -> bool:
    """Tells whether running text comes in these lines before anything private does.

    Lines without a word in lower case are skipped. The first line that has one decides.
    """
    for line in texts:
        is_town = has_only_capitals(line) and _POSTCODE.search(line)
        if _is_surely_private(line) or is_town:
            return False
        if small_words(line):
            return _is_running_text(line)
    return False


def _is_running_text(line: str) -> bool:
    return ends_sentence(line) or len(line) >= _FULL_LINE


def _without_fragments(texts: list[str]) -> list[str]:
    """Returns the lines without the scraps at their end, such as "your Erika".

    They are cut off only at an empty line or below a whole sentence, and some text always stays.
    """
    end = len(texts)
    lines_seen = 0
    for index in reversed(range(1, len(texts))):
        line = texts[index]
        if line:
            lines_seen += 1
            if lines_seen > _MOST_FRAGMENTS or not _is_fragment(line):
                break
        text_can_end_above = not line or ends_sentence(texts[index - 1])
        if text_can_end_above and any(texts[:index]):
            end = index
    return texts[:end]


def _is_fragment(line: str) -> bool:
    """Tells whether the line is just a few words, or a name with a title."""
    if ends_sentence(line) or _LABELLED.match(line) or _LIST_ITEM.match(line):
        return False
    name = _NAME_AND_TITLE.match(line)
    return len(line.split()) <= _MOST_WORDS_IN_A_FRAGMENT or bool(name and name[1].istitle())
