"""Finds the seals and gazettes in one file, and compares each with what the log gives."""

import json
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, Generic, Literal

from events.common import START, Amended, DiceCommitted
from ledger.audit.comparison import Comparison
from ledger.audit.gazette_forms import RULED_LINE, GazetteForms
from ledger.audit.inexact_copies import Medium, has_lines_dropped, mismatch
from ledger.audit.kept_text import Difference, as_seen, last_foreign_line, letters_of
from ledger.audit.one_reading import read_strictly
from ledger.audit.seals import SealInText, refuse_look_alike, seals_in, typed_seal
from ledger.core.history import History
from ledger.core.play_ref import PlayRef
from ledger.files.text import mended, one_line
from projections.core.archive import Archive
from projections.core.fold import S
from projections.core.report import Report
from projections.render import layout

_MOST_ROUNDS_COMPARED = 10
_MOST_LETTERS_QUOTED = 120
# The sentence before a gazette's seal names the number of its commit, shortly before it ends.
_COMMIT_NUMBER = re.compile(r"(?i)commit[\s>]+([0-9]{1,9})\b\D{0,40}\Z")


class Examination(Generic[S]):
    """Examines one file. Call one of the `examine` methods, and then `comparison`."""

    def __init__(self, history: History[S], archive: Archive[S], file_name: str) -> None:
        self._history = history
        self._archive = archive
        self._say = archive.say
        self._file_name = file_name
        self._refs_by_seal: dict[str, list[PlayRef]] = {}
        for ref in history.refs:
            self._refs_by_seal.setdefault(ref.commit.seal, []).append(ref)
        self._first_seal = ""
        self._contradicts_log = False
        self._may_be_newer = False
        self._about_seals: list[str] = []
        self._about_file: list[str] = []
        self._cautions: list[str] = []
        self._rest = ""
        self._cautions_on_rest: list[str] = []
        # By true seal, the play whose gazette the file has. None if only the seal is confirmed.
        self._gazettes: dict[str, PlayRef | None] = {}

    def comparison(self) -> Comparison:
        """Returns all that the `examine` methods have found."""
        corrections: list[str] = []
        for seal, ref in self._gazettes.items():
            corrections += self._later_corrections(ref or self._refs_by_seal[seal][-1])
        sentences = _without_repeats([*self._about_seals, *self._about_file, *corrections])
        fits_log = not self._contradicts_log and not self._may_be_newer
        is_only_seal = None in self._gazettes.values()
        data = {
            "seal": self._first_seal,
            "same": fits_log,
            "text": " ".join(sentences),
            "only_seal": is_only_seal,
        }
        about_file_first = [*self._about_file, *corrections, *self._about_seals]
        return Comparison(
            Report("\n".join(layout.sentences(sentences, "")), data, fits_log),
            cautions=_without_repeats([*self._cautions, *self._cautions_on_rest]),
            only_seal=self._file_name if is_only_seal else "",
            gazettes=[ref for ref in self._gazettes.values() if ref],
            may_be_newer=self._may_be_newer and not self._contradicts_log,
            about_file_first=_without_repeats(about_file_first),
            rest=self._rest,
            cautions_on_rest=self._cautions_on_rest,
        )

    def examine_seal(self, seal: str) -> None:
        """Looks up a seal that comes without a gazette.

        If the log lacks it, that is a fault. But it raises if the seal is only mistyped, or is
        another hash of the log.
        """
        if seal not in self._refs_by_seal:
            refuse_look_alike(self._history, seal, self._say)
            self._contradicts_log = True
        self._note_seal(seal)

    def examine_json(self, seal: str, data: dict[str, Any], text: str) -> None:
        """Compares a JSON gazette with the true one. `data` is its `text`, already parsed."""
        if seal not in self._refs_by_seal:
            self._refuse_other_campaign(str(data.get("campaign")))
            commit = data["proof"].get("commit")
            self._note_unknown_seal(seal, commit if isinstance(commit, int) else 0)
            return
        self._note_seal(seal)
        true_data = {
            gazette: json.loads(mended(gazette.report.json()))
            for gazette in self._gazettes_sealed(seal, text)
        }
        nearest = min(true_data, key=lambda gazette: len(_differing_keys(true_data[gazette], data)))
        if difference := _json_difference(true_data[nearest], text):
            self._note_changed(seal, nearest.ref, difference)
        else:
            self._note_same(seal, nearest.ref, "same_text")

    def examine_text(self, text: str, medium: Medium) -> None:
        """Examines a text that may hold several gazettes and seals, with other text around them.

        It works backwards from the last seal. A gazette prints words of players, which could
        imitate a seal, but the true seal always comes after them.
        """
        if seal := typed_seal(text):
            self.examine_seal(seal)
            return
        self._rest = text
        seals = seals_in(text, self._refs_by_seal, self._file_name)
        # The text from `end` on has been examined.
        end = len(text)
        gazettes: list[GazetteForms[S]] = []
        while seals:
            last = seals.pop()
            if last.seal in self._refs_by_seal:
                self._note_seal(last.seal)
                gazettes = self._gazettes_sealed(last.seal, text[: last.end])
                self._examine_text_beside(text[last.end : end], "after", gazettes)
                end = self._examine_gazette(text[: last.end], [*seals, last], gazettes, medium)
            else:
                end = self._start_of_unknown_piece(text, seals, last)
                self._examine_unknown_piece(text[end : last.end], last, medium)
            seals = [earlier for earlier in seals if earlier.end <= end]
        if gazettes:
            self._examine_text_beside(text[:end], "before", gazettes)

    def _gazettes_sealed(self, seal: str, text: str) -> list[GazetteForms[S]]:
        """Returns the gazettes with this seal that the text may be a copy of, in every language."""
        # An announcement has no gazette. For its seal, the gazette of the round before is taken.
        refs = [ref if ref.round else ref.after or ref for ref in self._refs_by_seal[seal]]
        # A commit can hold thousands of rounds. The commitment in the text shows which one is
        # meant.
        letters = letters_of(text)
        named_refs = [
            ref
            for ref in refs
            if self._history.play(ref).all(DiceCommitted)[-1].commitment in letters
        ]
        candidates = (named_refs or refs)[-_MOST_ROUNDS_COMPARED:]
        other_languages = [lang for lang in self._say.languages if lang != self._say.lang]
        languages = [self._say.lang, *other_languages]
        return [GazetteForms(self._history, ref, lang) for ref in candidates for lang in languages]

    def _examine_gazette(
        self, text: str, seals: list[SealInText], gazettes: list[GazetteForms[S]], medium: Medium
    ) -> int:
        """Compares the end of `text` with the gazettes, and returns where that copy begins.

        `seals` are the seals in the text. The text ends with the last one, which the log has.
        """
        *earlier_seals, last = seals
        for gazette in gazettes:
            for form in gazette.all():
                start = form.start_in(text)
                if start is not None:
                    key = "same_text" if form is gazette.text else "same_page"
                    self._note_same(last.seal, gazette.ref, key)
                    self._cut_from_rest(start, last.end)
                    return start
        start = _end_of_previous_piece(earlier_seals, last, gazettes)
        self._examine_inexact_copy(text[start:], last.seal, gazettes, medium)
        # `_rest` is later searched for sheets. A text gazette, known by its ruled line, keeps its
        # seal there, because the reader of sheets needs the seal to find the gazette's end.
        if not RULED_LINE.search(text, start):
            self._cut_from_rest(last.start, last.end)
        return start

    def _examine_inexact_copy(
        self, copy: str, seal: str, gazettes: list[GazetteForms[S]], medium: Medium
    ) -> None:
        """Judges a copy that ends in a true seal, but is not its gazette letter for letter.

        If it is provably changed, that is a fault. Otherwise only its seal counts as confirmed.
        """
        nearest = mismatch(copy, gazettes, medium)
        if nearest and (nearest.is_proof or has_lines_dropped(copy, gazettes, medium)):
            self._note_changed(seal, nearest.ref, nearest.difference)
            return
        self._about_file.append(self._sentence("against.seal_only"))
        is_announcement = not self._refs_by_seal[seal][0].round
        if nearest:
            self._cautions.append(self._sentence("caution.inexact", **nearest.difference._asdict()))
        elif not is_announcement and not typed_seal(copy):
            true_texts = [form for gazette in gazettes for form in gazette.all()]
            line = last_foreign_line(copy, true_texts)
            self._cautions_on_rest.append(self._sentence("caution.excerpt", line=line))

    def _examine_text_beside(
        self, text: str, side: Literal["before", "after"], gazettes: list[GazetteForms[S]]
    ) -> None:
        """Adds a caution that quotes the text before or after a gazette, as no seal covers it."""
        if not letters_of(text):
            return
        self._look_for_changed_copy(text, gazettes)
        quote = one_line(text[: 10 * _MOST_LETTERS_QUOTED]).strip("> ")
        if len(quote) >= _MOST_LETTERS_QUOTED:
            quote = quote[: _MOST_LETTERS_QUOTED - len("...")] + "..."
        self._cautions_on_rest.append(self._sentence(f"caution.{side}", text=quote))

    def _look_for_changed_copy(self, text: str, gazettes: list[GazetteForms[S]]) -> None:
        """Notes a fault if the text beside a gazette is a changed copy of it, without the seal."""
        for gazette in gazettes:
            # Another edition of the round has the same commitment, and may differ honestly.
            is_only_edition = len(self._history.editions(gazette.ref.round)) == 1
            if is_only_edition and gazette.commitment in text:
                copy = text[: text.rindex(gazette.commitment)]
                nearest = mismatch(copy, gazettes, "text")
                if nearest and nearest.is_proof:
                    self._note_changed(nearest.ref.commit.seal, nearest.ref, nearest.difference)
                return

    def _start_of_unknown_piece(
        self, text: str, earlier_seals: list[SealInText], last: SealInText
    ) -> int:
        """Returns the start of the piece of text that ends in `last`, a seal that the log lacks."""
        # A seal that directly follows another one is a piece by itself.
        if earlier_seals and not letters_of(text[earlier_seals[-1].end : last.start]):
            return earlier_seals[-1].end
        # Only a true seal ends the piece before. Any other may be imitated in a player's words.
        true_seals = [earlier for earlier in earlier_seals if earlier.seal in self._refs_by_seal]
        return true_seals[-1].end if true_seals else 0

    def _examine_unknown_piece(self, piece: str, last: SealInText, medium: Medium) -> None:
        """Examines a piece of text that ends in `last`, a seal which the log lacks.

        It raises if the player has only mistyped the seal, or given another campaign's gazette.
        """
        if typed_seal(piece) or not last.label:
            self.examine_seal(last.seal)
            return
        commit_number = _COMMIT_NUMBER.search(piece.removesuffix(last.seal)[-200:])
        if not commit_number:
            refuse_look_alike(self._history, last.seal, self._say)
        has_heading = medium != "text" or RULED_LINE.search(piece)
        if has_heading:
            self._refuse_other_campaign(piece)
        self._note_unknown_seal(last.seal, int(commit_number[1]) if commit_number else None)

    def _refuse_other_campaign(self, text: str) -> None:
        """Raises if a text that should name its campaign does not name this one."""
        campaign = self._history.state(START).name
        if letters_of(as_seen(mended(campaign))) not in letters_of(text):
            raise self._say.refusal(
                "audit.against.other_campaign", file=self._file_name, campaign=campaign
            )

    def _sentence(self, key: str, **facts: object) -> str:
        return self._say(f"audit.{key}", file=self._file_name, **facts)

    def _cut_from_rest(self, start: int, end: int) -> None:
        """Removes a span from `_rest`. Cut later spans first, so that earlier positions hold."""
        self._rest = self._rest[:start] + self._rest[end:]

    def _note_seal(self, seal: str) -> None:
        """Adds the sentence that says whether the log has the seal."""
        if not self._first_seal:
            self._first_seal = seal
        if refs := self._refs_by_seal.get(seal):
            self._gazettes.setdefault(seal, None)
            sentence = self._sentence("against.known", seal=seal, commit=refs[0].commit.number)
        else:
            last_commit = self._history.log.commits[-1].number
            sentence = self._sentence("against.unknown", seal=seal, last=last_commit)
        self._about_seals.append(sentence)

    def _note_unknown_seal(self, seal: str, commit: int | None) -> None:
        """Notes a seal that the log lacks: a fault, unless the file may be newer than the log.

        `commit` is the number of the commit that the file names, if it names one.
        """
        self._note_seal(seal)
        # The notice of an announcement names no commit, so it may always be newer.
        if commit is None or commit > self._history.log.commits[-1].number:
            self._may_be_newer = True
        else:
            self._contradicts_log = True

    def _note_same(self, seal: str, ref: PlayRef, key: str) -> None:
        """Notes that the file has a play's true gazette. `key` picks the sentence that says so."""
        self._gazettes[seal] = ref
        title = self._archive.title(ref.round)
        self._about_file.append(self._sentence(f"against.{key}", round=title))

    def _note_changed(self, seal: str, ref: PlayRef, difference: Difference) -> None:
        """Notes the fault that the file has a changed copy of a play's gazette."""
        self._gazettes[seal] = ref
        self._contradicts_log = True
        title = self._archive.title(ref.round)
        sentence = self._sentence("against.other_text", round=title, **difference._asdict())
        self._about_file.append(sentence)

    def _later_corrections(self, ref: PlayRef) -> Iterator[str]:
        """Yields a sentence for each time that a gazette's round was amended or undone since."""
        history = self._history
        if not ref.round:
            return
        if ref.round not in history.in_force:
            yield self._sentence("against.retracted", round=ref.round)
        for later in history.editions(ref.round)[ref.edition :]:
            if note := history.play(later).first(Amended):
                yield self._sentence(
                    "against.corrected",
                    round=self._archive.title(later.round),
                    edition=later.edition,
                    commit=later.commit.number,
                    reason=note.reason,
                )


def _end_of_previous_piece(
    earlier_seals: list[SealInText], last: SealInText, gazettes: list[GazetteForms[S]]
) -> int:
    """Returns where the nearest seal before `last` ends, or 0 if there is none.

    It skips a seal that the true gazette itself prints, as when a player's words imitate one.
    """
    for earlier in reversed(earlier_seals):
        as_printed = f"{earlier.label}:{earlier.seal}"
        is_in_gazette = any(as_printed in gazette.text.letters for gazette in gazettes)
        if earlier.seal == last.seal or not is_in_gazette:
            return earlier.end
    return 0


def _differing_keys(true_data: dict[str, Any], data: dict[str, Any]) -> list[str]:
    return [key for key, value in true_data.items() if data.get(key) != value]


def _json_difference(true_data: dict[str, Any], text: str) -> Difference | None:
    """Returns the first line in which a text differs from the true JSON, or None if they agree."""
    try:
        data = read_strictly(text)
    except ValueError:
        # The text is ambiguous, as with a repeated key. So its own lines are compared, unparsed.
        lines = [line.strip() for line in text.split("\n")]
    else:
        if data == true_data:
            return None
        lines = _json_lines(data)
    for expected, found in zip_longest(_json_lines(true_data), lines, fillvalue=""):
        if expected != found:
            return Difference(expected, found)
    return Difference("", "")


def _json_lines(data: object) -> list[str]:
    return json.dumps(data, indent=0, ensure_ascii=False).split("\n")


def _without_repeats(sentences: list[str]) -> list[str]:
    return list(dict.fromkeys(sentences))
