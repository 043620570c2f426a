"""The ready-made questions, and the box for SQL."""

from contextlib import closing
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, NamedTuple

from flask import abort, render_template, request, url_for

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Download, Outcome, Shown
from cli.ui.screens.history import answers
from cli.ui.screens.history.blueprint import file_name, screen
from cli.ui.sent_form import SentForm
from events.languages import LANGUAGES


class Reply(NamedTuple):
    query: str
    answer: answers.Answer


def _questions_in_words() -> dict[str, Any]:
    return current.campaign().sql_questions(lang=current.wording().lang)


def _titles() -> dict[str, str]:
    """Returns the game's ready-made questions in words, by name."""
    return {question["name"]: question["asked"] for question in _questions_in_words()["questions"]}


def _ready_made_query(name: str, lang: str) -> str:
    return current.campaign().sql_reports(lang=lang).get(name, "").strip()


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
    lang = current.wording().lang
    reply = current.result_of("history.ask_question", "history.ask")
    # The page's language may have been changed since the question was asked.
    ready_made_queries = [_ready_made_query(question, language) for language in LANGUAGES]
    is_ready_made = reply is not None and reply.query in ready_made_queries
    schema = current.campaign().sql_schema(lang=lang)
    return render_template(
        "history/sql.html",
        question=question,
        title=_titles()[question] if is_ready_made else "",
        query=_ready_made_query(question, lang),
        answer=reply.answer if reply else None,
        views={view: list(rows) for view, rows in groupby(schema.rows, itemgetter(0))},
        limits=answers,
        words=_questions_in_words(),
    )


@screen.post("/questions")
@action()
def ask_question(form: SentForm) -> Outcome:
    question = form.text("question")
    outcome = _answered(_ready_made_query(question, current.wording().lang), form)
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
    lang = current.wording().lang
    with closing(current.campaign().sql_parts(query, lang=lang, progress=form.progress)) as parts:
        first_part = next(parts)
        reply = Reply(query, answers.shown_part_of(first_part))
        if not form.is_ticked("save"):
            return Shown(result=reply)
        data = answers.csv_of(chain([first_part], parts))
    download = Download(file_name(current.say("history.sql.file_ending")), data)
    return Shown(current.say("history.sql.saved"), result=reply, download=download)
