"""Pieces that the gazette and other pages share."""

from collections.abc import Sequence

from events.turbo2000.terms import Championship, split_round
from projections.render.document import (
    Block,
    Facts,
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
from projections.turbo2000.reports.standings import EternalRank, Standings
from projections.turbo2000.wording.races import race_rows

NEXT_RACE = "next-race"


def championship(standings: Standings, kind: Championship, names: Names) -> Section | None:
    rows = [
        [
            row.rank,
            names.driver(row.name, row.team) if kind == "F" else names.team(row.name),
            Span(str(row.points), style="strong"),
            *([names.amount(row.prize) if row.prize else None] if standings.final else []),
        ]
        for row in standings.championships[kind]
    ]
    header = names.header("rank", "driver" if kind == "F" else "maker", "points", "prize")
    width = 4 if standings.final else 3
    return section(
        names.say(f"gazette.standings.{kind}"), table("rlrr"[:width], header[:width], rows)
    )


def championships(standings: Standings, names: Names) -> Section | None:
    title = names.say(
        f"gazette.standings.{'final_title' if standings.final else 'title'}", year=standings.year
    )
    makers: tuple[Championship, ...] = ("W", "M", "R")
    return section(
        title,
        columns(
            championship(standings, "F", names),
            section(None, *(championship(standings, kind, names) for kind in makers)),
        ),
    )


def eternal_table(ranks: list[EternalRank], names: Names) -> TableBlock | None:
    gone = Span(f" {names.say('gazette.standings.withdrawn')}", style="faint")
    rows = (
        (
            row.rank,
            text(names.team(row.team), gone if row.withdrawn else None),
            names.amount(row.points),
        )
        for row in ranks
    )
    return table("rlr", names.header("rank", "team", "points"), rows)


def eternal_list(standings: Standings, names: Names) -> Block | None:
    ranks = standings.eternal
    half = -(-len(ranks) // 2) if len(ranks) > 5 else len(ranks)
    return columns(eternal_table(ranks[:half], names), eternal_table(ranks[half:], names))


def next_race(coming: NextRound, names: Names) -> Section | None:
    say = names.say
    deadline = say.moment(coming.deadline) if coming.deadline else say("gazette.next.no_deadline")
    year_end = say("gazette.next.year_end_note", year=split_round(coming.round).year + 1)
    # No-break spaces keep a place with its money.
    rows = [
        (label, " ".join(word.replace(". ", ".\xa0") for word in words))
        for label, words in race_rows(coming.race, say)
    ]
    return section(
        say("gazette.next.title", round=coming.round, name=coming.race.name),
        facts(
            (say("gazette.next.deadline"), Span(deadline, style="strong")),
            *rows,
            (say("gazette.next.year_end"), year_end if coming.ends_year else None),
            (say("gazette.next.beacon"), coming.beacon_source),
            (say("gazette.next.contact"), coming.contact),
            (say("gazette.next.site"), coming.site),
        ),
        anchor=NEXT_RACE,
    )


def team_facts(team: ListedTeam, issue: Issue, names: Names) -> Facts:
    say = names.say

    def signed(contracts: list[ListedContract]) -> Text:
        return joined(
            text(
                names.driver(c.driver, rating=c.rating),
                Span(f"\xa0({say.number(c.salary)})", style="faint"),
            )
            for c in contracts
        )

    cash = [text("DM ", names.amount(team.cash))]
    if team.credit_limit != issue.standard_credit_limit:
        cash.append(text(say("gazette.teams.credit", limit=team.credit_limit)))
    if team.name in issue.beyond_limit:
        cash.append(text(Span(say("gazette.teams.beyond"), style="loss")))
    levels = (
        text(f"{kind}{d.level}\xa0", Span(d.digits, style="code"))
        for kind, d in team.development.items()
    )
    parts = (Span(item, style="whole") for item in stock_items(team.stock))
    return facts(
        (say("gazette.teams.cash"), joined(cash)),
        (say("gazette.teams.drivers"), signed(team.drivers) or say("term.none")),
        (
            say("gazette.teams.next_year", year=split_round(issue.next.round).year + 1),
            signed(team.next_year),
        ),
        (say("gazette.teams.parts"), joined(parts) or say("term.none")),
        (say("gazette.teams.development"), joined(levels)),
        (say("gazette.teams.conditions"), team.conditions),
    )


def open_deals(issue: Issue, names: Names) -> Section | None:
    say = names.say
    rows = [
        (
            text(
                names.team(deal.team),
                Span(say("paper.only_for", team=deal.to), style="line") if deal.to else None,
            ),
            say(f"paper.side.{deal.side}", quantity=deal.quantity, goods=deal.goods),
            text(
                Span(f"{say(f'paper.limit.{deal.side}')} ", style="faint"), names.amount(deal.price)
            ),
        )
        for deal in issue.open_deals
    ]
    title = say("gazette.deals.open", round=issue.next.round)
    return section(title, table("llr", names.header("team", "deal", "price"), rows))


def contract_table(
    contracts: list[ListedContract], names: Names, reasons: Sequence[str] = ()
) -> TableBlock | None:
    """`reasons` has the address of each one's explanation."""
    rows = (
        (
            names.driver(c.driver, rating=c.rating),
            names.team(c.team),
            c.year,
            names.amount(c.salary, reasons[n] if reasons else ""),
        )
        for n, c in enumerate(contracts)
    )
    return table("llrr", names.header("driver", "team", "year", "salary"), rows)
