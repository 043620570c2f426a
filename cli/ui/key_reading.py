"""Reads the fields that `key_fields.py` has laid out, into the dict for a TOML file."""

from collections.abc import Sequence
from typing import Any

from cli.ui import current, rows, typed_values
from cli.ui.key_fields import Description, control_for, keys_of_row
from cli.ui.sent_form import Key, SentForm


def read_keys(
    form: SentForm, keys: Sequence[Description], *, prefix: str = "", at: Key = ()
) -> dict[str, Any]:
    """Returns the values of these keys. Empty fields, tables and rows are left out.

    The names of the fields begin with `prefix`. `at` says where the dict will stand in the whole
    file, so that a refusal of that file can be put at the right fields.
    """
    values = {}
    for key in keys:
        name = f"{prefix}{key['name']}"
        place = (*at, key["name"])
        form.field_of_key[place] = name
        value = _read_value(form, key, name, place)
        if value not in (None, "", [], {}):
            values[key["name"]] = value
    return values


def _read_value(form: SentForm, key: Description, name: str, place: Key) -> Any:
    match control_for(key):
        case "table":
            return read_keys(form, key["keys"], prefix=f"{name}.", at=place)
        case "rows":
            filled_rows = _read_rows(form, key, name, place)
            return _by_name(form, name, filled_rows) if key["by_name"] else filled_rows
        case "menus":
            return form.chosen(name)
        case "box":
            return True if form.is_ticked(name) else None
        case "yes_or_no":
            return {"true": True, "false": False}.get(form.text(name))
        case "integer":
            return form.whole_number(name)
        case "number":
            return form.read(name, typed_values.decimal_number)
        case "integers":
            return form.read(name, typed_values.whole_numbers)
        case "moment":
            return form.moment(name)
        case "lines":
            return [line.strip() for line in form.text(name).split("\n") if line.strip()]
        case _:
            return form.text(name)


def _read_rows(form: SentForm, key: Description, name: str, place: Key) -> list[dict[str, Any]]:
    keys = keys_of_row(key, current.wording())
    filled_rows: list[dict[str, Any]] = []
    for number in rows.numbers_in(form.fields, name):
        # An empty row is left out, and the next one then takes its place in the file.
        row_place = (*place, len(filled_rows))
        form.field_of_key[row_place] = f"{name}.{number}"
        if row := read_keys(form, keys, prefix=f"{name}.{number}.", at=row_place):
            filled_rows.append(row)
    return filled_rows


def _by_name(form: SentForm, name: str, filled_rows: list[dict[str, Any]]) -> dict[str, Any]:
    """Turns rows of a name and a value into one dict."""
    values = {}
    for row in filled_rows:
        if "name" not in row or "value" not in row or row["name"] in values:
            form.fault(name, current.say("form.fault.by_name"))
        else:
            values[row["name"]] = row["value"]
    return values
