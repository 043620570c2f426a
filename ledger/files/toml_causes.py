"""Finds our own sentence for each fault that pydantic reports."""

from collections.abc import Mapping
from types import UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic_core import ErrorDetails

from events.names import near_miss
from ledger.files.faults import Key
from ledger.files.toml_values import BadValueError
from projections.hosting.wording import ENGLISH

# pydantic ends a fault's location with this if the name of a key is wrong, and not its value.
_IN_THE_NAME = "[key]"


class Cause(NamedTuple):
    """A sentence before it is worded: the key of its template, and what fills that."""

    reason: str
    details: Mapping[str, object]


def key_of(fault: ErrorDetails) -> Key:
    """Returns the key at which pydantic has found the fault."""
    return tuple(part for part in fault["loc"] if part != _IN_THE_NAME)


def cause_of(fault: ErrorDetails, model: type[BaseModel]) -> Cause:
    """Returns the cause of a fault that pydantic has found in a file with the keys of `model`."""
    context = fault.get("ctx", {})
    error = context.get("error")
    if isinstance(error, BadValueError):
        return Cause(error.reason, error.details)
    if fault["type"] == "extra_forbidden":
        return _unknown_key(fault["loc"], model)
    if fault["type"] == "literal_error":
        *others, last = [repr(choice) for choice in _choices_at(fault["loc"], model)]
        return Cause("toml.choice", {"others": others, "last": last})
    is_too_long = fault["type"] == "too_long"
    if is_too_long and isinstance(fault["input"], str):
        return Cause("toml.text_too_long", context)
    reason = f"toml.value.{fault['type']}"
    if ENGLISH.templates(reason):
        # In a template, double brackets mark an optional part. So "[[table]]" is passed as a value.
        return Cause(reason, {"double": "[[table]]", **context})
    return Cause("toml.other", {"cause": fault["msg"]})


def _unknown_key(key: Key, model: type[BaseModel]) -> Cause:
    """Returns the cause for a key that its table cannot have, with a guess at what was meant."""
    name = str(key[-1])
    belongs_at_top_of_file = name in model.model_fields
    if belongs_at_top_of_file:
        return Cause("toml.misplaced", {})
    known_names = list(_type_at(key[:-1], model).model_fields)
    if meant := near_miss(name, known_names):
        return Cause("toml.unknown", {"key": name, "meant": meant})
    return Cause("toml.unknown", {"key": name, "known": known_names})


def _choices_at(location: Key, model: type[BaseModel]) -> tuple[object, ...]:
    """Returns the values that the model allows at that location, where it has a `Literal`."""
    if location[-1] == _IN_THE_NAME:
        # The fault is in a key of a dict. The location ends in that key, and then this mark.
        dict_type = _type_at(location[:-2], model)
        name_type, _ = get_args(dict_type)
        return get_args(name_type)
    return get_args(_type_at(location, model))


def _type_at(key: Key, model: type[BaseModel]) -> Any:
    """Returns the type of the value at that key, such as the model of a table."""
    value_type: Any = model
    for part in key:
        if get_origin(value_type) in (list, dict):
            # The part is an index or a name, and the last argument is the type of the entries.
            annotation = get_args(value_type)[-1]
        else:
            annotation = value_type.model_fields[part].annotation
        value_type = _bare_type(annotation)
    return value_type


def _bare_type(annotation: Any) -> Any:
    """Returns the X of `Annotated[X, ...]` and of `X | None`."""
    while get_origin(annotation) in (Annotated, Union, UnionType):
        annotation = get_args(annotation)[0]
    return annotation
