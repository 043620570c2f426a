"""The words that all table games share."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

from projections.core.wording import Wording
from projections.tabletop.vocabulary import Vocabulary, set_off

# These sentences say what to type. No gazette has them.
_KEYS_THAT_QUOTE_LINES = ("illegal.", "verb.", "view.hint.", "view.welcome")
_QUOTED_LINE = re.compile(r"`(?!pitbook)[^`]*`")
_WORD_OUTSIDE_BRACES = re.compile(r"(?<![{\w])[a-z][a-z-]*\b")
_FIELD_LABEL = re.compile(r"\b[A-Z]{2,}\b")


class TableWording(Wording):
    """A wording whose help, hints and refusals quote the words that are typed in its language.

    Their templates quote the English words, which are replaced from the game's `vocabulary`.
    """

    folders: ClassVar[tuple[Path, ...]] = (*Wording.folders, Path(__file__).parent)
    vocabulary: ClassVar[Vocabulary] = Vocabulary(folders[-1:], {})
    # The details of refusals that hold codes, each with a field that has such values.
    coded_details: ClassVar[Mapping[str, str]] = {}

    def template(self, key: str) -> str:
        template = super().template(key)
        if self.lang == "en" or not key.startswith(_KEYS_THAT_QUOTE_LINES):
            return template
        # A verb's help is about its keywords, of which some are verbs too.
        is_about_keywords = key.startswith("verb.")
        template = _QUOTED_LINE.sub(lambda line: self._line(line[0], is_about_keywords), template)
        return _FIELD_LABEL.sub(lambda label: self.label(label[0]), template)

    def label(self, english: str) -> str:
        """Returns the name of a field as a usage line has it, like TARGET."""
        return self.vocabulary.shown("field", english, self.lang)

    def details_in_words(self, details: Mapping[str, Any]) -> dict[str, Any]:
        worded = dict(details)
        for name, field in self.coded_details.items():
            if isinstance(details.get(name), str):
                worded[name] = self.choice(field, details[name])
            elif name in details:
                worded[name] = [self.choice(field, code) for code in details[name]]
        return worded

    def choice(self, field: str, code: str) -> str:
        """Returns a field's value as it is typed in this language, to stand in a sentence."""
        word = self.vocabulary.shown_value(field, code, self.lang)
        return code if word == code else set_off(word)

    def _line(self, english: str, is_about_keywords: bool) -> str:
        """Translates a quoted line, or a part of one, word by word."""

        def translated(word: re.Match[str]) -> str:
            is_first = word.start() == len("`")
            if is_first and not is_about_keywords:
                kinds = ("command", "verb", "keyword", "value")
            else:
                kinds = ("command", "keyword", "verb", "value")
            for kind in kinds:
                if words := self.vocabulary.words(kind, word[0], self.lang):
                    return words[0]
            return word[0]

        return _WORD_OUTSIDE_BRACES.sub(translated, english)


def table_wording(say: Wording) -> TableWording:
    """Returns a table game's wording as what it is. Any other has only the shared words."""
    return say if isinstance(say, TableWording) else TableWording(say.lang)
