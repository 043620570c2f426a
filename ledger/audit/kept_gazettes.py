"""Holds the log to a gazette that a player has kept, which a chain of seals cannot do by itself."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from statistics import fmean

from events.common import Amended, DiceCommitted
from events.errors import PitbookError
from events.languages import LANGUAGES
from ledger.core.history import History, PlayRef
from ledger.files.given import MAX_FILE_BYTES, GivenFile
from ledger.files.text import decode, mended
from projections.core.fold import S
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout

_MOST_COMPARED = 200
_SEAL = "[0-9a-f]{64}"
_LABELLED_SEAL = re.compile(rf"\b(?:Seal|Siegel):[\s>]*({_SEAL})\b")
_TAG = re.compile(r"<[^<>]*>")


def typed_seal(typed: str) -> str | None:
    found = re.fullmatch(rf"(?:Seal:|Siegel:)?\s*({_SEAL})\s*", typed, re.IGNORECASE)
    return found[1].lower() if found else None


def compare_gazette(history: History[S], kept: GivenFile | str, say: Wording) -> Report:
    """`kept` is a file, or the seal itself."""
    name, text = (kept.name, _text_of(kept)) if isinstance(kept, GivenFile) else ("", "")
    seal = kept if isinstance(kept, str) else _seal_in(text, name)
    refs = [ref for ref in history.refs if ref.commit.seal == seal]
    if not refs:
        last = history.log.commits[-1].number
        return _finding(seal, False, [say("audit.against.unknown", seal=seal, last=last)])
    number = refs[0].commit.number
    sentences, ok = [say("audit.against.known", seal=seal, commit=number)], True
    if printed := _printed_in(history, refs, text):
        ref, gazette = printed
        refs, difference = [ref], _first_difference(gazette, text)
        ok, (expected, found) = difference is None, difference or ("", "")
        key = "audit.against.same_text" if ok else "audit.against.other_text"
        sentences.append(say(key, file=name, round=ref.round, expected=expected, found=found))
    elif text:
        sentences.append(say("audit.against.seal_only", file=name))
    sentences += _later_corrections(history, refs, say)
    return _finding(seal, ok, sentences)


def _text_of(file: GivenFile) -> str:
    data = file.within(MAX_FILE_BYTES)
    if not file.name.lower().endswith(".eml"):
        return decode(data, file.name)
    from ledger.mail.reading import read_mail

    return "\n".join(text.versions[0] for text in read_mail(data, file.name).texts)


def _finding(seal: str, ok: bool, sentences: list[str]) -> Report:
    text = "\n".join(layout.sentences(sentences, ""))
    return Report(text, {"seal": seal, "same": ok, "text": " ".join(sentences)}, ok)


def _as_json(text: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return None


def _seal_in(text: str, name: str) -> str:
    match _as_json(text):
        case {"proof": {"seal": str(seal)}} if seal:
            return seal
    # The last one: players' text comes earlier, and could imitate the label.
    seals = _LABELLED_SEAL.findall(html.unescape(_TAG.sub(" ", text)))
    seals = seals or re.findall(rf"\A\s*({_SEAL})\s*\Z", text)
    if not seals:
        raise PitbookError(
            f"{name} has no seal. A gazette ends in a line `Seal:` or `Siegel:` with 64 hex digits."
        ).remedied_by("seal")
    return str(seals[-1])


def _words(text: str) -> str:
    """What is left of a text after any mail program has wrapped and quoted it."""
    return re.sub(r"[\s>]+", "", text)


def _printed_in(
    history: History[S], refs: list[PlayRef], text: str
) -> tuple[PlayRef, Report] | None:
    """The gazette that the file is most like, if it has at least half of it."""
    if text.lstrip().startswith("<"):
        return None
    data, words = _as_json(text), _words(text)

    def likeness(gazette: Report) -> float:
        if isinstance(data, dict):
            return 0.5 + fmean(data.get(key) == value for key, value in gazette.data.items())
        return fmean(_words(line) in words for line in gazette.text.split("\n") if line)

    # An amendment can hold thousands of rounds. A whole gazette has its own round's commitment.
    named = [
        e for e in refs if e.round and history.play(e).all(DiceCommitted)[-1].commitment in words
    ]
    refs = named or refs[-_MOST_COMPARED:]
    printed = [
        (e, _as_read(history.gazette(e, lang)))
        for e in refs
        if text and e.round
        for lang in LANGUAGES
    ]
    best = max(printed, key=lambda pair: likeness(pair[1]), default=None)
    return best if best and likeness(best[1]) >= 0.5 else None


def _as_read(gazette: Report) -> Report:
    """A player's garbled letters are in the log as they came, and are mended in a kept file."""
    return Report(mended(gazette.text), json.loads(mended(gazette.json())))


def _first_difference(gazette: Report, kept: str) -> tuple[str, str] | None:
    """The first line of the true gazette that the kept one lacks, and what it has there."""
    if isinstance(data := _as_json(kept), dict):
        true, found = (
            json.dumps(d, indent=0, ensure_ascii=False).split("\n") for d in (gazette.data, data)
        )
        pairs = zip_longest(true, found, fillvalue="") if data != gazette.data else ()
        return next(((a, b) for a, b in pairs if a != b), None)
    lines, words = gazette.text.split("\n"), _words(kept)
    position = max(0, words.find(_words(lines[0])))
    for line in lines:
        if not words.startswith(_words(line), position):
            return line.strip(), _line_at(kept, position)
        position += len(_words(line))
    return None


def _line_at(text: str, position: int) -> str:
    for line in text.split("\n"):
        if (position := position - len(_words(line))) < 0:
            return line.strip(" >")[:200]
    return ""


def _later_corrections(history: History[S], refs: list[PlayRef], say: Wording) -> Iterator[str]:
    last = refs[-1]
    if last.round and last.round not in history.in_force:
        yield say("audit.against.retracted", round=last.round)
    for later in history.refs:
        replays = later.round == last.round and later.commit.number > last.commit.number
        if last.round and replays and (note := history.play(later).first(Amended)):
            yield say(
                "audit.against.corrected",
                round=later.round,
                edition=later.edition,
                commit=later.commit.number,
                reason=note.reason,
            )
