"""A typed table for each type of event, derived from its struct."""

from typing import NamedTuple

import msgspec
from msgspec import inspect

from events.base import Event, Outcome, tag_of
from projections.warehouse.schema import Schema

_SCALARS = {
    inspect.IntType: "BIGINT",
    inspect.StrType: "VARCHAR",
    inspect.BoolType: "BOOLEAN",
    inspect.FloatType: "DOUBLE",
}


class Column(NamedTuple):
    name: str
    type: str
    field: str
    # The log leaves a field out where it has its default.
    default: str | None


def table_name(sort: type[Event]) -> str:
    return "event." + tag_of(sort).replace(".", "_")


def _sql_type(field: inspect.Type) -> str:
    if isinstance(field, inspect.UnionType):
        choices = [choice for choice in field.types if not isinstance(choice, inspect.NoneType)]
        return _sql_type(choices[0]) if len(choices) == 1 else "JSON"
    if isinstance(field, inspect.LiteralType):
        return "VARCHAR"
    if isinstance(field, inspect.VarTupleType) and _sql_type(field.item_type) != "JSON":
        return _sql_type(field.item_type) + "[]"
    return _SCALARS.get(type(field), "JSON")


def _default(field: inspect.Field) -> str | None:
    value = field.default_factory() if callable(field.default_factory) else field.default
    if value is None or value is msgspec.NODEFAULT:
        return None
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _place(schema: Schema) -> dict[str, str]:
    """The columns that say where in the log an event stands."""
    derived = dict.fromkeys(schema.round_columns, "INTEGER")
    return {"seq": "BIGINT", "round": "VARCHAR", **derived, "round_no": "INTEGER"}


def columns_of(sort: type[Event], schema: Schema) -> list[Column]:
    struct = inspect.type_info(sort)
    fields = struct.fields if isinstance(struct, inspect.StructType) else ()
    return [
        Column(
            f"for_{field.name}" if field.name in _place(schema) else field.name,
            _sql_type(field.type),
            field.name,
            _default(field),
        )
        for field in fields
    ]


def create_table(sort: type[Event], schema: Schema) -> str:
    columns = [
        *_place(schema).items(),
        *((column.name, column.type) for column in columns_of(sort, schema)),
    ]
    declared = ", ".join(f'"{name}" {sql_type}' for name, sql_type in columns)
    return f"CREATE TABLE {table_name(sort)} ({declared})"


def fill_table(sort: type[Event], schema: Schema, first_seq: int) -> str:
    """Every column is declared: DuckDB's own sampling would miss fields that are rare."""
    columns = columns_of(sort, schema)
    shape = msgspec.json.encode({column.field: column.type for column in columns}).decode()
    values = []
    for column in columns:
        value = f'fields."{column.field}"'
        if column.field == "cause" and issubclass(sort, Outcome):
            value += " + first_seq"
        if column.default is not None:
            value = f"coalesce({value}, '{column.default}'::{column.type})"
        values.append(value)
    return f"""
        INSERT INTO {table_name(sort)}
        SELECT {", ".join([*_place(schema), *values])}
        FROM (
            SELECT *, from_json(payload, '{shape}') AS fields
            FROM log.lines JOIN log.plays USING (first_seq)
            WHERE type = '{tag_of(sort)}' AND seq >= {first_seq}
                AND NOT superseded AND round IS NOT NULL
        )
        ORDER BY seq
    """
