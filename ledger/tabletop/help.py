"""Tells what can be typed now, and what one action means."""

from collections.abc import Iterable
from functools import partial
from itertools import chain
from typing import Any

from events.names import meant_by, name_key, near_miss, registered
from events.tabletop import Abandon
from ledger.files.faults import UnreadableError
from ledger.tabletop.game import TableVersion
from ledger.tabletop.grammar import PROMPT_COMMANDS
from ledger.tabletop.terms import whole_term
from ledger.tabletop.translated_usage import example_in, usage_in, usage_part_in, verb_in
from ledger.tabletop.usage import Verb
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout
from projections.tabletop.state import T
from projections.tabletop.view import Glossary, Keyword
from projections.tabletop.wording import table_wording

_USAGE_WIDTH = 24


def possible_verbs(version: TableVersion[T], state: T) -> list[Verb]:
    """Returns the verbs that make sense in this state, in the grammar's order."""
    possible_actions = set(version.rulebook.possible(state))
    if state.playing:
        possible_actions.add(Abandon)
    return [verb for verb in version.grammar.verbs.values() if verb.action in possible_actions]


def help_on(topic: str, version: TableVersion[T], state: T, say: Wording) -> Report:
    """Answers `help TOPIC`. The topic is a verb, a prompt command, a word of the game or `all`.

    Without a topic, it lists the verbs that make sense in this state.
    """
    verbs = version.grammar.verbs
    glossary = version.glossary(state, say)
    titles = [keyword.title for keyword in chain.from_iterable(glossary.values())]
    english = _in_english(topic, version)
    # "Cheerleaderin" is an advantage too, which the help on the verb `cheer` does not explain.
    if not registered(topic, titles) or english in _codes_in(glossary):
        topic = english
    if topic in verbs:
        return _help_on_verb(verbs[topic], glossary, say)
    if topic in PROMPT_COMMANDS:
        return Report(layout.page(_command_lines(topic, say)), _as_data([], say))
    if topic == "all":
        return _overview(say("view.help.all"), list(verbs.values()), say)
    if not topic:
        return _overview(say("view.help.now"), possible_verbs(version, state), say)
    if keywords := _keywords_meant_by(topic, glossary):
        data = _as_data([], say) | {"words": [keyword._asdict() for keyword in keywords]}
        return Report(layout.page(_keyword_lines(keywords, say)), data)
    meant = near_miss(topic, [*verbs, *_codes_in(glossary)])
    raise UnreadableError("no_such_verb", word=topic, meant=meant or "")


def _codes_in(glossary: Glossary) -> list[str]:
    return [keyword.code for keywords in glossary.values() for keyword in keywords]


def _help_on_verb(verb: Verb, glossary: Glossary, say: Wording) -> Report:
    """Explains a verb, and the words of its fields. A word that is spelt like it comes too."""
    lists = {slot.label: glossary[slot.field] for slot in verb.slots if slot.field in glossary}
    namesakes = [word for words in glossary.values() for word in words if word.code == verb.word]
    sections = [
        layout.section(usage_part_in(label, say), _keyword_lines(words, say))
        for label, words in lists.items()
    ]
    text = layout.page(_full_help(verb, say), _keyword_lines(namesakes, say), *sections)
    data = _as_data([verb], say)
    if keywords := [*namesakes, *chain.from_iterable(lists.values())]:
        data["words"] = [keyword._asdict() for keyword in keywords]
    return Report(text, data)


def _keywords_meant_by(topic: str, glossary: Glossary) -> list[Keyword]:
    """Returns the words whose code or full name fits the topic best."""
    by_name = {}
    for keyword in chain.from_iterable(glossary.values()):
        by_name[keyword.code] = keyword
        by_name[keyword.title] = keyword
    return list(dict.fromkeys(by_name[name] for name in meant_by(topic, by_name)))


def _keyword_lines(keywords: Iterable[Keyword], say: Wording) -> list[str]:
    """Returns the lines with each word's effect. Its full name is added if it reads otherwise."""
    lines = []
    for code, title, effect in keywords:
        is_plain = name_key(title) == code.replace("-", " ")
        # In other languages than English, the full name is what one types.
        typed = code if say.lang == "en" else title
        other = title if say.lang == "en" else code
        lines += _two_columns(typed, effect if is_plain else f"({other}) {effect}")
    return lines


def _in_english(topic: str, version: TableVersion[T]) -> str:
    """Returns the verb or the prompt command for which a topic is a term, or else the topic."""
    grammar = version.grammar
    words = topic.split()
    for kind, english in (("verb", grammar.verbs), ("command", (*PROMPT_COMMANDS, "all"))):
        found = whole_term(words, english, partial(grammar.vocabulary.words, kind))
        if found and found.words_used == len(words):
            return found.english[0]
    return topic


def _overview(title: str, verbs: list[Verb], say: Wording) -> Report:
    """Lists these verbs and the prompt commands, each with its meaning."""
    verb_lines = []
    for verb in verbs:
        verb_lines += _two_columns(usage_in(verb, say), _meaning(verb, say))
    command_lines = []
    for command in PROMPT_COMMANDS:
        command_lines += _command_lines(command, say)
    notes = layout.wrap(say("view.help.notes"))
    text = layout.page(layout.section(title, verb_lines), command_lines, notes)
    return Report(text, _as_data(verbs, say))


def _meaning(verb: Verb, say: Wording) -> str:
    """Returns the sentence that says what a verb does, with the number of its rule.

    It adds the English verb, which the manual uses, if the language has another.
    """
    meaning = say("view.help.meaning", meaning=say(verb.help_key), rule=verb.rule)
    if verb_in(verb.word, say).lower() == verb.word:
        return meaning
    return f"{meaning} {say('view.help.english', verb=verb.word)}"


def _command_lines(command: str, say: Wording) -> list[str]:
    """Returns the lines of help for a prompt command, such as `undo`."""
    word = table_wording(say).vocabulary.shown("command", command, say.lang)
    return _two_columns(word, say(f"verb.{command}"))


def _two_columns(usage: str, meaning: str) -> list[str]:
    """Sets the meaning beside the usage, or below it if the usage is too wide for its column."""
    if len(usage) <= _USAGE_WIDTH:
        return layout.wrap(meaning, f"  {usage:<{_USAGE_WIDTH}} ")
    empty_column = f"  {'':<{_USAGE_WIDTH}} "
    return [*layout.wrap(usage, "  ", "    "), *layout.wrap(meaning, empty_column)]


def _full_help(verb: Verb, say: Wording) -> list[str]:
    """Returns the lines with a verb's usage, its meaning, its fields' choices and an example."""
    example = say("view.help.example", example=example_in(verb, say))
    sentences = [_meaning(verb, say), *_details(verb, say), example]
    return [*layout.wrap(usage_in(verb, say), "", "    "), *layout.sentences(sentences)]


def _details(verb: Verb, say: Wording) -> list[str]:
    """Returns what there is to say of a verb beyond its meaning, with its fields' choices."""
    sentences = []
    key_for_more = f"{verb.help_key}_more"
    if say.templates(key_for_more):
        sentences.append(say(key_for_more))
    for slot in verb.slots:
        if slot.choices:
            choices = [table_wording(say).choice(slot.field, code) for code in slot.choices]
            sentences.append(f"{usage_part_in(slot.label, say)}: {', '.join(choices)}")
    return sentences


def _as_data(verbs: Iterable[Verb], say: Wording) -> dict[str, Any]:
    actions = [
        {
            "usage": verb.usage,
            "meaning": say(verb.help_key),
            "rule": verb.rule,
            "example": verb.example,
            "usage_in_language": usage_in(verb, say),
            "example_in_language": example_in(verb, say),
            "details": _details(verb, say),
        }
        for verb in verbs
    ]
    return {"actions": actions}
