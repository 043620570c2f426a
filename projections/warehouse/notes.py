"""What people read of the database, in one language: questions, the schema's notes, and hints."""

import re
import textwrap
from pathlib import Path
from typing import Any

from projections.core.report import Table
from projections.core.wording import Wording, catalogue
from projections.warehouse.schema import Schema

_HINTS = Path(__file__).with_name("hints.sql")
# In a question's file, a line like `-- {title}` stands for a comment from the wording.
_COMMENT_TO_FILL = re.compile(r"(?m)^( *-- )\{(\w+)\}$")
_COMMENT_WIDTH = 100
# In hints.sql, `say('key', column, ...)` stands for a hint, filled in from these columns.
_HINT_TO_FILL = re.compile(r"say\('(\w+)'((?:, \w+)*)\)")


class Notes:
    """Words a game's schema. No name of a question, view or column depends on the language."""

    def __init__(self, schema: Schema, say: Wording) -> None:
        self.schema = schema
        self.say = say

    def queries(self) -> dict[str, str]:
        """Returns the ready-made queries by name. The first line of each says what it answers."""
        sources = self.schema.question_sources()
        return {name: self._with_comments(name, source) for name, source in sources.items()}

    def _with_comments(self, question: str, source: str) -> str:
        def comment(line: re.Match[str]) -> str:
            margin, key = line.groups()
            words = self.say(f"sql.question.{question}.{key}")
            if key == "title":
                return margin + words
            return textwrap.fill(
                words, _COMMENT_WIDTH, initial_indent=margin, subsequent_indent=margin
            )

        return _COMMENT_TO_FILL.sub(comment, source)

    def questions(self) -> dict[str, Any]:
        """Returns the ready-made questions as data, with the words for showing their answers."""
        queries = self.queries()
        questions = []
        # The game's own questions come before those that all games share.
        for folder in reversed(self.say.folders):
            for key in catalogue((folder,), "sql"):
                match key.split("."):
                    case ["sql", "question", name, "title"]:
                        questions.append(self._question(name, queries[name]))
        return {"lang": self.say.lang, "questions": questions, **self._words_of_answers()}

    def _question(self, name: str, query: str) -> dict[str, str]:
        title = self.say(f"sql.question.{name}.title")
        asked = self.say(f"sql.question.{name}.asked")
        return {"name": name, "title": title, "asked": asked, "query": query}

    def _words_of_answers(self) -> dict[str, Any]:
        """Returns the heading of each column of the ready-made answers, and its fixed words."""
        headings = {}
        cells: dict[str, dict[str, str]] = {}
        for key in catalogue(self.say.folders, "sql"):
            match key.split("."):
                case ["sql", "heading", column]:
                    headings[column] = self.say(key)
                case ["sql", "cell", column, value]:
                    cells.setdefault(column, {})[value] = self.say(key)
        return {"headings": headings, "cells": cells}

    def row_meaning(self, view: str) -> str:
        """Returns the words for what one row of a view stands for."""
        return self.say(f"sql.view.{view}.row")

    def column_description(self, view: str, name: str) -> str:
        """Returns all that is known of a column. A view's own words win over the shared ones."""
        say = self.say
        key = f"sql.view.{view}.{name}"
        sentences = [say(key if say.templates(key) else f"sql.column.{name}")]
        column = self.schema.column(view, name)
        if column.codes:
            sentences.append(say("sql.schema.codes", codes=[f"'{code}'" for code in column.codes]))
        if column.is_running_total:
            instead = self._instead_of_sum(view, name)
            sentences.append(say("sql.schema.running_total", instead=instead))
        return ". ".join(sentences)

    def _instead_of_sum(self, view: str, column: str) -> str:
        return self.say(f"sql.view.{view}.instead_of_sum.{column}")

    def described(self, views: Table) -> Table:
        """Returns the answer to the schema's `describing_query`, in this language."""
        rows = []
        for view, column, sql_type, stored_description in views.rows:
            if column:
                description = self.column_description(view, column)
            elif view.startswith("event."):
                # A table of events is described only by the names of its columns.
                description = stored_description
            else:
                description = self.say("sql.schema.row", meaning=self.row_meaning(view))
            rows.append((view, column, sql_type, description))
        return Table(views.columns, rows)

    def hints_query(self) -> str:
        """Returns the query that finds likely mistakes in another query, and words them."""
        # SQL has no list of values without a row, and a game may have no running total.
        totals = ["('', '', '')"]
        for view, column in self.schema.running_totals():
            texts = (view, column, self._instead_of_sum(view, column))
            totals.append(f"({', '.join(map(_as_sql_text, texts))})")
        query = _HINT_TO_FILL.sub(self._hint_as_sql, _HINTS.read_text(encoding="utf-8"))
        return query.replace("{running_totals}", ", ".join(totals))

    def _hint_as_sql(self, call: re.Match[str]) -> str:
        """Returns the SQL that words one hint. DuckDB's `format` numbers the fields to fill in."""
        key, arguments = call.groups()
        columns = arguments.replace(",", " ").split()
        fields = {column: f"{{{number}}}" for number, column in enumerate(columns)}
        return f"format({_as_sql_text(self.say(f'sql.hint.{key}', **fields))}{arguments})"


def _as_sql_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
