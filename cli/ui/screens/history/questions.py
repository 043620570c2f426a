"""The ready-made questions, and the box for SQL."""

from contextlib import closing
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

from flask import abort, render_template, request, url_for

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Download, Outcome, Shown
from cli.ui.screens.history import answers
from cli.ui.screens.history.blueprint import file_name, screen
from cli.ui.sent_form import SentForm
from projections.core.wording import catalogue

_COLUMNS_OF_FIXED_WORDS = ("championship", "kind", "source", "verdict", "who")


class Reply(NamedTuple):
    query: str
    answer: answers.Answer


def _titles() -> dict[str, str]:
    """Returns the game's ready-made questions in words, by name, in the order of the wording."""
    say = current.wording()
    names = current.campaign().sql_reports()
    titles = {}
    for group in (current.open_campaign().kind, "all"):
        for key in catalogue(say.folders, "history"):
            name = key.removeprefix(f"history.question.{group}.")
            if name in names:
                titles[name] = say(key)
    return titles


def _ready_made_query(name: str) -> str:
    return current.campaign().sql_reports().get(name, "").strip()


@screen.get("/questions", endpoint="questions")
def show_questions() -> str:
    """Lists the ready-made questions, or shows the one that the address names."""
    titles = _titles()
    question = request.args.get("question")
    if question is None:
        return render_template("history/questions.html", titles=titles)
    if question not in titles:
        abort(404)
    return _query_and_answer(question)


@screen.get("/sql", endpoint="sql")
def show_sql() -> str:
    return _query_and_answer(question="")


def _query_and_answer(question: str) -> str:
    """Shows the box for SQL, with the query of a ready-made question if one is named."""
    ready_made_query = _ready_made_query(question)
    reply = current.result_of("history.ask_question", "history.ask")
    is_ready_made = reply is not None and reply.query == ready_made_query
    schema = current.campaign().sql_schema()
    return render_template(
        "history/sql.html",
        question=question,
        title=_titles()[question] if is_ready_made else "",
        query=ready_made_query,
        answer=reply.answer if reply else None,
        views={view: list(rows) for view, rows in groupby(schema.rows, itemgetter(0))},
        limits=answers,
        in_plain_words=_in_plain_words,
    )


def _in_plain_words(column: str, cell: str) -> str:
    """Returns a cell of a ready-made answer in the page's language, unless it is a name."""
    key = f"history.cell.{cell.replace(' ', '_')}"
    if column in _COLUMNS_OF_FIXED_WORDS and current.wording().templates(key):
        return current.say(key)
    return cell


@screen.post("/questions")
@action()
def ask_question(form: SentForm) -> Outcome:
    question = form.text("question")
    outcome = _answered(_ready_made_query(question), form)
    outcome.to = url_for(".questions", question=question)
    return outcome


@screen.post("/sql")
@action()
def ask(form: SentForm) -> Outcome:
    query = form.text("query", required=True)
    with form.blaming("query"):
        return _answered(query, form)


def _answered(query: str, form: SentForm) -> Shown:
    """Runs a query. It is read to its end only if the answer is to be saved."""
    with closing(current.campaign().sql_parts(query, progress=form.progress)) as parts:
        first_part = next(parts)
        reply = Reply(query, answers.shown_part_of(first_part))
        if not form.is_ticked("save"):
            return Shown(result=reply)
        data = answers.csv_of(chain([first_part], parts))
    download = Download(file_name(current.say("history.sql.file_ending")), data)
    return Shown(current.say("history.sql.saved"), result=reply, download=download)
