"""What the Python API returns."""

import json
from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class Report:
    """One answer in two forms: `text` for people, and `data`, plain dicts and lists, for programs.

    `ok` is False if something was refused or failed a check. The text or the `warnings` then say
    what.
    """

    text: str
    data: Any
    ok: bool = True
    warnings: tuple[str, ...] = ()

    def json(self) -> str:
        return json.dumps(self.data, ensure_ascii=False, indent=2) + "\n"

    def __str__(self) -> str:
        return self.text


def with_warnings(report: Report, *warnings: str) -> Report:
    """Returns a copy of the report that has these warnings after its own."""
    return replace(report, warnings=(*report.warnings, *warnings))


@dataclass(frozen=True)
class Table:
    """The answer to an SQL query. `hints` point out likely mistakes in the query."""

    columns: tuple[str, ...]
    rows: list[tuple[Any, ...]]
    hints: tuple[str, ...] = field(default=(), compare=False)
