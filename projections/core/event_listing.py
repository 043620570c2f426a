"""Lists the log's events: all, those of one type, or those that concern one participant."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from events.base import Event, tag_of
from events.codec import plain
from events.names import name_key, near_miss
from projections.core.plays import Play
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.core.wording.errors import error_for


def names_concerned(events: Sequence[Event], name_fields: Sequence[str]) -> list[frozenset[str]]:
    """Returns, for each event of a round, the `name_key` of every participant that it concerns.

    An event concerns those whom it names in its `name_fields`. If it names nobody, it concerns the
    same participants as its cause.
    """
    concerned: list[frozenset[str]] = []
    for index, event in enumerate(events):
        names = _names_in(event, name_fields)
        cause: int | None = getattr(event, "cause", None)
        if not names and cause is not None and 0 <= cause < index:
            names = concerned[cause]
        concerned.append(names)
    return concerned


def _names_in(event: Event, name_fields: Sequence[str]) -> frozenset[str]:
    """Returns the keys of the names in these fields of an event. A field may hold several."""
    names: list[str | None] = []
    for field in name_fields:
        value = getattr(event, field, None)
        if isinstance(value, tuple):
            names += value
        else:
            names.append(value)
    return frozenset(name_key(name) for name in names if name)


def types_named(name: str | None, types: Iterable[type[Event]]) -> frozenset[type[Event]]:
    """Returns the types of event that a name stands for, or all of them without a name.

    `car.retired` stands for one type, and `car` for all whose tags start so.
    """
    types_by_tag = {tag_of(event_type): event_type for event_type in types}
    if name is None:
        return frozenset(types_by_tag.values())
    matching_tags = [tag for tag in types_by_tag if name in (tag, tag.partition(".")[0])]
    if matching_tags:
        return frozenset(types_by_tag[tag] for tag in matching_tags)
    unknown = error_for("name.event_type", typed=name)
    if similar_tag := near_miss(name, types_by_tag):
        raise error_for("name.near_miss", unknown=unknown, meant=similar_tag)
    raise error_for("name.listed", unknown=unknown, names=sorted(types_by_tag))


def listing(
    plays: Iterable[tuple[Play, Wording]],
    team: str | None,
    name_fields: Sequence[str],
    types: frozenset[type[Event]],
) -> Iterator[dict[str, Any]]:
    """Yields the events of these types as dicts, each worded by its own play's wording.

    With a `team`, it yields only the events that concern that team. `name_fields` are the fields in
    which an event can name a team.
    """
    for play, say in plays:
        concerned = names_concerned(play.events, name_fields) if team else []
        for index, event in enumerate(play.events):
            if type(event) not in types:
                continue
            if team and name_key(team) not in concerned[index]:
                continue
            yield _as_dict(event, play.first_seq + index, play, say)


def without_house_rules(
    entries: Iterable[dict[str, Any]], names: Collection[str]
) -> Iterator[dict[str, Any]]:
    """Yields a listing whose opening lacks these house rules, as an older log's opening does.

    When such a log is read, they get their defaults.
    """
    for entry in entries:
        if entry["type"] == "rules.set":
            entry["rules"] = {name: it for name, it in entry["rules"].items() if name not in names}
        yield entry


def _as_dict(event: Event, seq: int, play: Play, say: Wording) -> dict[str, Any]:
    """Returns an event's place in the log, its fields, and its words, in that order."""
    round_label = play.round
    entry: dict[str, Any] = {"seq": seq, "round": round_label, **plain(event)}
    if entry["round"] != round_label:
        # The event's own field `round` has overwritten ours. An announcement, for example, names
        # the coming round there. So that field is shown as `for_round`.
        entry["for_round"] = entry["round"]
        entry["round"] = round_label
    entry["words"] = in_words(event, say, play.events)
    return entry
