"""A text as it compares with another, after any mail program has wrapped and quoted it."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from statistics import fmean

from ledger.files.text import normalise

# A site parts its links by dots.
_GAP = re.compile(r"[\s>\xb7]+")
# They would show the letters that follow in another order.
_OVERRIDES = re.compile("[\u202d\u202e]")
_MAIL_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_LONGEST_DISGUISE = 100
# What encodings and mail programs leave alone, and what they add.
_STURDY = re.compile(r"[A-Za-z\d,.+\-\u2212]")
_OMISSION = re.compile(r"(?i)[> ]*[\[(<]?(?:\.\.\.|\u2026|snip|schnipp)[\])>]?\s*")
_ADDED_LINK = re.compile(r"<(?:https?|mailto):[^<>\s]*>")
_LETTERS = re.compile(r"[^\W\d_]+")


def squeezed(text: str) -> str:
    return _GAP.sub("", text)


def visible(text: str) -> str:
    return normalise(_OVERRIDES.sub("[reversed]", text))


def _shape(text: str) -> str:
    """What stays when names are swapped, or letters replaced by others that look like them."""
    return _LETTERS.sub("a", squeezed(text))


def _sturdy_signs(text: str) -> list[re.Match[str]]:
    return list(_STURDY.finditer(_ADDED_LINK.sub(lambda link: " " * len(link[0]), text)))


def _skeleton(signs: list[re.Match[str]]) -> str:
    return "".join(sign[0] for sign in signs).replace("\u2212", "-")


class Printed:
    """The lines of a gazette as the log gives them."""

    def __init__(self, text: str) -> None:
        self.text = visible(text)
        self.lines = [line.strip() for line in self.text.split("\n") if squeezed(line)]
        self.letters = squeezed(self.text)

    def start_in(self, kept: str) -> int | None:
        """Where it begins, if `kept` ends in it."""
        if not squeezed(kept).endswith(self.letters):
            return None
        start = _position_of(len(squeezed(kept)) - len(self.letters), kept)
        # "1 23" is not "12 3".
        return start if self._gaps_between_digits <= _gaps(kept[start:]) else None

    def start_but_for_addresses(self, kept: str) -> tuple[int, str] | None:
        """Like `start_in`, for a host that disguises mail addresses. Gives one as it is shown."""
        if "@" not in self.text:
            return None
        *pieces, last = map(squeezed, _MAIL_ADDRESS.split(self.text))
        letters = squeezed(kept)
        if not (pieces and letters.endswith(last)):
            return None
        start = len(letters) - len(last)
        disguises = []
        for piece in reversed(pieces):
            found = letters.rfind(piece, max(0, start - len(piece) - _LONGEST_DISGUISE), start)
            if found < 0:
                return None
            disguises.append(
                kept[_position_of(found + len(piece), kept) : _position_of(start, kept)]
            )
            start = found
        changed = [own for own in disguises if squeezed(own) not in self.letters]
        return _position_of(start, kept), " ".join((changed or disguises)[0].split())

    def start_but_for_signs(self, kept: str) -> tuple[int, str] | None:
        """Like `start_in`, where accents, emoji or quotation marks differ. Gives one such line."""
        own = _skeleton(_sturdy_signs(self.text))
        signs = _sturdy_signs(kept)
        if not _skeleton(signs).endswith(own):
            return None
        first = signs[-len(own)].start()
        changed = [line for line in kept[first:].split("\n") if squeezed(line) not in self.letters]
        if not changed or _numbers(kept[first:]) != _numbers(self.text):
            return None
        # What stands before the first letter of a gazette is a ruled line.
        return len(kept[:first].rstrip("=>| \n")), " ".join(changed[0].split())[:200]

    def is_shortened_in(self, kept: str) -> bool:
        """Whether `kept` only leaves lines out, and shows that by quoting or by a mark."""
        lines = kept.rstrip().split("\n")
        if lines[-1].startswith(">"):
            lines = [line for line in lines if line.startswith(">")]
        elif not any(map(_OMISSION.fullmatch, lines)):
            return False
        return all(squeezed(line) in self.letters or _OMISSION.fullmatch(line) for line in lines)

    @cached_property
    def _gaps_between_digits(self) -> set[int]:
        return {n for n in _gaps(self.text) if n and self.letters[n - 1 : n + 1].isdecimal()}

    def likeness(self, kept: str) -> float:
        """Half by the lines that `kept` has, and half by those whose shape it has."""
        letters, shape = squeezed(kept), _shape(kept)
        return (
            fmean(
                (squeezed(line) in letters) + (len(own := _shape(line)) > 3 and own in shape)
                for line in self.lines
            )
            / 2
        )

    def first_difference(self, kept: str) -> tuple[str, str]:
        """The first line that `kept` lacks, and what it has there."""
        letters, gaps = squeezed(kept), _gaps(kept)
        start = letters.find(squeezed(self.lines[0]))
        position = start = max(0, len(letters) - len(self.letters)) if start < 0 else start
        moved = [n + start for n in self._gaps_between_digits if n + start not in gaps]
        for line in self.lines:
            end = position + len(own := squeezed(line))
            if not letters.startswith(own, position) or any(position <= n < end for n in moved):
                return line, _line_at(_position_of(position, kept), kept)
            position = end
        return "", _line_at(_position_of(position, kept), kept)


def has_all(kept: str, passages: Sequence[str]) -> bool:
    """Whatever a browser or a PDF has made of their case and their hyphens."""
    letters, *wanted = (
        squeezed(visible(own)).casefold().replace("-", "") for own in (kept, *passages)
    )
    return all(passage in letters for passage in wanted)


def _numbers(text: str) -> list[str]:
    return re.findall(r"\d+", _ADDED_LINK.sub(" ", text))


def _gaps(text: str) -> set[int]:
    """By the number of letters before each."""
    return set(accumulate(map(len, _GAP.split(text))))


def _position_of(letter: int, text: str) -> int:
    position = letter
    for gap in _GAP.finditer(text):
        if gap.start() > position:
            break
        position += len(gap[0])
    return position


def _line_at(position: int, text: str) -> str:
    line = text[text.rfind("\n", 0, position) + 1 :].partition("\n")[0]
    return " ".join(line.strip(" >").split())[:200]
