"""Events in words, and the choice of those that concern a team."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import asdict

from events.base import Event, Input, Term, tag_of
from events.codec import plain
from events.common import Amended, DieRolled, MoneyPaid, Remark, account_holder
from events.errors import IllegalActionError, PitbookError
from events.names import name_key, near_miss
from projections.plays import Play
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


def teams_concerned(events: Sequence[Event], name_fields: Sequence[str]) -> list[frozenset[str]]:
    """For each event of a round, the keys of the teams that it names, or else its cause."""
    concerned: list[frozenset[str]] = []
    for event in events:
        if isinstance(event, MoneyPaid):
            named = [account_holder(event.payer), account_holder(event.payee)]
        else:
            values = (getattr(event, field, None) for field in name_fields)
            named = [name for v in values for name in (v if isinstance(v, tuple) else [v])]
        own = frozenset(name_key(name) for name in named if name)
        cause = getattr(event, "cause", None)
        inherits = not own and cause is not None and 0 <= cause < len(concerned)
        concerned.append(concerned[cause] if inherits and cause is not None else own)
    return concerned


def types_named(name: str | None, types: Iterable[type[Event]]) -> frozenset[type[Event]]:
    """`car.retired` is one type, and `car` all that start so."""
    by_tag = {tag_of(sort): sort for sort in types}
    chosen = frozenset(
        sort for tag, sort in by_tag.items() if name in (None, tag, tag.partition(".")[0])
    )
    if not chosen:
        meant = near_miss(name or "", by_tag)
        hint = f"Did you mean {meant}?" if meant else f"There are: {', '.join(sorted(by_tag))}."
        raise PitbookError(f"There is no event type {name}. {hint}")
    return chosen


def entries(
    plays: Iterable[Play],
    team: str | None,
    name_fields: Sequence[str],
    types: frozenset[type[Event]],
    say: Wording,
) -> Iterator[dict[str, Any]]:
    for play in plays:
        concerned = teams_concerned(play.events, name_fields) if team else []
        for seq, event in play.numbered():
            if type(event) in types and (
                not team or name_key(team) in concerned[seq - play.first_seq]
            ):
                place = {"seq": seq, "round": play.round}
                fields = plain(event)
                # An announcement's own `round` is the coming one.
                if fields.get("round", play.round) != play.round:
                    fields["for_round"] = fields["round"]
                yield place | fields | place | {"words": in_words(event, say)}


def inputs_without_notes(events: Sequence[Event]) -> list[Event]:
    return [event for event in events if isinstance(event, Input) and type(event) is not Amended]


def changed_inputs(old: Sequence[Event], new: Sequence[Event], say: Wording) -> list[str]:
    """What an amendment took out of a round's inputs, and what it put in."""

    def by_content(events: Sequence[Event]) -> dict[str, Event]:
        return {
            repr(
                {k: v for k, v in plain(event).items() if k not in ("line", "lines", "hash")}
            ): event
            for event in inputs_without_notes(events)
        }

    was, now = by_content(old), by_content(new)
    return [
        say(key, text=in_words(event, say))
        for key, own, other in (("amend.removed", was, now), ("amend.added", now, was))
        for content, event in own.items()
        if content not in other
    ]
