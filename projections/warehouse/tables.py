"""Writes the SQL for a typed table of each type of event. The columns follow from its struct."""

from typing import NamedTuple

import msgspec
from msgspec import inspect

from events.base import Event, Outcome, tag_of
from projections.warehouse.schema import Schema

_SCALAR_TYPES = {
    inspect.IntType: "BIGINT",
    inspect.StrType: "VARCHAR",
    inspect.LiteralType: "VARCHAR",
    inspect.BoolType: "BOOLEAN",
    inspect.FloatType: "DOUBLE",
}


class _FieldColumn(NamedTuple):
    """The column that holds one field of an event."""

    name: str
    sql_type: str
    field: str
    # The log leaves a field out where it has its default.
    default: str | None


def table_name(event_type: type[Event]) -> str:
    return "event." + tag_of(event_type).replace(".", "_")


def sql_to_create_table(event_type: type[Event], schema: Schema) -> str:
    sql_types = _place_columns(schema)
    for column in _field_columns(event_type, schema):
        sql_types[column.name] = column.sql_type
    declarations = ", ".join(f'"{name}" {sql_type}' for name, sql_type in sql_types.items())
    return f"CREATE TABLE {table_name(event_type)} ({declarations})"


def sql_to_fill_table(event_type: type[Event], schema: Schema, first_new_seq: int) -> str:
    """Returns SQL that copies the new events of this type from log.lines into their table.

    It leaves out the events of superseded plays, and those that belong to no round.
    """
    columns = _field_columns(event_type, schema)
    # `from_json` is told every field. Guessing from a sample, DuckDB would miss the rare ones.
    shape = msgspec.json.encode({column.field: column.sql_type for column in columns}).decode()
    values = []
    for column in columns:
        value = f'fields."{column.field}"'
        if column.field == "cause" and issubclass(event_type, Outcome):
            # In the log, a cause is an index within its play. In the table, it is a `seq`.
            value += " + first_seq"
        if column.default is not None:
            value = f"coalesce({value}, '{column.default}'::{column.sql_type})"
        values.append(value)
    return f"""
        INSERT INTO {table_name(event_type)}
        SELECT {", ".join([*_place_columns(schema), *values])}
        FROM (
            SELECT *, from_json(payload, '{shape}') AS fields
            FROM log.lines JOIN log.plays USING (first_seq)
            WHERE type = '{tag_of(event_type)}' AND seq >= {first_new_seq}
                AND NOT superseded AND round IS NOT NULL
        )
        ORDER BY seq
    """


def _place_columns(schema: Schema) -> dict[str, str]:
    """Returns the SQL type of each column that says where in the log an event stands."""
    round_columns = dict.fromkeys(schema.round_columns, "INTEGER")
    return {"seq": "BIGINT", "round": "VARCHAR", **round_columns, "round_no": "INTEGER"}


def _field_columns(event_type: type[Event], schema: Schema) -> list[_FieldColumn]:
    """Returns a column for each field of a type of event.

    If every table already has a column of that name, the field's gets a prefix, as in `for_round`.
    """
    struct = inspect.type_info(event_type)
    if not isinstance(struct, inspect.StructType):
        return []
    taken_names = _place_columns(schema)
    columns = []
    for field in struct.fields:
        name = f"for_{field.name}" if field.name in taken_names else field.name
        columns.append(_FieldColumn(name, _sql_type(field.type), field.name, _default_of(field)))
    return columns


def _sql_type(field_type: inspect.Type) -> str:
    """Returns a field's SQL type. Whatever is not a scalar or a tuple of scalars becomes JSON."""
    if isinstance(field_type, inspect.UnionType):
        choices = [
            choice for choice in field_type.types if not isinstance(choice, inspect.NoneType)
        ]
        return _sql_type(choices[0]) if len(choices) == 1 else "JSON"
    if isinstance(field_type, inspect.VarTupleType):
        element_type = _sql_type(field_type.item_type)
        return "JSON" if element_type == "JSON" else f"{element_type}[]"
    return _SCALAR_TYPES.get(type(field_type), "JSON")


def _default_of(field: inspect.Field) -> str | None:
    """Returns a field's default as text that SQL can cast, or None if NULL will do."""
    value = field.default_factory() if callable(field.default_factory) else field.default
    if value is None or value is msgspec.NODEFAULT:
        return None
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()
