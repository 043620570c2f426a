"""Reads the table of sponsors in a setup, and the changes to it in a notice."""

from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import replace
from pydantic import Field

from events.formula_de import league
from events.formula_de.terms import SPONSORS, Part
from events.names import name_key, registered
from ledger.files.toml_file import TomlFile, TomlTable
from ledger.files.toml_values import Text, Words
from ledger.tabletop.setup import Name, check_distinct
from projections.formula_de.state.model import State

_Count = Annotated[int, Field(ge=0, le=9999)]
_Positive = Annotated[int, Field(ge=1, le=9999)]


class Price(TomlTable):
    topic = "price"

    races: _Positive
    xp: _Count


class Sponsor(TomlTable):
    topic = "sponsor"

    name: Name
    category: Words
    prices: Annotated[list[Price], Field(min_length=1, max_length=20)]
    benefit: Text = ""
    extra: dict[Part, _Positive] = {}
    pit_bonus: _Count = 0


class ChangedSponsor(Sponsor):
    renames: Name | None = None
    replaces: Name | None = None


def whole_table(tables: Sequence[Sponsor], file: TomlFile) -> list[league.Sponsor]:
    """Returns the sponsors of a file that must list all of them or none, and notes their faults."""
    if tables and len(tables) != SPONSORS:
        file.refuse(("sponsor",), "setup.sponsor_count", count=len(tables))
    return _sponsors(tables, file, known_categories=[])


def _sponsors(
    tables: Sequence[Sponsor], file: TomlFile, known_categories: list[str]
) -> list[league.Sponsor]:
    """Returns the sponsors of a file, and notes their faults.

    A category that is spelt in several ways gets the first of these spellings.
    """
    check_distinct(file, "sponsor", [table.name for table in tables])
    spellings = {name_key(category): category for category in known_categories}
    sponsors = []
    for index, table in enumerate(tables):
        prices = tuple(league.Price(price.races, price.xp) for price in table.prices)
        if len({price.races for price in prices}) < len(prices):
            file.refuse(("sponsor", index, "prices"), "setup.two_prices")
        category = spellings.setdefault(name_key(table.category), table.category)
        sponsors.append(
            league.Sponsor(
                table.name, category, prices, table.benefit, table.extra, table.pit_bonus
            )
        )
    return sponsors


def announcement_of(
    tables: Sequence[ChangedSponsor], state: State, file: TomlFile, reason: str
) -> league.SponsorsAnnounced:
    """Returns the announcement of a notice's sponsors, and notes their faults.

    A list of 20 or of none is the whole new table. A shorter one changes only those that it names.
    """
    is_whole = not state.sponsor_table or not 0 < len(tables) < SPONSORS
    if is_whole:
        listed = whole_table(tables, file)
    else:
        listed = _sponsors(tables, file, _categories_that_stay(tables, state))
    renamed = _renamings(tables, state, file)
    listed = [
        sponsor if sponsor.sponsor in renamed.values() else _spelt_as_before(sponsor, state)
        for sponsor in listed
    ]
    new_table = listed if is_whole else _with_changes(tables, listed, state, file)
    old_terms = {renamed.get(name, name): state.sponsors[name] for name in state.sponsor_table}
    mended = [
        sponsor.sponsor
        for sponsor in new_table
        if replace(old_terms.get(sponsor.sponsor, sponsor), sponsor=sponsor.sponsor) != sponsor
    ]
    return league.SponsorsAnnounced(
        state.open_round, tuple(new_table), reason, renamed, tuple(mended)
    )


def _former_name(table: ChangedSponsor, state: State) -> str | None:
    """Returns the sponsor in today's table whose number this one takes, if there is one."""
    return registered(table.renames or table.replaces or table.name, state.sponsor_table)


def _categories_that_stay(tables: Sequence[ChangedSponsor], state: State) -> list[str]:
    changed = [_former_name(table, state) for table in tables]
    return [state.sponsors[name].category for name in state.sponsor_table if name not in changed]


def _spelt_as_before(new: league.Sponsor, state: State) -> league.Sponsor:
    """Returns the sponsor with the spelling that the league has for it, since deals go by name."""
    known_name = registered(new.sponsor, state.sponsors)
    return replace(new, sponsor=known_name) if known_name else new


def _renamings(tables: Sequence[ChangedSponsor], state: State, file: TomlFile) -> dict[str, str]:
    """Returns the new names by the old ones, and notes a fault for each that is not possible."""
    renamed: dict[str, str] = {}
    for index, table in enumerate(tables):
        if not table.renames:
            continue
        old_name = _former_name(table, state)
        if table.replaces:
            file.refuse(("sponsor", index, "replaces"), "setup.renames_and_replaces")
        elif old_name is None:
            file.refuse(("sponsor", index, "renames"), "setup.not_in_the_table", name=table.renames)
        elif old_name in renamed or not _is_free_for(old_name, table.name, state):
            file.refuse(("sponsor", index, "name"), "setup.sponsor_taken", name=table.name)
        elif old_name != table.name:
            renamed[old_name] = table.name
    for index, table in enumerate(tables):
        if not table.renames and registered(table.name, renamed):
            file.refuse(("sponsor", index, "name"), "setup.sponsor_taken", name=table.name)
    return renamed


def _is_free_for(sponsor: str, new_name: str, state: State) -> bool:
    """Tells whether no other sponsor has or had a name, so that no two deals can get mixed up."""
    if holder := registered(new_name, state.sponsors):
        return holder == sponsor
    former_name = registered(new_name, state.renamed_sponsors)
    return former_name is None or state.renamed_sponsors[former_name] == sponsor


def _with_changes(
    tables: Sequence[ChangedSponsor], listed: list[league.Sponsor], state: State, file: TomlFile
) -> list[league.Sponsor]:
    """Returns today's table with each listed sponsor at the number that it takes."""
    by_former_name: dict[str, league.Sponsor] = {}
    for index, (table, sponsor) in enumerate(zip(tables, listed, strict=True)):
        former_name = _former_name(table, state)
        is_elsewhere = sponsor.sponsor in state.sponsor_table and sponsor.sponsor != former_name
        if table.renames and (former_name is None or is_elsewhere):
            # `_renamings` has noted the fault.
            continue
        if former_name is None and table.replaces:
            key = ("sponsor", index, "replaces")
            file.refuse(key, "setup.not_in_the_table", name=table.replaces)
        elif former_name is None:
            file.refuse(("sponsor", index, "name"), "setup.new_sponsor", name=table.name)
        elif former_name in by_former_name:
            file.refuse(("sponsor", index, "name"), "setup.changed_twice", name=former_name)
        elif is_elsewhere:
            file.refuse(("sponsor", index, "name"), "setup.sponsor_taken", name=table.name)
        else:
            by_former_name[former_name] = sponsor
    return [by_former_name.get(name, state.sponsors[name]) for name in state.sponsor_table]
