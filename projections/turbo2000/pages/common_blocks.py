"""Pieces that the gazette and other pages share."""

import math
from typing import NamedTuple

from events.turbo2000.terms import KINDS, Championship, split_round
from projections.render.document import (
    Block,
    Facts,
    Loose,
    Section,
    Span,
    TableBlock,
    Text,
    columns,
    facts,
    joined,
    section,
    table,
    text,
)
from projections.turbo2000.pages.names import Names
from projections.turbo2000.reports.issue import Issue, NextRound
from projections.turbo2000.reports.listing import ListedContract, ListedTeam, stock_items
from projections.turbo2000.reports.standings import EternalRank, Standings, standings_title
from projections.turbo2000.wording.races import race_rows

NEXT_RACE_ANCHOR = "next-race"
_MOST_TEAMS_IN_ONE_COLUMN = 5


class ListingTerms(NamedTuple):
    """What a team's listing is set against after a round."""

    standard_credit_limit: int
    # The teams that are beyond their credit limit.
    beyond_limit: list[str]
    open_round: str


def _championship(standings: Standings, kind: Championship, names: Names) -> Section | None:
    """Shows one championship as a table. Final standings have a column for the prizes."""
    layout = "rlr"
    header = names.header("rank", "driver" if kind == "F" else "maker", "points")
    if standings.final:
        layout += "r"
        header += names.header("prize")
    rows = []
    for row in standings.championships[kind]:
        name = names.driver(row.name, row.team) if kind == "F" else names.team(row.name)
        cells: list[Loose] = [row.rank, name, Span(str(row.points), style="strong")]
        if standings.final:
            cells.append(names.amount(row.prize) if row.prize else None)
        rows.append(cells)
    return section(names.say(f"gazette.standings.{kind}"), table(layout, header, rows))


def championships(standings: Standings, names: Names) -> Section | None:
    """Shows the drivers' championship, and beside it those for chassis, engines and tyres."""
    drivers = _championship(standings, "F", names)
    makers = section(None, *(_championship(standings, kind, names) for kind in KINDS))
    return section(standings_title(standings, names.say), columns(drivers, makers))


def eternal_table(ranks: list[EternalRank], names: Names) -> TableBlock | None:
    """Shows these lines of the eternal list, and marks the teams that have withdrawn."""
    withdrawn_mark = Span(f" {names.say('gazette.standings.withdrawn')}", style="faint")
    rows = []
    for row in ranks:
        team = text(names.team(row.team), withdrawn_mark if row.withdrawn else None)
        rows.append((row.rank, team, names.amount(row.points)))
    return table("rlr", names.header("rank", "team", "points"), rows)


def eternal_list(standings: Standings, names: Names) -> Block | None:
    """Shows the whole eternal list, in two columns if it is long."""
    ranks = standings.eternal
    if len(ranks) <= _MOST_TEAMS_IN_ONE_COLUMN:
        return columns(eternal_table(ranks, names))
    half = math.ceil(len(ranks) / 2)
    return columns(eternal_table(ranks[:half], names), eternal_table(ranks[half:], names))


def next_race(next_round: NextRound, names: Names) -> Section | None:
    """Announces the next race, with its deadline and where to send sheets."""
    say = names.say
    deadline = (
        say.moment(next_round.deadline) if next_round.deadline else say("gazette.next.no_deadline")
    )
    year_end = say("gazette.next.year_end_note", year=split_round(next_round.round).year + 1)
    # No-break spaces keep a place with its money.
    race_facts = race_rows(next_round.race, say, space_after_place="\xa0")
    rows = [(label, " ".join(pieces)) for label, pieces in race_facts]
    return section(
        say("gazette.next.title", round=next_round.round, name=next_round.race.name),
        facts(
            (say("gazette.next.deadline"), Span(deadline, style="strong")),
            *rows,
            (say("gazette.next.year_end"), year_end if next_round.ends_year else None),
            (say("gazette.next.beacon"), next_round.beacon_source),
            (say("gazette.next.contact"), next_round.contact),
            (say("gazette.next.site"), next_round.site),
        ),
        anchor=NEXT_RACE_ANCHOR,
    )


def team_facts(team: ListedTeam, issue: Issue, names: Names) -> Facts:
    """Shows a team as this gazette lists it."""
    terms = ListingTerms(issue.standard_credit_limit, issue.beyond_limit, issue.next.round)
    return belongings(team, terms, names)


def belongings(team: ListedTeam, terms: ListingTerms, names: Names) -> Facts:
    """Shows a team's cash, drivers, parts, development and conditions."""
    say = names.say
    cash = [text("DM ", names.amount(team.cash))]
    if team.credit_limit != terms.standard_credit_limit:
        cash.append(text(say("gazette.teams.credit", limit=team.credit_limit)))
    if team.name in terms.beyond_limit:
        cash.append(text(Span(say("gazette.teams.beyond"), style="loss")))
    levels = [
        text(f"{kind}{development.level}\xa0", Span(development.digits, style="code"))
        for kind, development in team.development.items()
    ]
    parts = [Span(part, style="whole") for part in stock_items(team.stock)]
    next_year = split_round(terms.open_round).year + 1
    return facts(
        (say("gazette.teams.cash"), joined(cash)),
        (say("gazette.teams.drivers"), _with_salaries(team.drivers, names) or say("term.none")),
        (say("gazette.teams.next_year", year=next_year), _with_salaries(team.next_year, names)),
        (say("gazette.teams.parts"), joined(parts) or say("term.none")),
        (say("gazette.teams.development"), joined(levels)),
        (say("gazette.teams.conditions"), team.conditions),
    )


def _with_salaries(contracts: list[ListedContract], names: Names) -> Text:
    """Names the drivers of these contracts, each with his salary in brackets."""
    drivers = []
    for contract in contracts:
        salary = Span(f"\xa0({names.say.number(contract.salary)})", style="faint")
        drivers.append(text(names.driver(contract.driver, rating=contract.rating), salary))
    return joined(drivers)


def open_deals(issue: Issue, names: Names) -> Section | None:
    """Lists the offers and requests that can be answered in the next round."""
    say = names.say
    rows = []
    for deal in issue.open_deals:
        addressee = Span(say("paper.only_for", team=deal.to), style="line") if deal.to else None
        terms = say(f"paper.side.{deal.side}", quantity=deal.quantity, goods=deal.goods)
        limit_word = Span(say(f"paper.limit.{deal.side}") + " ", style="faint")
        price = text(limit_word, names.amount(deal.price))
        rows.append((text(names.team(deal.team), addressee), terms, price))
    title = say("gazette.deals.open", round=issue.next.round)
    return section(title, table("llr", names.header("team", "deal", "price"), rows))
