"""Recognises the header that some mail programs put above a quote, in any language.

    -----Original Message-----
    From: Nora Beispiel <nora@example.org>
    Sent: 7 December 2026 20:00

Here "From" and "Sent" are labels, and the line of dashes is a rule.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ledger.mail.quote_clues import (
    ADDRESS,
    BRACKETED_ADDRESS,
    DATE,
    TIME,
    TITLED_RULE,
    has_date_or_time,
    is_full_name,
)

_LABEL = re.compile(
    r"[*_]*"  # It may be marked as bold.
    r"([^\W\d][\w.-]{0,19}(?: [^\W\d]{1,12}){0,2})"  # It has up to three words.
    r"[*_]* ?[:\uff1a](?!//)"  # It ends in a colon, but not in that of a web address.
)
_LABEL_WITHIN_LINE = re.compile(r"[^\W\d]{1,20} ?[:\uff1a] ")
_FEWEST_LABELS_IN_ONE_LINE = 3
_FROM = re.compile(r"(?i)from|von|fra|fr\xe5n|van|de|da|od|l\xe4hett\xe4j\xe4|\u043e\u0442")
_ENDS_IN_PHONE_NUMBER = re.compile(r"[+(0][\d ()/-]{7,}\Z")
_PLAIN_RULE = re.compile(r"[-_=\u2014]{5,}")
# Outlook puts two to four words between exactly five dashes.
_OUTLOOKS_RULE = re.compile(r"-{5}[^\W\d]+(?:[ '][^\W\d]+){1,3}-{5}")


class Header(NamedTuple):
    """A run of labelled lines, which may or may not be the header of a quote."""

    is_under_rule: bool
    # The labelled lines, and between them those that a long value was wrapped to.
    lines: Sequence[str]


class _LabelledValue(NamedTuple):
    label: str
    value: str


def starts_with_label(line: str) -> bool:
    return bool(_LABEL.match(line))


def has_many_labels(text: str) -> bool:
    """Tells whether the text has enough labels to be a header that lost its line breaks."""
    return len(_LABEL_WITHIN_LINE.findall(text)) >= _FEWEST_LABELS_IN_ONE_LINE


def header_at_start(lines: Sequence[str]) -> Header:
    """Returns the lines like "From: Nora" with which `lines` begin. There may be none.

    A line of dashes, called a rule, may stand above them. It is not among the returned lines.
    """
    if _PLAIN_RULE.fullmatch(lines[0]) or TITLED_RULE.fullmatch(lines[0]):
        return Header(is_under_rule=True, lines=_labelled_lines(lines[1:]))
    return Header(is_under_rule=False, lines=_labelled_lines(lines))


def _labelled_lines(lines: Sequence[str]) -> Sequence[str]:
    """Returns the lines at the start that have a label, such as "From:".

    A single line without a label may stand between two of them, since a long value is wrapped.
    """
    end = 0
    for index, line in enumerate(lines):
        is_right_below_label = end > 0 and index == end
        if _LABEL.match(line):
            end = index + 1
        elif not (line and is_right_below_label):
            break
    return lines[:end]


def _labelled_values(header: Header) -> list[_LabelledValue]:
    values = []
    for line in header.lines:
        if label := _LABEL.match(line):
            values.append(_LabelledValue(label[1], line[label.end() :]))
    return values


def header_length(lines: Sequence[str]) -> int:
    """Returns how many of the first lines are the header above a quote: "From: ...", "Sent: ...".

    A line of dashes above the header is counted too. Returns 0 if there is no header.
    """
    header = header_at_start(lines)
    if _is_made_by_program(header) or _OUTLOOKS_RULE.fullmatch(lines[0]):
        return len(header.lines) + 1 if header.is_under_rule else len(header.lines)
    return 1 if _is_header_in_one_line(lines[0]) else 0


def _is_header_in_one_line(line: str) -> bool:
    """Tells whether the line is a whole header ("From: ... Sent: ...") that lost its breaks."""
    if not (has_many_labels(line) and _LABEL.match(line.lstrip("-_ "))):
        return False
    return bool(ADDRESS.search(line)) and has_date_or_time(line)


def _is_made_by_program(header: Header) -> bool:
    """Tells a mail program's header from a signature or a letterhead, which have labels too."""
    labels = [label for label, _ in _labelled_values(header)]
    if len(labels) < 2:
        return False
    lines_with_address = [line for line in header.lines if ADDRESS.search(line)]
    has_date = any(DATE.search(line) for line in header.lines)
    has_time = any(TIME.search(line) for line in header.lines)
    starts_with_from = bool(_FROM.fullmatch(labels[0]))
    if has_date and has_time:
        # A date with a time is nearly proof, so any further clue will do.
        return (
            bool(lines_with_address) or starts_with_from or header.is_under_rule or len(labels) > 2
        )
    has_phone_number = any(_ENDS_IN_PHONE_NUMBER.search(line) for line in header.lines)
    is_signature = has_phone_number and not starts_with_from
    if is_signature:
        return False
    # Otherwise it takes two clues, and each line with an address is one.
    clues = [has_date or has_time, starts_with_from, header.is_under_rule, len(labels) > 3]
    return len(lines_with_address) + clues.count(True) >= 2


def header_names_sender(header: Header) -> bool:
    """Tells whether a header of several lines says who wrote the quoted mail."""
    values = _labelled_values(header)
    for label, value in values:
        # "From: 7 December 2026" begins a span of time, and names no sender.
        if _FROM.fullmatch(label) and not has_date_or_time(value):
            return True
    if any(BRACKETED_ADDRESS.search(line) for line in header.lines):
        return True
    # The labels may be in a language that we don't know. But in every language, the first line has
    # the sender, and the second mostly has the date.
    first = values[0]
    # "E-Mail: nora@example.org" is how a letterhead gives an address.
    is_letterhead = "mail" in first.label.lower()
    if ADDRESS.search(first.value) and not is_letterhead:
        return True
    return _is_name(first.value, header.is_under_rule) and has_date_or_time(header.lines[1])


def _is_name(value: str, is_under_rule: bool) -> bool:
    """Tells whether a header's value is a person's name.

    If the header stands under a line of dashes, a single word can be a name too.
    """
    if is_full_name(value.strip(" *_").split()):
        return True
    return is_under_rule and value.istitle() and not has_date_or_time(value)
