"""Writes a verb's usage line and its example in the words that are typed in a language."""

import re

from ledger.tabletop.usage import Verb
from projections.core.wording import Wording
from projections.tabletop.wording import table_wording

_KEYWORD_OR_LABEL = re.compile(r"[a-z]+|[A-Z_]+")


def verb_in(english: str, say: Wording) -> str:
    return table_wording(say).vocabulary.shown("verb", english, say.lang)


def usage_part_in(english: str, say: Wording) -> str:
    """Returns a keyword like `into`, or the label of a field like GROUND."""
    kind = "field" if english.isupper() else "keyword"
    return table_wording(say).vocabulary.shown(kind, english, say.lang)


def usage_in(verb: Verb, say: Wording) -> str:
    after_the_verb = verb.usage.removeprefix(verb.word)
    parts = _KEYWORD_OR_LABEL.sub(lambda part: usage_part_in(part[0], say), after_the_verb)
    return verb_in(verb.word, say) + parts


def example_in(verb: Verb, say: Wording) -> str:
    first_word, *words = verb.example.split()
    keywords = [clause.keyword for clause in verb.clauses]
    translated = [verb_in(first_word, say)]
    for word in words:
        translated.append(usage_part_in(word, say) if word in keywords else _value(word, verb, say))
    return " ".join(translated)


def _value(word: str, verb: Verb, say: Wording) -> str:
    """Returns a word of an example as a term, if it is a value of one of the verb's fields."""
    for slot in verb.slots:
        may_hold_it = word in slot.choices or not slot.choices
        if may_hold_it and (term := table_wording(say).choice(slot.field, word)) != word:
            return term
    return word
