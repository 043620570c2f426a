"""Shows how a spreadsheet is read, before anything is stored.

It leaves out the sponsors' offers. Their dice are still to be rolled, and whoever saw them could
choose whether to import.
"""

from collections.abc import Sequence
from typing import Any

from events.formula_de.league import RaceClassified
from events.formula_de.terms import Placing
from events.names import registered
from ledger.formula_de.spreadsheets import import_report
from ledger.formula_de.spreadsheets.findings import shortened
from ledger.formula_de.spreadsheets.plan import Plan, Race
from projections.core.report import Report
from projections.core.wording import Wording
from projections.formula_de.standings import standings
from projections.render import layout
from projections.render.document import Block, items, present, section, table
from projections.render.plain import lines_of
from projections.tabletop.view import listing

Data = dict[str, Any]


def preview(plan: Plan, say: Wording) -> Report:
    """Returns what the columns are read as, each race's order, and the table that would result."""
    table_afterwards = standings(plan.after, say)
    data: Data = import_report.data_of(plan) | {
        "dry_run": True,
        "takeover": plan.is_takeover,
        "columns": _columns(plan),
        "races": [_race(race, plan) for race in plan.races.all],
        "standings": table_afterwards.data["standings"],
    }
    would_change = bool(plan.races.new or plan.races.changed)
    blocks = present(
        items(_summary(plan, say)),
        _columns_section(data["columns"], say),
        *[_race_section(race, say) for race in data["races"] if race["change"] != "unchanged"],
        section(say("preview.table"), *table_afterwards.blocks) if would_change else None,
    )
    text = layout.page(lines_of(blocks), layout.wrap(say("preview.not_stored")))
    return Report(text, data, warnings=import_report.warnings(plan, say), blocks=blocks)


def _summary(plan: Plan, say: Wording) -> list[str]:
    changes = import_report.changes(plan)
    sentences = [say(f"preview.{key}", names=names) for key, names in changes.items() if names]
    sentences += import_report.remarks(plan, say)
    if plan.is_takeover and plan.races.new:
        sentences.append(say("preview.takeover"))
    elif plan.adds_to_setup_xp:
        sentences.append(say("preview.on_top"))
    sentences += import_report.agreement(plan, say)
    if not (plan.races.new or plan.races.changed):
        sentences += [say("preview.nothing"), *import_report.how_to_add_the_same_result(plan, say)]
    return sentences


def _columns(plan: Plan) -> list[Data]:
    """Returns each column with what it is read as. One that comes again is listed once."""
    labels = {id(race.result): race.label for race in plan.races.all}
    columns = []
    for column in plan.file.columns:
        label = labels.get(id(column.race))
        read_as = column.meaning if column.meaning else "ignored"
        if column.race and not label:
            read_as = "no_results"
        described = {
            "sheet": column.where.sheet,
            "heading": shortened(column.heading),
            "read_as": read_as,
            "race": label,
        }
        if described not in columns:
            columns.append(described)
    return columns


def _race(race: Race, plan: Plan) -> Data:
    """Returns a race as it would be stored and, if it replaces one, as it is on the record."""
    report = race.report
    circuit, date = plan.logged.venue(report.season, report.race)
    described: Data = {
        "race": race.label,
        "change": "new" if race in plan.races.new else "unchanged",
        "circuit": report.circuit or circuit,
        "date": report.date or date,
        "npcs": report.npcs,
        "order": _order(report.placings, plan),
        "replaces": None,
    }
    old_play = plan.logged.play_of(report.season, report.race)
    if old_play and race in plan.races.changed:
        logged = old_play.all(RaceClassified)[0]
        described["change"] = "replaced"
        described["replaces"] = {
            "circuit": circuit,
            "date": date,
            "npcs": logged.starters - len(logged.placings),
            "order": _order(logged.placings, plan),
        }
    return described


def _order(placings: Sequence[Placing], plan: Plan) -> list[Data]:
    """Returns a row for each driver, under the name that he has in the league."""
    rows = []
    for placing in placings:
        status = "finished" if placing.finished else "dnf"
        name = plan.logged.name_today(placing.driver)
        rows.append(
            {
                "place": placing.place,
                "driver": registered(name, plan.after.drivers) or name,
                "status": status if placing.place else "dns",
                "xp_spent": placing.xp_spent,
            }
        )
    return rows


def _columns_section(columns: list[Data], say: Wording) -> Block | None:
    has_several_sheets = len({column["sheet"] for column in columns}) > 1
    rows = []
    for column in columns:
        heading = column["heading"]
        if has_several_sheets:
            heading = f"{column['sheet']}: {heading}"
        rows.append((heading, say(f"preview.read_as.{column['read_as']}", race=column["race"])))
    header = [say("preview.column"), say("preview.is_read_as")]
    return section(say("preview.columns"), table("ll", header, rows))


def _race_section(race: Data, say: Wording) -> Block | None:
    """Shows a race's finishing order. A corrected one has each driver's old result beside it."""
    old = race["replaces"]
    old_rows = {row["driver"]: row for row in old["order"]} if old else {}
    rows = []
    for row in race["order"]:
        before = _old_result(old_rows.get(row["driver"]), say) if old else None
        rows.append(row | {"xp_spent": row["xp_spent"] or None, "before": before})
    notes = [say("preview.npcs", count=race["npcs"])] if race["npcs"] else []
    if old and old["npcs"] != race["npcs"]:
        notes.append(say("preview.old_npcs", count=old["npcs"]))
    if old and _venue(old) and _venue(old) != _venue(race):
        notes.append(say("preview.old_venue", venue=_venue(old)))
    title = say(f"preview.race.{race['change']}", race=race["race"], venue=_venue(race))
    return section(title, listing(rows, say), items(notes))


def _venue(race: Data) -> list[str]:
    return [part for part in (race["circuit"], race["date"]) if part]


def _old_result(row: Data | None, say: Wording) -> str:
    if row is None:
        return say("term.status.dns")
    if row["status"] == "finished":
        return str(row["place"])
    return f"{row['place']}, {say('term.status.dnf')}"
