"""Events, refusals and values, in words."""

import json

from msgspec.structs import asdict

from events.base import Event, Term, tag_of
from events.common import DieRolled, MoneyPaid, Remark, account_holder
from events.errors import IllegalActionError
from projections.wording import Wording


def account_name(account: str, say: Wording) -> str:
    return account_holder(account) or say(f"account.{account}")


def in_words(event: Event, say: Wording) -> str:
    key, fields = f"event.{tag_of(event)}", asdict(event)
    for name, value in fields.items():
        if isinstance(value, dict):
            fields[name] = [_pair_in_words(name, *pair, say) for pair in value.items()]
        elif isinstance(value, tuple) and value and isinstance(value[0], Term):
            fields[name] = [_term_in_words(term, say) for term in value]
        elif isinstance(value, str) and "\n" in value:
            fields[name] = " | ".join(filter(None, value.split("\n")))
    if isinstance(event, MoneyPaid):
        fields |= {side: account_name(fields[side], say) for side in ("payer", "payee")}
    elif isinstance(event, DieRolled):
        fields["face"] = event.number
    elif isinstance(event, Remark):
        fields["remark"] = say.remark(event)
    if by := say.entry(f"{key}.by"):
        named = f"{key}.{fields[by]}"
        key = named if say.entry(named) else f"{key}.{'other' if fields[by] else 'none'}"
    elif not say.entry(key):
        # A family of events can share its words: all `order.*` are shown as typed.
        key = key.rpartition(".")[0]
    return say(key, **fields)


def refusal(error: IllegalActionError, say: Wording) -> str:
    return say(
        "illegal.action", why=say(f"illegal.{error.reason}", **error.details), rule=error.rule
    )


def _pair_in_words(field: str, key: str, value: object, say: Wording) -> str:
    term = f"term.{field}.{key}"
    return f"{say(term)} {value}" if say.entry(term) else f"{key} = {setting(value)}"


def _term_in_words(term: Term, say: Wording) -> object:
    key = f"term.{type(term).__name__}"
    return say(key, **asdict(term)) if say.entry(key) else term


def setting(value: object) -> str:
    """A value as a TOML file would give it."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {setting(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(setting, value))}]"
    return json.dumps(value, ensure_ascii=False)
