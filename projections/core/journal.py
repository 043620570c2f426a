"""`log`: the events of a type, or those that concern one who takes part."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from events.base import Event, tag_of
from events.codec import plain
from events.errors import PitbookError
from events.names import name_key, near_miss
from projections.core.plays import Play
from projections.core.sentences import in_words
from projections.core.wording import Wording


def names_concerned(events: Sequence[Event], name_fields: Sequence[str]) -> list[frozenset[str]]:
    """For each event of a round, the keys of the teams that it names, or else its cause."""
    concerned: list[frozenset[str]] = []
    for event in events:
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


def listing(
    plays: Iterable[tuple[Play, Wording]],
    team: str | None,
    name_fields: Sequence[str],
    types: frozenset[type[Event]],
) -> Iterator[dict[str, Any]]:
    for play, say in plays:
        concerned = names_concerned(play.events, name_fields) if team else []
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
