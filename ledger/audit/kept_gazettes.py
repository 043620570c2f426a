"""Holds the log to a gazette that a player has kept, which a chain of seals cannot do by itself."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from events.common import Amended
from events.errors import PitbookError
from ledger.history import Entry, History
from ledger.intake.text import decode, read_bytes
from projections.reports import layout
from projections.reports.report import Report
from projections.wording import LANGUAGES, Wording

MAX_GAZETTE_BYTES = 25_000_000
_SEAL = "[0-9a-f]{64}"
_LABELLED_SEAL = re.compile(rf"\b(?:Seal|Siegel):[\s>]*({_SEAL})\b")
_TAG = re.compile(r"<[^<>]*>")


def compare_gazette(history: History, kept: Path, say: Wording) -> Report:
    """`kept` is a file, or the seal itself."""
    bare = re.fullmatch(rf"(?:Seal:|Siegel:)?\s*({_SEAL})\s*", str(kept), re.IGNORECASE)
    text = "" if bare else decode(read_bytes(kept, MAX_GAZETTE_BYTES), kept)
    seal = bare[1].lower() if bare else _seal_in(text, kept)
    entries = [entry for entry in history.entries if entry.commit.seal == seal]
    if not entries:
        last = history.log.commits[-1].number
        return _finding(seal, False, [say("audit.against.unknown", seal=seal, last=last)])
    number = entries[0].commit.number
    sentences, ok = [say("audit.against.known", seal=seal, commit=number)], True
    if printed := _printed_in(history, entries, text):
        entry, gazette = printed
        entries, difference = [entry], _first_difference(gazette, text)
        ok = difference is None
        key = "audit.against.same_text" if ok else "audit.against.other_text"
        sentences.append(say(key, file=str(kept), round=entry.round, line=difference))
    sentences += _later_corrections(history, entries, say)
    return _finding(seal, ok, sentences)


def _finding(seal: str, ok: bool, sentences: list[str]) -> Report:
    text = "\n".join(layout.sentences(sentences, ""))
    return Report(text, {"seal": seal, "same": ok, "text": " ".join(sentences)}, ok)


def _as_json(text: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return None


def _seal_in(text: str, path: Path) -> str:
    match _as_json(text):
        case {"proof": {"seal": str(seal)}} if seal:
            return seal
    # The last one: players' text comes earlier, and could imitate the label.
    seals = _LABELLED_SEAL.findall(html.unescape(_TAG.sub(" ", text)))
    seals = seals or re.findall(rf"\A\s*({_SEAL})\s*\Z", text)
    if not seals:
        raise PitbookError(
            f"{path} has no seal. A gazette ends in a line `Seal:` or `Siegel:` with 64 hex "
            "digits; you can also give just those to --against."
        )
    return str(seals[-1])


def _words(text: str) -> str:
    """What is left of a text after any mail program has wrapped and quoted it."""
    return re.sub(r"[\s>]+", "", text)


def _printed_in(history: History, entries: list[Entry], text: str) -> tuple[Entry, Report] | None:
    """The gazette that the file sets out to be, unless it holds little more than the seal."""
    data, words = _as_json(text), _words(text)
    for entry in (entry for entry in entries if text and entry.round):
        before, after = history.state_after(entry.after), history.state_after(entry)
        for lang in LANGUAGES:
            gazette = history.game.gazette(
                before, history.play(entry), after, history.wording(lang)
            )
            if isinstance(data, dict):
                if (data.get("round"), data.get("lang")) == (entry.round, lang):
                    return entry, gazette
            elif _words("".join(gazette.text.split("\n")[:3])) in words:
                return entry, gazette
    return None


def _first_difference(gazette: Report, kept: str) -> str | None:
    """The first line of the true gazette that the kept one doesn't have in its place."""
    if isinstance(data := _as_json(kept), dict):
        return next((key for key, value in gazette.data.items() if data.get(key) != value), None)
    lines, words = gazette.text.split("\n"), _words(kept)
    position = words.index(_words("".join(lines[:3])))
    for line in lines:
        if not words.startswith(_words(line), position):
            return line.strip()
        position += len(_words(line))
    return None


def _later_corrections(history: History, entries: list[Entry], say: Wording) -> Iterator[str]:
    last = entries[-1]
    for later in history.entries:
        replays = later.round == last.round and later.commit.number > last.commit.number
        if last.round and replays and (note := history.play(later).first(Amended)):
            yield say(
                "audit.against.corrected",
                round=later.round,
                edition=later.edition,
                commit=later.commit.number,
                reason=note.reason,
            )
