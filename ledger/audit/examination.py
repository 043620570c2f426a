"""Finds the seals and gazettes in one text, and compares each with what the log gives."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, Generic, NamedTuple

from events.common import START, Amended, DiceCommitted
from events.errors import PitbookError
from ledger.audit.gazette_forms import MOST_SIGNPOST_LETTERS, GazetteForms
from ledger.audit.kept_text import Printed, squeezed, visible
from ledger.audit.one_reading import only_reading
from ledger.audit.seals import LABELS, SEAL, refuse_look_alike, typed_seal
from ledger.core.history import History, PlayRef
from ledger.files.text import mended, one_line
from projections.core.archive import Archive
from projections.core.fold import S
from projections.core.report import Report
from projections.core.sentences import in_words
from projections.render import layout

MAX_SEALS = 100
_MOST_COMPARED = 10
# Any short word will do before a seal that the log has: the label may have look-alike letters.
_LABELLED_SEAL = re.compile(rf"\b(\w{{4,6}}):[\s>]*({SEAL})\b")
_LONE_SEAL = re.compile(rf"(?m)^()[ >]*({SEAL}) *$")
# The sentence before a gazette's seal ends in the number of its commit, or nearly.
_COMMIT_NUMBER = re.compile(r"(?i)commit[\s>]+([0-9]{1,9})\b\D{0,40}\Z")
_UNDERLINE = "=" * 10


class NoSealError(PitbookError):
    """A file holds no gazette, nor a gazette's seal."""


class Comparison(NamedTuple):
    """Of the log with something that a player has kept."""

    report: Report
    cautions: Sequence[str] = ()
    # What to call it, if no more than its seal could be checked.
    only_seal: str = ""
    # The plays whose gazettes it was compared with.
    gazettes: Sequence[PlayRef] = ()
    # The log lacks its seal, and it may be from after the log's end.
    may_be_newer: bool = False
    # The report's sentences, with those about the file before those about its seal.
    about_file_first: Sequence[str] = ()
    # Its text without its gazettes, and those of the cautions that are about that.
    rest: str = ""
    cautions_on_rest: Sequence[str] = ()
    # It is not `ok` only because the player must first answer a question.
    is_undecided: bool = False


class Examination(Generic[S]):
    def __init__(self, history: History[S], archive: Archive[S], name: str) -> None:
        self._history = history
        self._archive = archive
        self._say = archive.say
        self._name = name
        self._by_seal: dict[str, list[PlayRef]] = {}
        for ref in history.refs:
            self._by_seal.setdefault(ref.commit.seal, []).append(ref)
        self._seal = ""
        self._is_contradicted = False
        self._has_later_seal = False
        self._about_seals: list[str] = []
        self._about_file: list[str] = []
        self._cautions: list[str] = []
        self._rest = ""
        self._cautions_on_rest: list[str] = []
        # By seal, the play whose gazette the file has been compared with, if any.
        self._compared: dict[str, PlayRef | None] = {}

    def comparison(self) -> Comparison:
        later = [
            sentence
            for seal, ref in self._compared.items()
            for sentence in self._later_corrections(ref or self._by_seal[seal][-1])
        ]
        sentences = list(dict.fromkeys([*self._about_seals, *self._about_file, *later]))
        is_same = not (self._is_contradicted or self._has_later_seal)
        is_whole = all(self._compared.values())
        data = {
            "seal": self._seal,
            "same": is_same,
            "text": " ".join(sentences),
            "only_seal": not is_whole,
        }
        return Comparison(
            Report("\n".join(layout.sentences(sentences, "")), data, is_same),
            cautions=list(dict.fromkeys([*self._cautions, *self._cautions_on_rest])),
            only_seal="" if is_whole else self._name,
            gazettes=[ref for ref in self._compared.values() if ref],
            may_be_newer=self._has_later_seal and not self._is_contradicted,
            about_file_first=list(dict.fromkeys([*self._about_file, *later, *self._about_seals])),
            rest=self._rest,
            cautions_on_rest=self._cautions_on_rest,
        )

    def _words(self, key: str, **fields: object) -> str:
        return self._say(f"audit.against.{key}", file=self._name, **fields)

    def _look_up(self, seal: str) -> None:
        self._seal = self._seal or seal
        if refs := self._by_seal.get(seal):
            self._compared.setdefault(seal, None)
            self._about_seals.append(self._words("known", seal=seal, commit=refs[0].commit.number))
        else:
            last = self._history.log.commits[-1].number
            self._about_seals.append(self._words("unknown", seal=seal, last=last))

    def _note_unknown(self, seal: str, text: str, commit: int | None, *, has_heading: bool) -> None:
        """Looks for an honest reason why the log lacks a text's seal."""
        campaign = self._history.state(START).name
        if has_heading and squeezed(visible(mended(campaign))) not in squeezed(text):
            raise PitbookError(self._words("other_campaign", campaign=campaign))
        self._look_up(seal)
        # An announcement's notice names no commit.
        if commit is None or commit > self._history.log.commits[-1].number:
            self._has_later_seal = True
        else:
            self._is_contradicted = True

    def of_bare_seal(self, seal: str) -> None:
        if seal not in self._by_seal:
            refuse_look_alike(self._history, seal, self._say)
            self._is_contradicted = True
        self._look_up(seal)

    def _editions(self, seal: str, text: str) -> list[GazetteForms[S]]:
        """A commit can hold thousands of rounds. A whole gazette has its own round's commitment."""
        history, letters = self._history, squeezed(text)
        # An announcement has no gazette. What claims to be one is held against the last.
        refs = [ref if ref.round else ref.after or ref for ref in self._by_seal[seal]]
        named = [r for r in refs if history.play(r).all(DiceCommitted)[-1].commitment in letters]
        chosen = (named or refs)[-_MOST_COMPARED:]
        languages = sorted(self._say.languages, key=lambda lang: lang != self._say.lang)
        return [GazetteForms(history, ref, lang) for ref in chosen for lang in languages]

    def _conclude(self, seal: str, ref: PlayRef, key: str, *difference: str) -> None:
        self._compared[seal] = ref
        if difference:
            self._is_contradicted = True
        sides = dict(zip(("expected", "found"), difference, strict=False))
        self._about_file.append(self._words(key, round=self._archive.title(ref.round), **sides))

    def of_json(self, seal: str, data: dict[str, Any], text: str) -> None:
        if seal not in self._by_seal:
            commit = data["proof"].get("commit")
            commit = commit if isinstance(commit, int) else 0
            self._note_unknown(seal, str(data.get("campaign")), commit, has_heading=True)
            return
        self._look_up(seal)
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

    def of_text(self, text: str, *, is_page: bool) -> None:
        """Reads from the end: players' text comes before the seal, and could imitate its label."""
        if bare := typed_seal(text):
            self.of_bare_seal(bare)
            return
        self._rest = text
        marks = self._seals_in(text)
        end = len(text)
        examined = None
        while marks := [mark for mark in marks if mark.end() <= end]:
            *earlier, mark = marks
            start = self._start_of_piece(text, earlier, mark)
            if mark[2] in self._by_seal:
                self._look_up(mark[2])
                editions = self._editions(mark[2], text[: mark.end()])
                examined = (mark[2], editions)
                self._uncovered(text[mark.end() : end], "after", *examined)
                end = self._of_piece(text, start, mark, editions, is_page=is_page)
            else:
                self._of_unknown_piece(text[start : mark.end()], mark, is_page=is_page)
                end = start
        if examined:
            self._uncovered(text[:end], "before", *examined)

    def _start_of_piece(self, text: str, earlier: list[re.Match[str]], mark: re.Match[str]) -> int:
        """Gives the end of the seal before. One that the log lacks may be a player's joke."""
        if earlier and not squeezed(text[earlier[-1].end() : mark.start()]):
            return earlier[-1].end()
        return max((own.end() for own in earlier if own[2] in self._by_seal), default=0)

    def _of_piece(
        self,
        text: str,
        start: int,
        mark: re.Match[str],
        editions: list[GazetteForms[S]],
        *,
        is_page: bool,
    ) -> int:
        """Examines what ends in a seal of the log, and gives the place where that begins."""
        seal = mark[2]
        gazette_start = self._start_of_gazette(text[: mark.end()], seal, editions)
        if gazette_start is not None:
            self._rest = self._rest[:gazette_start] + self._rest[mark.end() :]
            return gazette_start
        self._judge(text[start : mark.end()], seal, editions, is_page=is_page)
        # A text gazette keeps its seal, by which the reader of sheets knows its end.
        if _UNDERLINE not in text[start : mark.start()]:
            self._rest = self._rest[: mark.start()] + self._rest[mark.end() :]
        return start

    def _of_unknown_piece(self, piece: str, mark: re.Match[str], *, is_page: bool) -> None:
        seal = mark[2]
        if typed_seal(piece) or not mark[1]:
            self.of_bare_seal(seal)
            return
        number = _COMMIT_NUMBER.search(piece.removesuffix(seal)[-200:])
        commit = int(number[1]) if number else None
        if commit is None:
            refuse_look_alike(self._history, seal, self._say)
        self._note_unknown(seal, piece, commit, has_heading=is_page or _UNDERLINE in piece)

    def _seals_in(self, text: str) -> list[re.Match[str]]:
        labelled = _LABELLED_SEAL.finditer(text)
        marks = [mark for mark in labelled if mark[1] in LABELS or mark[2] in self._by_seal]
        if not marks:
            # A receipt's hash and a gazette's seed stand alone too, but under a line with a colon.
            lone = _LONE_SEAL.finditer(text)
            marks = [own for own in lone if not text[: own.start()].rstrip("> \n").endswith(":")]
        if not marks:
            raise NoSealError(
                f"{self._name} has no seal. A gazette ends in a line `Seal:` or `Siegel:` with 64 "
                "hex digits."
            ).remedied_by("seal")
        if len(marks) > MAX_SEALS:
            raise PitbookError(f"{self._name} has over {MAX_SEALS} seals. Give one gazette a file.")
        return marks

    def _start_of_gazette(
        self, text: str, seal: str, editions: list[GazetteForms[S]]
    ) -> int | None:
        """Finds the gazette that the text ends in, if it does."""
        for edition in editions:
            for form in edition.forms():
                if (start := form.start_in(text)) is not None:
                    self._conclude_same(seal, edition, form)
                    return start
        for edition in editions:
            for form in edition.forms():
                ways = {"address": form.start_but_for_addresses, "signs": form.start_but_for_signs}
                for what, start_in in ways.items():
                    if found := start_in(text):
                        start, shown = found
                        self._conclude_same(seal, edition, form)
                        caution = self._say(f"audit.caution.{what}", file=self._name, text=shown)
                        self._cautions.append(caution)
                        return start
        return None

    def _conclude_same(self, seal: str, edition: GazetteForms[S], form: Printed) -> None:
        self._conclude(seal, edition.ref, "same_text" if form is edition.text else "same_page")

    def _imitation(
        self, text: str, seal: str, editions: list[GazetteForms[S]]
    ) -> tuple[GazetteForms[S], Printed] | None:
        """The gazette that a text could be taken for, as a whole."""
        forms = [(own, form) for own in editions for form in own.forms()]
        edition, form = max(forms, key=lambda pair: pair[1].likeness(text))
        has_proof = re.search(SEAL, text.replace(seal, ""))
        is_long = 2 * len(squeezed(text)) >= len(form.letters)
        return (edition, form) if is_long and (has_proof or form.likeness(text) > 0.3) else None

    def _judge(
        self, text: str, seal: str, editions: list[GazetteForms[S]], *, is_page: bool
    ) -> None:
        """A text that ends in a true seal, and is not its gazette."""
        letters = squeezed(text)
        is_excerpt = any(
            form.letters.endswith(letters) or form.is_shortened_in(text)
            for edition in editions
            for form in edition.forms()
        )
        is_true = is_excerpt or self._is_notice(text, seal)
        if not is_true and (imitated := self._imitation(text, seal, editions)):
            edition, form = imitated
            if is_page or form is edition.text or not edition.could_be_copied_as(text):
                self._conclude(seal, edition.ref, "other_text", *form.first_difference(text))
                return
        self._about_file.append(self._words("seal_only"))

    def _is_notice(self, text: str, seal: str) -> bool:
        """Whether it has the words of the announcement that has this seal, and little else."""
        ref = self._by_seal[seal][0]
        if ref.round:
            return False
        letters = squeezed(text)
        for lang in self._say.languages:
            say = self._history.wording(lang)
            events = self._history.play(ref).events
            notice = squeezed(visible(mended("".join(in_words(event, say) for event in events))))
            if notice in letters and len(letters) - len(notice) <= MOST_SIGNPOST_LETTERS:
                return True
        return False

    def _uncovered(self, text: str, side: str, seal: str, editions: list[GazetteForms[S]]) -> None:
        if not squeezed(text):
            return
        # Anything else beside a gazette, such as half of another, proves nothing.
        claims_to_be_it = any(edition.commitment in squeezed(text) for edition in editions)
        is_harmless = text.lstrip().startswith("{") or any(own.has_piece(text) for own in editions)
        is_rival = claims_to_be_it and not is_harmless
        if is_rival and (imitated := self._imitation(text, seal, editions)):
            self._conclude(seal, imitated[0].ref, "other_text", *imitated[1].first_difference(text))
        words = one_line(text[:1000]).strip("> ")
        quoted = words if len(words) < 120 else f"{words[:117]}..."
        caution = self._say(f"audit.caution.{side}", file=self._name, text=quoted)
        self._cautions_on_rest.append(caution)

    def _later_corrections(self, last: PlayRef) -> Iterator[str]:
        history = self._history
        if not last.round:
            return
        if last.round not in history.in_force:
            yield self._words("retracted", round=last.round)
        for later in history.editions(last.round)[last.edition :]:
            if note := history.play(later).first(Amended):
                yield self._words(
                    "corrected",
                    round=self._archive.title(later.round),
                    edition=later.edition,
                    commit=later.commit.number,
                    reason=note.reason,
                )
