"""Adds a row to a repeated table in a form, or removes one, and keeps all else that was typed.

The fields of a row are named like `credit.2.team`. A hidden field with the table's name, `credit`,
is sent once for each row, with that row's number.
"""

from werkzeug.datastructures import MultiDict

# The names of the two buttons. Their values name the table, or the row.
ADD = "_add_row"
REMOVE = "_remove_row"
# With this field, `drafts.js` sends the rows of a draft, to have them shown again.
KEEP = "_keep_rows"


def is_asked_to_change(fields: MultiDict[str, str]) -> bool:
    return any(name in fields for name in (ADD, REMOVE, KEEP))


def numbers_in(fields: MultiDict[str, str], table: str) -> list[int]:
    """Returns the numbers of a table's rows, in the order in which they stand."""
    return fields.getlist(table, type=int)


def changed(fields: MultiDict[str, str]) -> MultiDict[str, str]:
    """Returns the fields with the row added or removed, if one of those buttons was pressed."""
    fields = fields.copy()
    if table := fields.get(ADD):
        fields.add(table, str(max(numbers_in(fields, table), default=-1) + 1))
    if row := fields.get(REMOVE):
        table, _, removed = row.rpartition(".")
        fields.setlist(table, [number for number in fields.getlist(table) if number != removed])
        for name in [name for name in fields if name.startswith(f"{row}.")]:
            del fields[name]
    return fields
