"""Events, refusals and values, in words."""

import json

from msgspec.structs import asdict

from events.base import Event, Term, tag_of
from events.errors import IllegalActionError
from projections.core.wording import Wording


def in_words(event: Event, say: Wording) -> str:
    fields = {name: _field_in_words(name, value, say) for name, value in asdict(event).items()}
    fields |= say.fields_in_words(event)
    key = f"event.{tag_of(event)}"
    # A released sentence stays as it is, so fields that came later have their words apart.
    more = say(f"{key}_more", **fields) if say.templates(f"{key}_more") else ""
    return say(_key_for(key, fields, say), **fields) + more


def _key_for(key: str, fields: dict[str, object], say: Wording) -> str:
    if by := say.templates(f"{key}.by"):
        named = f"{key}.{fields[by]}"
        return named if say.templates(named) else f"{key}.{'other' if fields[by] else 'none'}"
    # A family of events can share its words: all `order.*` are shown as typed.
    return key if say.templates(key) else key.rpartition(".")[0]


def _field_in_words(name: str, value: object, say: Wording) -> object:
    if value is None or type(value) is int:
        return value
    if isinstance(value, dict):
        return [_pair_in_words(name, *pair, say) for pair in value.items()]
    if isinstance(value, tuple) and value and isinstance(value[0], Term):
        return [_term_in_words(term, say) for term in value]
    if isinstance(value, str) and "\n" in value:
        return " | ".join(filter(None, value.split("\n")))
    return value


def refusal(error: IllegalActionError, say: Wording) -> str:
    return say(
        "illegal.action", why=say(f"illegal.{error.reason}", **error.details), rule=error.rule
    )


def _pair_in_words(field: str, key: str, value: object, say: Wording) -> str:
    term = f"term.{field}.{key}"
    return f"{say(term)} {value}" if say.templates(term) else f"{key} = {setting(value)}"


def _term_in_words(term: Term, say: Wording) -> object:
    key = f"term.{type(term).__name__}"
    return say(key, **asdict(term)) if say.templates(key) else term


def setting(value: object) -> str:
    """A value as a TOML file would give it."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {setting(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(setting, value))}]"
    return json.dumps(value, ensure_ascii=False)
