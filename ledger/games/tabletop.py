"""Puts a table game together from its layers."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from events import tabletop
from events.base import Event
from events.codec import Codec
from ledger.game import AtTable, Game, Paperwork
from projections.paper.tabletop import site
from projections.reports.tabletop import view
from projections.reports.tabletop.explanation import explain
from projections.reports.tabletop.gazette import Reporter
from projections.state.fold import Fold
from projections.wording import Wording


def table_game(
    name: str,
    events: Iterable[type[Event]],
    fold: Fold[Any],
    table: AtTable,
    read_setup: Callable[[Path | None], Paperwork],
    name_fields: tuple[str, ...],
    standings: Callable[[Any, Wording], view.View] = view.standings,
) -> Game[Any]:
    reporter, shelves = Reporter(table.scene, standings), ("tabletop", name)
    return Game(
        name=name,
        shelves=shelves,
        codec=Codec([*tabletop.EVENTS, *events]),
        fold=fold,
        deciders={1: table.rulebook.decide},
        read_setup=read_setup,
        gazette=reporter.gazette,
        paper=reporter.paper,
        explain=lambda _, play, after, question, say: explain(
            play, after, question, name_fields, say
        ),
        site=partial(site, reporter),
        standings=lambda state, say: standings(state, say).report(),
        snapshot=lambda state: table.scene(state, Wording("en", *shelves)).data,
        name_fields=name_fields,
        rounds_per_snapshot=25,
        at_table=table,
    )
