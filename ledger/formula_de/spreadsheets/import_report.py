"""Tells what an import has stored."""

from collections.abc import Sequence
from typing import Any

from ledger.files.spreadsheet import UnsavedFormula
from ledger.formula_de.spreadsheets import totals
from ledger.formula_de.spreadsheets.findings import Finding, shortened
from ledger.formula_de.spreadsheets.plan import Plan
from projections.core.advised import Advised
from projections.core.report import Report
from projections.core.wording import Wording
from projections.formula_de.scene import offers
from projections.formula_de.standings import standings
from projections.render import layout
from projections.render.document import Block, items, present
from projections.render.plain import lines_of


def import_report(
    plan: Plan, say: Wording, amendment_lines: Sequence[str] = (), effects: Sequence[Block] = ()
) -> Report:
    """Tells what was stored, and shows the standings if anything was.

    Of a correction, the text has the `amendment_lines`, and a page has only its `effects`.
    """
    news = [say(f"view.import.{key}", names=names) for key, names in changes(plan).items() if names]
    news += remarks(plan, say)
    if plan.is_takeover and plan.races.new:
        news.append(say("view.import.taken_over"))
    elif plan.adds_to_setup_xp:
        remark = Advised(say("view.import.on_top"))
        remark.advice = say("view.import.on_top_advice")
        news.append(remark)
    news += agreement(plan, say)

    tables = []
    if plan.races.new or plan.races.changed:
        tables = [*standings(plan.after, say).blocks, *offers(plan.after, say).blocks]
    else:
        news += [say("view.import.nothing"), *how_to_add_the_same_result(plan, say)]
    advice = [sentence.advice for sentence in news if isinstance(sentence, Advised)]
    text = layout.page(layout.sentences(news + advice, ""), amendment_lines, lines_of(tables))
    blocks = present(items(news), *effects, *[table for table in tables if table not in effects])
    return Report(text, data_of(plan), warnings=warnings(plan, say), blocks=blocks)


def changes(plan: Plan) -> dict[str, list[str]]:
    """Returns the races and the drivers, by what the import does with them."""
    return {
        "imported": [race.label for race in plan.races.new],
        "replaced": [race.label for race in plan.races.changed],
        "unchanged": [race.label for race in plan.races.unchanged],
        "new_drivers": plan.new_drivers,
    }


def data_of(plan: Plan) -> dict[str, Any]:
    """Returns the report's data, which does not depend on the campaign's language."""
    return {
        **changes(plan),
        "differences": [_as_data(difference, Wording("en")) for difference in plan.differences],
        "ignored_columns": ignored_columns(plan),
    }


def ignored_columns(plan: Plan) -> list[str]:
    ignored = [shortened(column.heading) for column in plan.file.columns if not column.meaning]
    return list(dict.fromkeys(ignored))


def remarks(plan: Plan, say: Wording) -> list[str]:
    """Returns a sentence for each thing that was assumed, so that the user can check it."""
    results = plan.file.results
    sentences = []
    if plan.names_no_race:
        places = [column.heading for column in plan.file.columns if column.meaning == "position"]
        race = plan.races.all[0].label
        sentences.append(
            say("view.import.one_race", race=race, place=places[0], ignored=ignored_columns(plan))
        )
    elif not plan.numbers_its_races:
        names = [f"{result.race} {result.circuit or result.date}" for result in results]
        sentences.append(say("view.import.columns", names=names))
    kept_drivers = []
    for result in results:
        for entry in result.entries:
            if entry.is_from_the_record:
                kept_drivers.append(f"{entry.driver} ({result.race})")
    if kept_drivers:
        sentences.append(say("view.import.kept", names=kept_drivers))
    return sentences


def how_to_add_the_same_result(plan: Plan, say: Wording) -> list[str]:
    """Returns what to do if a file that seems to be in already is about another race or season."""
    if plan.names_no_race:
        return [say("view.import.next_race")]
    if plan.after.season_endings and not plan.file.results[0].season:
        return [say("view.import.next_season")]
    return []


def agreement(plan: Plan, say: Wording) -> list[str]:
    """Returns the sentence that the file's totals are ours too, if they are."""
    if plan.file.totals and not _notes_on_totals(plan, say):
        return [say("view.import.agree", count=len(plan.file.totals))]
    return []


def warnings(plan: Plan, say: Wording) -> tuple[str, ...]:
    return (*plan.file.notes, *_notes_on_totals(plan, say))


def _notes_on_totals(plan: Plan, say: Wording) -> list[str]:
    """Words each difference, and the first total that is a formula without a stored value."""
    notes = [
        say("view.import.differs", **_as_data(difference, say)) for difference in plan.differences
    ]
    for total in plan.file.totals:
        if isinstance(total.cell, UnsavedFormula):
            note = Finding(total.where, "unsaved_total", cell=total.cell.cell_name)
            notes.append(note.in_words(say))
            break
    return notes


def _as_data(difference: totals.Difference, say: Wording) -> dict[str, Any]:
    """Returns a total that differs, with its place in the file and both figures."""
    total = difference.theirs
    return {
        "place": total.where.in_words(say),
        "driver": total.driver,
        "column": shortened(total.heading),
        "theirs": shortened(total.cell),
        "ours": difference.ours,
    }
