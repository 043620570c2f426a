"""What the Python API returns."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from projections.render.document import Block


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
    # What `html` sets, if the text was made from blocks. This is no part of the public API.
    blocks: "Sequence[Block] | None" = field(default=None, compare=False, repr=False)

    def json(self) -> str:
        return json.dumps(self.data, ensure_ascii=False, indent=2) + "\n"

    def html(self) -> str:
        """Returns the report as a piece of a web page, for the site's stylesheet."""
        from projections.render.document import Drawing
        from projections.render.html import html_of_blocks

        if self.blocks is None:
            return html_of_blocks([Drawing(self.text.splitlines())])
        return html_of_blocks(self.blocks)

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
