"""The gazette as text, at 80 columns. Once released, its bytes never change."""

from events.common import START
from events.turbo2000.terms import split_round
from projections.core.proof import proof_lines
from projections.core.sentences import setting
from projections.core.wording import Wording
from projections.render import layout
from projections.render.layout import commas, fill, paragraphs, section, sentences, wrap
from projections.turbo2000.reports.issue import Issue, LineNote, News
from projections.turbo2000.reports.listing import ListedContract, ListedTeam, stock_items
from projections.turbo2000.reports.race_report import race_lines
from projections.turbo2000.reports.standings import standings_lines
from projections.turbo2000.wording import money_in_words
from projections.turbo2000.wording.races import address_rows, race_rows, rows_lines

_LABEL_WIDTH = 12


def gazette_text(issue: Issue, say: Wording) -> str:
    editorial = [line for text in issue.editorial.split("\n") for line in wrap(text, "  ")]
    open_deals = sentences(deal.text for deal in issue.open_deals)
    return layout.page(
        _masthead(issue, say),
        section(say("gazette.correction"), _news([issue.correction] if issue.correction else [])),
        section(say("gazette.editorial"), editorial if issue.editorial else []),
        _race(issue, say),
        section(say("gazette.money.title"), _money(issue, say)),
        standings_lines(issue.standings, say) if issue.standings.eternal else [],
        section(say("gazette.teams.title"), _teams(issue, say)),
        section(say("gazette.deals.done"), _news(issue.deals_done)),
        section(say("gazette.deals.missed"), _news(issue.deals_missed)),
        section(say("gazette.deals.open", round=issue.next.round), open_deals),
        section(
            say("gazette.contacts"), sentences(f"{c.team}: {c.message}" for c in issue.contacts)
        ),
        section(say("gazette.press"), _press(issue)),
        section(say("gazette.drivers.title"), _drivers(issue, say)),
        section(say("gazette.sheets.rejected"), line_note_lines(issue.rejections, say)),
        section(say("gazette.sheets.notices"), line_note_lines(issue.notices, say)),
        section(say("gazette.sheets.title"), _sheets(issue, say)),
        section(say("gazette.master"), _news(issue.master_acts)),
        section(say("gazette.house_rules"), _house_rules(issue, say)),
        _next_race(issue, say),
        proof_lines(issue.proof, say),
    )


def _masthead(issue: Issue, say: Wording) -> list[str]:
    title = say(
        "gazette.opening_title" if issue.round == START else "gazette.title", round=issue.round
    )
    lines = [title, *wrap(issue.campaign)]
    if issue.edition > 1:
        lines.append(say("gazette.edition", edition=issue.edition))
    if not issue.proof.seal:
        lines.append(say("gazette.proof.dry_run"))
    rule = "=" * layout.WIDTH
    return [rule, *(line.center(layout.WIDTH).rstrip() for line in lines), rule]


def _news(news: list[News]) -> list[str]:
    return sentences(item.text for item in news)


def _race(issue: Issue, say: Wording) -> list[str]:
    if issue.race is None:
        return []
    title = say("gazette.race.title", round=issue.round, name=issue.race.name)
    return section(title, paragraphs(race_lines(issue.race.cars, say), _news(issue.training)))


def _press(issue: Issue) -> list[str]:
    def article(team: str, message: str) -> list[str]:
        return [f"  {team}", *paragraphs(*(wrap(own, "    ") for own in message.split("\n")))]

    return paragraphs(*(article(own.team, own.message) for own in issue.press))


def _money(issue: Issue, say: Wording) -> list[str]:
    width = max(map(len, issue.money), default=0) + 1
    lines = []
    for team, totals in issue.money.items():
        items = [
            f"{say(f'term.payment.{reason}')} {say.number(amount, signed=True)}"
            for reason, amount in totals.items()
        ]
        if len(items) > 1:
            total = say.number(sum(totals.values()), signed=True)
            items.append(f"{say('gazette.money.total')} {total}")
        lines += layout.labelled(team, commas(items), width)
    return lines


def _teams(issue: Issue, say: Wording) -> list[str]:
    blocks = [_team(team, issue, say) for team in issue.teams]
    return paragraphs(*blocks) or wrap(say("gazette.teams.none"), "  ")


def _team(team: ListedTeam, issue: Issue, say: Wording) -> list[str]:
    def signed(contracts: list[ListedContract]) -> list[str]:
        return commas(
            [f"{contract} ({money_in_words(contract.salary, say)})" for contract in contracts]
        )

    cash = [money_in_words(team.cash, say)]
    if team.credit_limit != issue.standard_credit_limit:
        cash.append(say("gazette.teams.credit", limit=team.credit_limit))
    if team.name in issue.beyond_limit:
        cash.append(say("gazette.teams.beyond"))
    none = [say("term.none")]
    rows = {
        "cash": commas(cash),
        "parts": commas(stock_items(team.stock)) or none,
        "drivers": signed(team.drivers) or none,
        "next_year": signed(team.next_year),
        "development": commas([f"{k}{d.level} {d.digits}" for k, d in team.development.items()]),
        "conditions": team.conditions.split(),
    }
    lines = [
        f"  {team.name} {say('gazette.teams.new')}"
        if team.name in issue.new_teams
        else f"  {team.name}"
    ]
    for key, items in rows.items():
        if items:
            label = say(f"gazette.teams.{key}", year=split_round(issue.next.round).year + 1)
            lines += layout.labelled(label, items, _LABEL_WIDTH, "    ")
    return lines


def _titled(title: str, lines: list[str]) -> list[str]:
    return [*wrap(title, "  "), *lines] if lines else []


def _drivers(issue: Issue, say: Wording) -> list[str]:
    def terms(contracts: list[ListedContract]) -> list[str]:
        rows = [
            (
                str(c),
                c.team,
                say("gazette.drivers.year", year=c.year),
                money_in_words(c.salary, say),
            )
            for c in contracts
        ]
        return layout.table(rows, "<<<>", "    ")

    ratings = commas([f"{new.driver} {new.before} > {new.rating}" for new in issue.new_ratings])
    return paragraphs(
        _titled(say("gazette.drivers.signed"), terms(issue.contracts)),
        _titled(say("gazette.drivers.bids", round=issue.next.round), terms(issue.published_bids)),
        _titled(say("gazette.drivers.lost"), terms(issue.lost_bids)),
        _titled(say("gazette.drivers.ratings"), fill(ratings, "    ") if ratings else []),
        _news(issue.driver_news),
        *(
            _titled(
                say("gazette.drivers.free", year=year),
                fill(commas([str(driver) for driver in free]) or [say("term.none")], "    "),
            )
            for year, free in issue.free_drivers.items()
        ),
    )


def line_note_lines(notes: list[LineNote], say: Wording) -> list[str]:
    lines = []
    for note in sorted(notes, key=lambda note: ((note.team or "").casefold(), note.line)):
        team = note.team or say("gazette.sheets.master")
        where = say(
            "gazette.sheets.line", team=team, line=note.line, rule=note.rule, text=note.text
        )
        lines += [*wrap(where, "  ", "      "), *wrap(note.message, "    ")]
    return lines


def _sheets(issue: Issue, say: Wording) -> list[str]:
    def names(key: str, teams: list[str]) -> list[str]:
        return fill([say(key), *commas(teams)], "  ", "    ") if teams else []

    width = min(max((len(sheet.team) for sheet in issue.sheets), default=0), 13)
    hashes = [
        line
        for sheet in issue.sheets
        for line in fill([f"{sheet.team:<{width}}", sheet.hash], "  ", " " * (width + 3))
    ]
    return [
        *names("gazette.sheets.missing", issue.missing_sheets),
        *_news(issue.repeated_entries),
        *names("gazette.sheets.late", [sheet.team for sheet in issue.sheets if sheet.late]),
        *_titled(say("gazette.sheets.hashes"), hashes),
    ]


def _house_rules(issue: Issue, say: Wording) -> list[str]:
    return sentences(
        f"{name} = {setting(value)} ({say(f'rule.{name}')})"
        for name, value in issue.house_rules.items()
    )


def _next_race(issue: Issue, say: Wording) -> list[str]:
    coming = issue.next
    rows = race_rows(coming.race, say)
    if coming.ends_year:
        note = say("gazette.next.year_end_note", year=split_round(coming.round).year + 1)
        rows.append((say("gazette.next.year_end"), note.split()))
    deadline = say.moment(coming.deadline) if coming.deadline else say("gazette.next.no_deadline")
    rows.append((say("gazette.next.deadline"), [deadline]))
    if coming.beacon_source:
        rows.append((say("gazette.next.beacon"), coming.beacon_source.split()))
    rows += address_rows(coming.contact, coming.site, say)
    title = say("gazette.next.title", round=coming.round, name=coming.race.name)
    return section(title, rows_lines(rows))
