"""Puts events, refusals and values into words."""

import json
from collections.abc import Sequence

from msgspec.structs import asdict

from events.base import Event, Term
from events.errors import IllegalActionError
from projections.core.wording import Wording


def in_words(
    event: Event, say: Wording, its_round: Sequence[Event] = (), *, on_page: bool = False
) -> str:
    """Returns the sentence that tells an event, which may depend on the events of `its_round`.

    Some sentences say what to type next. Nobody types `on_page`, so there they have other words.
    """
    fields = {name: _field_in_words(name, value, say) for name, value in asdict(event).items()}
    fields |= say.fields_in_words(event)
    key = say.key_of(event, its_round)
    variant = _variant_of(key, fields, say)
    if on_page and say.templates(f"on_page.{variant}") and "`" in say.template(variant):
        variant = f"on_page.{variant}"
    sentence = say(variant, **fields)
    # A template never changes once it is released. Fields that the event gained later are worded
    # by a second template, whose key ends in "_more".
    if say.templates(f"{key}_more"):
        sentence += say(f"{key}_more", **fields)
    return sentence


def _variant_of(key: str, fields: dict[str, object], say: Wording) -> str:
    """Returns the key of the template that fits an event with this key and these fields.

    An event can have several templates. The wording's entry `<key>.by` then names the field whose
    value chooses among them.
    """
    deciding_field = say.templates(f"{key}.by")
    if deciding_field:
        value = fields[deciding_field]
        if say.templates(f"{key}.{value}"):
            return f"{key}.{value}"
        return f"{key}.other" if value else f"{key}.none"
    if say.templates(key):
        return key
    # Without a template of its own, an event uses its family's, like `event.order` for any order.
    family, _, _ = key.rpartition(".")
    return family


def _field_in_words(name: str, value: object, say: Wording) -> object:
    """Returns the value of an event's field in the form in which a template can show it.

    A dict, or a tuple of `Term`s, becomes a list of phrases. A text of several lines becomes one
    line. Any other value stays as it is.
    """
    # Most fields are one of these two, so they skip the slower checks.
    if value is None or type(value) is int:
        return value
    if isinstance(value, dict):
        return [_entry_in_words(name, key, entry, say) for key, entry in value.items()]
    if isinstance(value, tuple) and value and isinstance(value[0], Term):
        return [_term_in_words(term, say) for term in value]
    if isinstance(value, str) and "\n" in value:
        return " | ".join(line for line in value.split("\n") if line)
    return value


def _entry_in_words(field: str, key: str, value: object, say: Wording) -> str:
    """Words one key and value of an event's dict. A key without a template is shown as TOML."""
    term = f"term.{field}.{key}"
    return f"{say(term)} {value}" if say.templates(term) else f"{key} = {as_toml(value)}"


def _term_in_words(term: Term, say: Wording) -> object:
    """Words a struct that is nested in an event, or returns it as it is if it has no template."""
    key = f"term.{type(term).__name__}"
    return say(key, **asdict(term)) if say.templates(key) else term


def refusal(error: IllegalActionError, say: Wording) -> str:
    """Returns the sentence that says why an action is refused, and by which rule."""
    why = say(f"illegal.{error.reason}", **say.details_in_words(error.details))
    return say("illegal.action", why=why, rule=error.rule)


def as_toml(value: object) -> str:
    """Returns a value as it would be written in a TOML file."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {as_toml(entry)}" for key, entry in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(as_toml(element) for element in value) + "]"
    return json.dumps(value, ensure_ascii=False)
