"""Holds the log to a gazette that a player has kept, which a chain of seals cannot do by itself."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import zip_longest
from typing import Generic, NamedTuple

from events.common import Amended, DiceCommitted
from events.errors import PitbookError
from ledger.audit.kept_text import Printed, has_all, squeezed, visible
from ledger.audit.one_reading import only_reading
from ledger.core.history import History, PlayRef
from ledger.files.given import MAX_FILE_BYTES, GivenFile
from ledger.files.text import as_saved, mended, one_line
from projections.core.fold import S
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout
from projections.render.document import Page
from projections.render.page_words import Passage, SavedPage, passages_of

MAX_SEALS = 100
_MOST_COMPARED = 10
_MOST_SIGNPOST_LETTERS = 600
_SEAL = "[0-9a-f]{64}"
_LABELS = ("Seal", "Siegel", "Segl")
# Any short word will do before a seal that the log has: the label may have look-alike letters.
_LABELLED_SEAL = re.compile(rf"\b(\w{{4,6}}):[\s>]*({_SEAL})\b")
_PAGE = re.compile(r"\s*<(?:!doctype html|html)", re.IGNORECASE)


class Comparison(NamedTuple):
    """Of the log with something that a player has kept."""

    report: Report
    cautions: Sequence[str] = ()
    # What to call it, if no more than its seal could be checked.
    only_seal: str = ""


def typed_seal(typed: str) -> str | None:
    found = re.fullmatch(rf"\s*(?:Seal:|Siegel:|Segl:)?\s*({_SEAL})\s*", typed, re.IGNORECASE)
    return found[1].lower() if found else None


def compare_gazette(history: History[S], kept: GivenFile | str, say: Wording) -> Comparison:
    """`kept` is a file, or the seal itself."""
    if isinstance(kept, str):
        examination = _Examination(history, say("audit.typed_seal"), say)
        examination.look_up(kept)
        return examination.comparison()
    examination = _Examination(history, kept.name, say)
    parts = _parts_of(kept)
    match [_as_json(text) for text, _ in parts]:
        case [dict({"proof": {"seal": str(seal)}}) as data] if seal:
            examination.of_json(seal, data, parts[0][0])
        case _:
            examination.of_texts(parts)
    return examination.comparison()


def _parts_of(file: GivenFile) -> list[tuple[str, bool]]:
    """Each text, and whether it would be shown as HTML."""
    data, name = file.within(MAX_FILE_BYTES), file.name.lower()
    if name.endswith(".eml"):
        from ledger.mail.reading import read_mail

        return read_mail(data, file.name, converts_html=False).parts
    text = as_saved(data, file.name)
    return [(text, name.endswith((".html", ".htm")) or bool(_PAGE.match(text)))]


def gazette_on_page(history: History[S], words: str, signposts: str) -> str:
    """Without what a site puts around a gazette."""
    notices = "|".join(
        re.escape(history.wording(lang)("explain.superseded", edition="0"))
        for lang in history.wording("en").languages
    ).replace("0", "[0-9]+")
    shown = re.sub(rf"(?m)^[^\S\n]*(?:{notices}).{{,40}}$", "", visible(words))
    too_many = len(squeezed(signposts)) > _MOST_SIGNPOST_LETTERS
    return f"{visible(signposts) * too_many}\n{shown}"


def _as_json(text: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return None


class _Edition(Generic[S]):
    """A gazette in one language. Garbled letters are logged as they came, but mended in a file."""

    def __init__(self, history: History[S], ref: PlayRef, lang: str) -> None:
        self._history, self.ref, self._lang = history, ref, lang

    @cached_property
    def gazette(self) -> Report:
        return self._history.gazette(self.ref, self._lang)

    @cached_property
    def text(self) -> Printed:
        return Printed(mended(self.gazette.text))

    @cached_property
    def _paper(self) -> Page:
        return self._history.paper(self.ref, self._lang)

    @cached_property
    def passages(self) -> list[Passage]:
        return list(passages_of(self._paper))

    @cached_property
    def pages(self) -> list[Printed]:
        """As it is printed today, and as the first release printed it."""
        return [
            Printed(mended("\n".join(passage.text for passage in passages)))
            for passages in (passages_of(self._paper, additions=True), self.passages)
        ]

    def forms(self) -> Iterator[Printed]:
        yield self.text
        yield from self.pages


class _Examination(Generic[S]):
    def __init__(self, history: History[S], name: str, say: Wording) -> None:
        self._history, self._name, self._say = history, name, say
        self._by_seal: dict[str, list[PlayRef]] = {}
        for ref in history.refs:
            self._by_seal.setdefault(ref.commit.seal, []).append(ref)
        self._seal, self._ok = "", True
        self._sentences: list[str] = []
        self._cautions: list[str] = []
        # By seal, the play whose gazette the file has been compared with, if any.
        self._compared: dict[str, PlayRef | None] = {}

    def comparison(self) -> Comparison:
        sentences, say = self._sentences, self._say
        for seal, ref in self._compared.items():
            sentences += _later_corrections(self._history, ref or self._by_seal[seal][-1], say)
        sentences = list(dict.fromkeys(sentences))
        whole = all(self._compared.values())
        data = {"seal": self._seal, "same": self._ok, "text": " ".join(sentences)}
        text = "\n".join(layout.sentences(sentences, ""))
        report = Report(text, data | {"only_seal": not whole}, self._ok)
        return Comparison(report, list(dict.fromkeys(self._cautions)), "" if whole else self._name)

    def _tell(self, key: str, **fields: object) -> None:
        self._sentences.append(self._say(f"audit.against.{key}", file=self._name, **fields))

    def look_up(self, seal: str) -> bool:
        self._seal = self._seal or seal
        if refs := self._by_seal.get(seal):
            self._compared.setdefault(seal, None)
            self._tell("known", seal=seal, commit=refs[0].commit.number)
        else:
            self._ok = False
            self._tell("unknown", seal=seal, last=self._history.log.commits[-1].number)
        return bool(refs)

    def _editions(self, seal: str, text: str) -> list[_Edition[S]]:
        """A commit can hold thousands of rounds. A whole gazette has its own round's commitment."""
        history, letters = self._history, squeezed(text)
        # An announcement has no gazette. What claims to be one is held against the last.
        refs = [ref if ref.round else ref.after or ref for ref in self._by_seal[seal]]
        named = [r for r in refs if history.play(r).all(DiceCommitted)[-1].commitment in letters]
        chosen = (named or refs)[-_MOST_COMPARED:]
        languages = sorted(self._say.languages, key=lambda lang: lang != self._say.lang)
        return [_Edition(history, ref, lang) for ref in chosen for lang in languages]

    def _conclude(self, seal: str, ref: PlayRef, key: str, *difference: str) -> None:
        self._compared[seal], self._ok = ref, self._ok and not difference
        self._tell(
            key, round=ref.round, **dict(zip(("expected", "found"), difference, strict=False))
        )

    def of_json(self, seal: str, data: dict[str, object], text: str) -> None:
        if not self.look_up(seal):
            return
        trues = [(e.ref, json.loads(mended(e.gazette.json()))) for e in self._editions(seal, text)]
        ref, true = max(trues, key=lambda own: sum(data.get(k) == v for k, v in own[1].items()))
        lines = [json.dumps(d, indent=0, ensure_ascii=False).split("\n") for d in (true, data)]
        try:
            if only_reading(text) == true:
                self._conclude(seal, ref, "same_text")
                return
        except ValueError:
            lines[1] = [line.strip() for line in text.split("\n")]
        pairs = zip_longest(*lines, fillvalue="")
        self._conclude(
            seal, ref, "other_text", *next(((a, b) for a, b in pairs if a != b), ("", ""))
        )

    def of_texts(self, parts: list[tuple[str, bool]]) -> None:
        """From the end: players' text comes before the seal, and could imitate its label."""
        text = "\n".join(self._shown(*part) for part in parts)
        if bare := typed_seal(text):
            self.look_up(bare)
            return
        marks = [
            m for m in _LABELLED_SEAL.finditer(text) if m[1] in _LABELS or m[2] in self._by_seal
        ]
        self._require_seals(len(marks))
        if not self.look_up(marks[-1][2]):
            return
        marks, any_page = [m for m in marks if m[2] in self._by_seal], any(p for _, p in parts)
        end = len(text)
        while marks := [mark for mark in marks if mark.end() <= end]:
            mark, earlier = marks[-1], marks[-2].end() if len(marks) > 1 else 0
            self.look_up(seal := mark[2])
            editions = self._editions(seal, text[: mark.end()])
            self._uncovered(text[mark.end() : end], "after", seal, editions)
            if (end := self._start_of_gazette(text[: mark.end()], seal, editions)) < 0:
                self._judge(text[earlier : mark.end()], seal, editions, is_page=any_page)
                end = earlier
        self._uncovered(text[:end], "before", seal, editions)

    def _require_seals(self, count: int) -> None:
        if not count:
            raise PitbookError(
                f"{self._name} has no seal. A gazette ends in a line `Seal:` or `Siegel:` with 64 "
                "hex digits."
            ).remedied_by("seal")
        if count > MAX_SEALS:
            raise PitbookError(f"{self._name} has over {MAX_SEALS} seals. Give one gazette a file.")

    def _shown(self, text: str, is_page: bool) -> str:
        if not is_page:
            return visible(text)
        page = SavedPage(text)
        return gazette_on_page(self._history, page.text, page.signposts)

    def _start_of_gazette(self, text: str, seal: str, editions: list[_Edition[S]]) -> int:
        """Of the one that the text ends in, or else -1."""
        for edition in editions:
            for form in edition.forms():
                if (start := form.start_in(text)) is not None:
                    key = "same_text" if form is edition.text else "same_page"
                    self._conclude(seal, edition.ref, key)
                    return start
        return -1

    def _imitation(
        self, text: str, seal: str, editions: list[_Edition[S]]
    ) -> tuple[_Edition[S], Printed] | None:
        """The gazette that a text could be taken for, as a whole."""
        forms = [(own, form) for own in editions for form in own.forms()]
        edition, form = max(forms, key=lambda pair: pair[1].likeness(text))
        has_proof = re.search(_SEAL, text.replace(seal, ""))
        is_long = 2 * len(squeezed(text)) >= len(form.letters)
        return (edition, form) if is_long and (has_proof or form.likeness(text) > 0.3) else None

    def _judge(self, text: str, seal: str, editions: list[_Edition[S]], *, is_page: bool) -> None:
        """A text that ends in a true seal, and is not its gazette."""
        letters = squeezed(text)
        is_excerpt = any(f.letters.endswith(letters) for own in editions for f in own.forms())
        if not is_excerpt and (imitated := self._imitation(text, seal, editions)):
            edition, form = imitated
            # Text that was copied from a page lacks what was folded, and has the charts' labels.
            prose = [own.text for own in edition.passages if own.always_shown]
            if is_page or form is edition.text or not has_all(text, prose):
                self._conclude(seal, edition.ref, "other_text", *form.first_difference(text))
                return
        self._tell("seal_only")

    def _uncovered(self, text: str, side: str, seal: str, editions: list[_Edition[S]]) -> None:
        if not squeezed(text):
            return
        if imitated := self._imitation(text, seal, editions):
            self._conclude(seal, imitated[0].ref, "other_text", *imitated[1].first_difference(text))
        words = one_line(text[:1000]).strip("> ")
        quoted = words if len(words) < 120 else f"{words[:117]}..."
        self._cautions.append(self._say(f"audit.caution.{side}", file=self._name, text=quoted))


def _later_corrections(history: History[S], last: PlayRef, say: Wording) -> Iterator[str]:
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
