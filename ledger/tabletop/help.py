"""What can be typed now, and what one action means."""

from collections.abc import Iterable
from typing import Any

from events.names import near_miss
from events.tabletop import Abandon
from ledger.files.faults import UnreadableError
from ledger.tabletop.game import TableVersion
from ledger.tabletop.grammar import ALWAYS
from ledger.tabletop.usage import Verb
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout
from projections.tabletop.state import T

_USAGE_WIDTH = 24


def possible_verbs(version: TableVersion[T], state: T) -> list[Verb]:
    sorts = {*version.rulebook.possible(state), *[Abandon] * state.playing}
    return [verb for verb in version.grammar.verbs.values() if verb.action in sorts]


def help_on(topic: str, version: TableVersion[T], state: T, say: Wording) -> Report:
    verbs = version.grammar.verbs
    if topic in verbs:
        return Report(layout.page(_in_full(verbs[topic], say)), _data([verbs[topic]], say))
    if topic in ALWAYS:
        return Report(layout.page(_verb_lines(topic, say(f"verb.{topic}"))), _data([], say))
    if topic not in ("", "all"):
        raise UnreadableError("no_such_verb", word=topic, meant=near_miss(topic, verbs) or "")
    listed = list(verbs.values()) if topic == "all" else possible_verbs(version, state)
    own = [line for verb in listed for line in _verb_lines(verb.usage, _meaning(verb, say))]
    always = [line for word in ALWAYS for line in _verb_lines(word, say(f"verb.{word}"))]
    text = layout.page(
        layout.section(say("view.help.all" if topic == "all" else "view.help.now"), own),
        always,
        layout.wrap(say("view.help.notes")),
    )
    return Report(text, _data(listed, say))


def _meaning(verb: Verb, say: Wording) -> str:
    return say("view.help.meaning", meaning=say(verb.key), rule=verb.rule)


def _verb_lines(usage: str, meaning: str) -> list[str]:
    if len(usage) <= _USAGE_WIDTH:
        return layout.wrap(meaning, f"  {usage:<{_USAGE_WIDTH}} ")
    return [*layout.wrap(usage, "  ", "    "), *layout.wrap(meaning, " " * (_USAGE_WIDTH + 3))]


def _in_full(verb: Verb, say: Wording) -> list[str]:
    more = [say(key)] if say.templates(key := f"{verb.key}_more") else []
    choices = (f"{s.field.upper()}: {', '.join(s.choices)}" for s in verb.slots if s.choices)
    example = say("view.help.example", example=verb.example)
    sentences = [_meaning(verb, say), *more, *choices, example]
    return [*layout.wrap(verb.usage, "", "    "), *layout.sentences(sentences)]


def _data(verbs: Iterable[Verb], say: Wording) -> dict[str, Any]:
    return {
        "actions": [
            {"usage": v.usage, "meaning": say(v.key), "rule": v.rule, "example": v.example}
            for v in verbs
        ]
    }
