"""The [rules] table of a TOML file. Its names and bounds stand once, in the game's own struct."""

from typing import Annotated, Any, Literal

from msgspec import inspect
from pydantic import BeforeValidator, Field, create_model

from events.base import Term
from ledger.files.toml_file import M, TomlTable


class _RulesTable(TomlTable):
    topic = "rules"


def rules_table(house_rules: type[Term]) -> type[TomlTable]:
    """Returns the model of a table that can set any of these house rules."""
    struct: Any = inspect.type_info(house_rules)
    fields: dict[str, Any] = {}
    for rule in struct.fields:
        default = list(rule.default) if isinstance(rule.default, tuple) else rule.default
        fields[rule.name] = (_pydantic_type(rule.type), default)
    return create_model("RulesTable", __base__=_RulesTable, **fields)


def with_rules_table(model: type[M], house_rules: type[Term]) -> type[M]:
    """Returns a subclass of `model` whose key `rules` is the table of these house rules."""
    table = rules_table(house_rules)
    return create_model(model.__name__, __base__=model, rules=(table, table()))


def settings_in(table: TomlTable) -> dict[str, Any]:
    """Returns the keys that the file gives in this table. Lists become tuples, as in an event."""
    return {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in table.model_dump(exclude_unset=True).items()
    }


def _pydantic_type(rule_type: inspect.Type) -> Any:
    """Translates a house rule's msgspec type into a pydantic annotation with the same bounds."""
    if isinstance(rule_type, inspect.BoolType):
        return bool
    if isinstance(rule_type, inspect.IntType):
        return Annotated[int, Field(ge=rule_type.ge, le=rule_type.le)]
    if isinstance(rule_type, inspect.VarTupleType):
        bounds = Field(min_length=rule_type.min_length, max_length=rule_type.max_length)
        return Annotated[list[_pydantic_type(rule_type.item_type)], bounds]  # type: ignore[misc]
    if isinstance(rule_type, inspect.LiteralType):
        # The value is made text first, so that `performance = 1996` counts as "1996".
        return Annotated[Literal[rule_type.values], BeforeValidator(str)]
    raise TypeError(f"a house rule cannot be of the type {rule_type}")
