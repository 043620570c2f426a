"""Tells what can be typed now, and what one action means."""

from collections.abc import Iterable
from typing import Any

from events.names import near_miss
from events.tabletop import Abandon
from ledger.files.faults import UnreadableError
from ledger.tabletop.game import TableVersion
from ledger.tabletop.grammar import PROMPT_COMMANDS
from ledger.tabletop.usage import Verb
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout
from projections.tabletop.state import T

_USAGE_WIDTH = 24


def possible_verbs(version: TableVersion[T], state: T) -> list[Verb]:
    """Returns the verbs that make sense in this state, in the grammar's order."""
    possible_actions = set(version.rulebook.possible(state))
    if state.playing:
        possible_actions.add(Abandon)
    return [verb for verb in version.grammar.verbs.values() if verb.action in possible_actions]


def help_on(topic: str, version: TableVersion[T], state: T, say: Wording) -> Report:
    """Answers `help TOPIC`. The topic is a verb, a prompt command or `all`.

    Without a topic, it lists the verbs that make sense in this state.
    """
    verbs = version.grammar.verbs
    if topic in verbs:
        return Report(layout.page(_full_help(verbs[topic], say)), _as_data([verbs[topic]], say))
    if topic in PROMPT_COMMANDS:
        return Report(layout.page(_command_lines(topic, say)), _as_data([], say))
    if topic == "all":
        return _overview(say("view.help.all"), list(verbs.values()), say)
    if not topic:
        return _overview(say("view.help.now"), possible_verbs(version, state), say)
    raise UnreadableError("no_such_verb", word=topic, meant=near_miss(topic, verbs) or "")


def _overview(title: str, verbs: list[Verb], say: Wording) -> Report:
    """Lists these verbs and the prompt commands, each with its meaning."""
    verb_lines = []
    for verb in verbs:
        verb_lines += _two_columns(verb.usage, _meaning(verb, say))
    command_lines = []
    for command in PROMPT_COMMANDS:
        command_lines += _command_lines(command, say)
    notes = layout.wrap(say("view.help.notes"))
    text = layout.page(layout.section(title, verb_lines), command_lines, notes)
    return Report(text, _as_data(verbs, say))


def _meaning(verb: Verb, say: Wording) -> str:
    """Returns the sentence that says what a verb does, with the number of its rule."""
    return say("view.help.meaning", meaning=say(verb.help_key), rule=verb.rule)


def _command_lines(command: str, say: Wording) -> list[str]:
    """Returns the lines of help for a prompt command, such as `undo`."""
    return _two_columns(command, say(f"verb.{command}"))


def _two_columns(usage: str, meaning: str) -> list[str]:
    """Sets the meaning beside the usage, or below it if the usage is too wide for its column."""
    if len(usage) <= _USAGE_WIDTH:
        return layout.wrap(meaning, f"  {usage:<{_USAGE_WIDTH}} ")
    empty_column = f"  {'':<{_USAGE_WIDTH}} "
    return [*layout.wrap(usage, "  ", "    "), *layout.wrap(meaning, empty_column)]


def _full_help(verb: Verb, say: Wording) -> list[str]:
    """Returns the lines with a verb's usage, its meaning, its fields' choices and an example."""
    example = say("view.help.example", example=verb.example)
    sentences = [_meaning(verb, say), *_details(verb, say), example]
    return [*layout.wrap(verb.usage, "", "    "), *layout.sentences(sentences)]


def _details(verb: Verb, say: Wording) -> list[str]:
    """Returns what there is to say of a verb beyond its meaning, with its fields' choices."""
    sentences = []
    key_for_more = f"{verb.help_key}_more"
    if say.templates(key_for_more):
        sentences.append(say(key_for_more))
    for slot in verb.slots:
        if slot.choices:
            sentences.append(f"{slot.label}: {', '.join(slot.choices)}")
    return sentences


def _as_data(verbs: Iterable[Verb], say: Wording) -> dict[str, Any]:
    actions = [
        {
            "usage": verb.usage,
            "meaning": say(verb.help_key),
            "rule": verb.rule,
            "example": verb.example,
            "details": _details(verb, say),
        }
        for verb in verbs
    ]
    return {"actions": actions}
