"""The [rules] table of a TOML file. Its names and bounds stand once, in the game's own struct."""

from typing import Annotated, Any, Literal

from msgspec import inspect
from pydantic import BeforeValidator, Field, create_model

from events.base import Term
from ledger.files.toml_file import M, TomlTable


def _annotation(field: inspect.Type) -> Any:
    if isinstance(field, inspect.BoolType):
        return bool
    if isinstance(field, inspect.IntType):
        return Annotated[int, Field(ge=field.ge, le=field.le)]
    if isinstance(field, inspect.VarTupleType):
        bounds = Field(min_length=field.min_length, max_length=field.max_length)
        return Annotated[list[_annotation(field.item_type)], bounds]  # type: ignore[misc]
    if isinstance(field, inspect.LiteralType):
        # `performance = 1996` can only mean "1996".
        return Annotated[Literal[field.values], BeforeValidator(str)]
    raise TypeError(f"a house rule cannot be of the type {field}")


def rules_table(house_rules: type[Term]) -> type[TomlTable]:
    rules: Any = inspect.type_info(house_rules)
    fields: dict[str, Any] = {field.name: (_annotation(field.type), None) for field in rules.fields}
    return create_model("RulesTable", __base__=TomlTable, **fields)


def with_rules_table(model: type[M], house_rules: type[Term]) -> type[M]:
    table = rules_table(house_rules)
    return create_model(model.__name__, __base__=model, rules=(table, table()))


def settings_in(rules: TomlTable) -> dict[str, Any]:
    return {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in rules.model_dump(exclude_unset=True).items()
    }
