"""What `post` tells the game master. It is kept in each language, and apart from any command.

So one message serves his page, the command line and his letters, also long after its pass.
"""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from events.errors import PitbookError
from events.languages import LANGUAGES
from projections.core.advised import Advised
from projections.core.wording import Wording
from projections.hosting.wording import host_wording


class Message(Struct, frozen=True, omit_defaults=True):
    """A fact, and what the game master can do about it. Each dict has a text for each language."""

    facts: dict[str, str]
    # The code by which a program can tell what this is about. docs/python-api.md lists them.
    reason: str = "other"
    page_advice: dict[str, str] = {}
    terminal_advice: dict[str, str] = {}
    # The `remedy` of the error that this tells of, where a program must know it.
    remedy: str = ""

    def because_of(self, reason: str) -> "Message":
        """Returns the same message with that code."""
        return replace(self, reason=reason)

    def fact(self, say: Wording) -> str:
        """Returns the sentence for a report's data, which names no command."""
        return self.facts[say.lang]

    def with_command(self, say: Wording) -> str:
        """Returns the fact and then what to type, for a report's text."""
        if not self.terminal_advice:
            return self.fact(say)
        return f"{self.fact(say)} {self.terminal_advice[say.lang]}"

    def as_warning(self, say: Wording) -> Advised:
        """Returns the fact as a warning, to which the command line adds what to type."""
        warning = Advised(self.fact(say))
        warning.advice = self.terminal_advice.get(say.lang, "")
        return warning

    def with_page_advice(self, say: Wording) -> str:
        """Returns the fact, and on a second line what to do on the page, for a letter."""
        if not self.page_advice:
            return self.fact(say)
        return f"{self.fact(say)}\n{self.page_advice[say.lang]}"


def message(key: str, /, **fields: object) -> Message:
    """Returns the message with that key of the wording, and the advice that stands beside it.

    A field can be another message. Its advice is passed on, unless this key has its own.
    """
    page_advice = _in_each_language(f"{key}_page", fields)
    terminal_advice = _in_each_language(f"{key}_terminal", fields)
    for value in fields.values():
        if isinstance(value, Message):
            if not page_advice:
                page_advice = value.page_advice
            if not terminal_advice:
                terminal_advice = value.terminal_advice
    facts = _in_each_language(key, fields)
    return Message(facts, page_advice=page_advice, terminal_advice=terminal_advice)


def message_worded_by(word: Callable[[Wording], str]) -> Message:
    """Returns a message without advice, whose fact `word` gives in each language."""
    return Message({lang: word(host_wording(lang)) for lang in LANGUAGES})


def message_of_error(error: PitbookError) -> Message:
    return Message({lang: error.message_in(lang) for lang in LANGUAGES})


def untranslated(text: str) -> Message:
    """Returns a message for a sentence that is known in one language only."""
    return Message(dict.fromkeys(LANGUAGES, text))


def _in_each_language(key: str, fields: dict[str, object]) -> dict[str, str]:
    """Returns the sentence with that key by language, or nothing if the wording lacks the key."""
    sentences: dict[str, str] = {}
    for lang in LANGUAGES:
        say = host_wording(lang)
        if say.templates(key):
            worded_fields = {name: _worded(value, say) for name, value in fields.items()}
            sentences[lang] = say(key, **worded_fields)
    return sentences


def _worded(field: object, say: Wording) -> object:
    """Returns a field's value, with the fact in place of each message in it."""
    if isinstance(field, list):
        return [_worded(element, say) for element in field]
    return field.fact(say) if isinstance(field, Message) else field
