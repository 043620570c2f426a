"""Lays out the fields for the keys of a TOML file, as `Campaign.keys` describes them.

`key_reading.py` turns such fields back into a dict, and `key_fields.html` shows them.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from cli.ui import rows
from cli.ui.shown_form import ShownForm
from cli.ui.wording import PageWording

Description = dict[str, Any]
_SPARE_MENUS = 3


@dataclass
class KeyField:
    """One field, or a group of them. `control` names the branch of the template that shows it."""

    control: str
    name: str
    label: str
    hint: str = ""
    required: bool = False
    value: Any = ""
    placeholder: str = ""
    # The label of each value that can be chosen.
    options: dict[str, str] = field(default_factory=dict)
    # The fields of a table, or the rows of a repeated one.
    inner: "list[KeyField]" = field(default_factory=list)

    @property
    def is_filled(self) -> bool:
        return bool(self.value) or any(inner.is_filled for inner in self.inner)


def only(keys: Sequence[Description], *names: str) -> list[Description]:
    """Returns the descriptions of the keys with these names, in that order."""
    by_name = {key["name"]: key for key in keys}
    return [by_name[name] for name in names]


def inside(keys: Sequence[Description], name: str) -> list[Description]:
    """Returns the descriptions of the keys in the table of that name."""
    [table] = only(keys, name)
    return list(table["keys"])


def control_for(key: Description) -> str:
    """Returns the kind of control that a key gets."""
    if key["by_name"]:
        return "rows"
    if key["repeats"]:
        lists = {"table": "rows", "choice": "menus", "integer": "integers"}
        return lists.get(key["type"], "lines")
    if key["type"] == "boolean":
        # A box cannot say "leave it as it is", so it suits only a key that is off by default.
        return "box" if key["default"] is False else "yes_or_no"
    return str(key["type"])


def keys_of_row(key: Description, say: PageWording) -> list[Description]:
    """Returns the keys of a repeated table. For a key with a value by name, it makes up the two."""
    if not key["by_name"]:
        return list(key["keys"])
    plain = key | {"by_name": False, "required": True, "description": "", "default": None}
    name = plain | {"name": "name", "title": say("form.name"), "type": "text"}
    return [name, plain | {"name": "value", "title": say("form.value")}]


class KeyFields:
    """Makes the fields of one form. `menus` has the values to offer for some keys, by key name."""

    def __init__(
        self, form: ShownForm, say: PageWording, menus: Mapping[str, Sequence[str]] | None = None
    ) -> None:
        self._form = form
        self._say = say
        self._menus = menus if menus else {}

    def of(self, keys: Sequence[Description], values: object, prefix: str = "") -> list[KeyField]:
        """Returns a field for each key. A file that was edited by hand can have any `values`."""
        stored = values if isinstance(values, dict) else {}
        titles = {key["name"]: key["title"] for key in keys}
        fields = []
        for key in keys:
            key_field = self._field(key, f"{prefix}{key['name']}", stored.get(key["name"]))
            key_field.hint = self._with_titles(key["description"], titles)
            fields.append(key_field)
        return fields

    def _with_titles(self, description: str, titles: dict[str, str]) -> str:
        """Replaces the name of each key in backticks by its label, where the form has that key."""

        def title_of(match: re.Match[str]) -> str:
            return self._say("form.quoted", text=titles.get(match[1], match[1]))

        return re.sub(r"`([^`]+)`", title_of, description)

    def _field(self, key: Description, name: str, value: Any) -> KeyField:
        control = control_for(key)
        key_field = KeyField(control, name, key["title"], required=key["required"])
        if control == "table":
            key_field.inner = self.of(key["keys"], value, f"{name}.")
        elif control == "rows":
            key_field.inner = list(self._rows(key, name, value))
        elif control == "menus":
            key_field.options = self._titles_of_choices(key)
            key_field.value = self._values_of_menus(key, name, value)
        elif control == "box":
            key_field.value = value is True
        else:
            key_field.value = _as_typed(value, control)
            key_field.placeholder = _as_typed(key["default"], control)
            key_field.options = self._options(key, key_field)
        return key_field

    def _rows(self, key: Description, name: str, value: Any) -> Iterator[KeyField]:
        if key["by_name"] and isinstance(value, dict):
            value = [{"name": row_name, "value": inner} for row_name, inner in value.items()]
        stored_rows = dict(enumerate(value)) if isinstance(value, list) else {}
        if self._form.typed is not None:
            stored_rows = dict.fromkeys(rows.numbers_in(self._form.typed, name))
        for place, (number, stored) in enumerate(stored_rows.items(), start=1):
            label = self._say("form.row", title=key["title"], number=place)
            fields = self.of(keys_of_row(key, self._say), stored, f"{name}.{number}.")
            yield KeyField("row", f"{name}.{number}", label, value=str(number), inner=fields)

    def _values_of_menus(self, key: Description, name: str, value: Any) -> list[str]:
        """Returns what is chosen in each menu of a list of choices, with some empty ones after."""
        chosen = [str(choice) for choice in value] if isinstance(value, list) else []
        if self._form.typed is not None:
            chosen = [choice for choice in self._form.typed.getlist(name) if choice]
        count = max(len(chosen) + _SPARE_MENUS, len(key["default"] or ()))
        if key["max_items"]:
            count = max(len(chosen), min(count, key["max_items"]))
        return chosen + [""] * (count - len(chosen))

    def _options(self, key: Description, key_field: KeyField) -> dict[str, str]:
        """Returns the entries of a key's menu, or none if its value is typed."""
        if key_field.control == "yes_or_no":
            options = {"true": self._say("form.yes"), "false": self._say("form.no")}
        elif key_field.control == "choice":
            options = self._titles_of_choices(key)
        elif key_field.control == "text" and key["name"] in self._menus:
            options = {value: value for value in self._menus[key["name"]]}
        else:
            return {}
        default = options.get(key_field.placeholder)
        unchosen = self._say("form.default", value=default) if default else ""
        # A stored value that is not on offer must not be lost by saving the form.
        stored = {key_field.value: key_field.value} if key_field.value else {}
        return {"": unchosen} | stored | options

    def _titles_of_choices(self, key: Description) -> dict[str, str]:
        return dict(key["choice_titles"])


def _as_typed(value: Any, control: str) -> str:
    """Returns a stored value as it would be typed into its field."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        separator = "\n" if control == "lines" else ", "
        return separator.join(str(element) for element in value)
    return str(value)
